/* Selection and validation: how a ConfigMap becomes a layer, or is rejected. */
#pragma once

#include "rules/configmap.h"
#include "rules/layer.h"

struct source_options {
    struct str baseline_id;   /* empty: BASELINE_NAMESPACE/BASELINE_NAME */
    struct str kvs_separator; /* empty: spaces or tabs */
};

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

/* Judges one ConfigMap, which *source then borrows. Every cause of a rejection is recorded as an
 * error. */
void source_judge(struct source *source, struct arena *arena, const struct configmap *configmap,
                  const struct source_options *options, struct diags *diags);

const char *source_status_name(enum source_status status);
