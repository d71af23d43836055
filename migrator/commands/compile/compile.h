/* Writes a snapshot, and the status patches of its sources. */
#pragma once

#include "load/sources.h"

struct compile_request {
    struct input_options input;
    argument_vec sources;
    const char *output;
    const char *status_dir; /* NULL for no patches */
    int64_t now;            /* Unix time, for the patches */
};

struct written_patch {
    const struct configmap *configmap;
    const char *path;
};

/* What has been written, even if the job failed later. */
struct compile_result {
    struct ruleset set;
    const char *binary_path, *json_path; /* NULL without a snapshot */
    size_t binary_len;
    VEC(struct written_patch) patches;
};

/* False, with a note, if the set has an opaque kvs line, which no snapshot could decide by. */
bool snapshot_can_decide(const struct ruleset *set, struct diags *diags);

/* The separator that a snapshot records. One that can decide has no opaque line to record. */
static inline struct str snapshot_separator(struct str kvs_separator)
{
    return kvs_is_opaque(kvs_separator) ? STR("") : kvs_separator;
}

enum exit_status compile_sources(struct compile_result *out, struct arena *arena,
                                 const struct compile_request *request, struct diags *diags);
