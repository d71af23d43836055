/* One installation: its live baseline, the layers in force there, and what its dump leaves open.
 * migrate, status, cleanup and rollback all ask this, and none reads a status for itself.
 *
 * A dump shows what was last written, which need not be what etcd-sync uses. So each source is
 *
 *     settled     the version in force is known
 *     unsettled   it is one of two, such as this one or none; a proof covers both
 *     unknown     it could be anything; a proof holds only if that cannot matter */
#pragma once

#include "migration/migration.h"
#include "plan/rollout_proof.h"
#include "rules/source.h"

enum standing {
    STANDING_REJECTED, /* by us, or by its annotation */
    STANDING_TERMINATING,
    STANDING_STALE, /* newer than its status */
    STANDING_NO_STATUS,
    STANDING_ACCEPTED,
};

struct site_source {
    const struct source *source;
    enum standing standing;
    struct str trouble;  /* unless it is accepted: "is rejected: ..." */
    int64_t accepted_at; /* Unix time; 0 if it is not known */
    bool unsettled, unknown;
};

struct site {
    const char *name; /* its own, or else its dump's; NULL for a site that is only supposed */
    const char *file; /* of the dump */
    const struct planned_site *declared; /* NULL unless products.yaml names it */
    const struct chart *rendering; /* today's chart with its values; NULL unless those are given */
    const struct site_values *values; /* what they make of a plan's charts; likewise */
    int64_t taken_at;                 /* the dump is no newer than this */
    int64_t age;                      /* in seconds, at least; negative if nothing is known */
    bool from_cluster;                /* and not manifests, which nobody expects to have a status */
    source_vec sources;
    struct site_source *standings; /* for each of those; zeroed if it is not selected */

    struct str baseline_id;
    const struct layer *baseline; /* NULL when it is missing or unknown */
    struct ruleset others;
    unsettled_vec unsettled;
};

typedef VEC(struct site) site_vec;

/* sources are sorted by id. previous is what was in force after the last run there, or NULL. */
struct site site_create(struct arena *arena, const char *name, const source_vec *sources,
                        struct str baseline_id, const struct ruleset *previous);

/* NULL if there is no such ConfigMap, or it lacks the label. */
const struct site_source *site_source(const struct site *site, struct str id);

/* That of its baseline, which no other cluster has; empty without one. */
struct str site_uid(const struct site *site);

/* Why nothing can be proved here, as a clause; empty if the layers in force are known. */
struct str site_doubt(struct arena *arena, const struct site *site);

/* Where a diagnostic about one of its ConfigMaps points; source may be NULL. */
struct location site_location(const struct site *site, const struct source *source);

/* A dump of more than a day ago is a risk, and so is a status whose time cannot be read. */
void site_check_times(const struct site *site, struct diags *diags);

/* Is the version of a source unknown? Unless `among` is NULL, only its namesakes count. */
bool site_has_unknown(const struct site *site, const struct ruleset *among);

/* Stands in for a layer of which only the name is known. For one event, such a layer ignores,
 * copies or is silent. So this adds a layer that ignores all and one that copies all, each of which
 * may be in force or not, at every place among the others that a weight could give it. */
void layers_add_anything(unsettled_vec *out, struct arena *arena, struct str ns, struct str name,
                         const struct ruleset *among);

/* Its unsettled layers, with those for each source that is unknown. */
unsettled_vec site_with_anything(struct arena *arena, const struct site *site,
                                 const struct ruleset *layers);

/* Do they have the same weight and rules, and the same pre-sync order? NULL is like only itself. */
bool layers_are_alike(struct arena *arena, const struct layer *a, const struct layer *b);
