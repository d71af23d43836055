/* One installation, as a dump of its ConfigMaps shows it. */
#pragma once

#include "rollout/planned.h"
#include "rules/source.h"

struct site {
    const char *name;   /* of the dump; NULL for a site that is only supposed */
    source_vec sources; /* by id */

    /* The versions in force. */
    const struct layer *baseline; /* NULL when the dump lacks it */
    struct ruleset others;

    source_vec rejected; /* by us, or by their status annotations */
    bool has_previous;   /* so the versions in force of those are known */
};

/* previous is what was in force after the last run there, or NULL. */
struct site site_create(struct arena *arena, const char *name, const source_vec *sources,
                        const struct ruleset *previous);

/* Where a diagnostic about one of its ConfigMaps points; source may be NULL. */
struct location site_location(const struct site *site, const struct source *source);

/* Why a source is among site->rejected. */
struct str site_rejection(struct arena *arena, const struct source *source);

/* Has the plan's version of this ConfigMap still to be applied? One that was edited has not. */
bool site_awaits(struct arena *arena, const struct site *site, const struct planned_layer *planned);
