/* Selection and validation: how a ConfigMap becomes a layer, or is rejected. */
#pragma once

#include "rules/configmap.h"
#include "rules/layer.h"

struct source_options {
    struct str baseline_id;   /* empty: BASELINE_NAMESPACE/BASELINE_NAME */
    struct str kvs_separator; /* empty: spaces or tabs */
};

/* Marks an observed-hash as ours; any other is etcd-sync's own. */
#define HASH_PREFIX "sr1:"

enum source_status { SOURCE_UNSELECTED, SOURCE_ACCEPTED, SOURCE_REJECTED };

struct source {
    const struct configmap *configmap;
    struct str id; /* "namespace/name" */
    enum source_status status;
    struct str message;
    int64_t weight;            /* -1 when it is invalid, or the ConfigMap is unselected */
    struct str hash;           /* "sr1:..."; empty when unselected */
    const struct layer *layer; /* the version in force, or NULL */
};

typedef VEC(struct source) source_vec;

static inline bool configmap_is_labelled(const struct configmap *configmap)
{
    return str_is(member_value(&configmap->labels, LABEL_ENABLED), "true");
}

/* Is it labelled, or the baseline? */
bool source_is_selected(const struct configmap *configmap, const struct source_options *options);

/* Judges one ConfigMap, which *source then borrows. Every cause of a rejection is recorded as an
 * error. */
void source_judge(struct source *source, struct arena *arena, const struct configmap *configmap,
                  const struct source_options *options, struct diags *diags);

/* The layers in force, in the order in which they are asked. The sources' ids must differ. */
struct ruleset sources_in_force(struct arena *arena, const source_vec *sources);

/* In sources that are sorted by id; NULL when there is none. */
const struct source *source_find(const source_vec *sources, struct str id);

const char *source_status_name(enum source_status status);
