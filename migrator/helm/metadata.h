/* What a Chart.yaml says. */
#pragma once

#include "base/buf.h"

/* What one entry of "dependencies" says. */
struct dependency {
    struct str name, alias, version;
    struct str folder;  /* of a "file://" repository */
    str_vec conditions; /* the paths of values that can switch it off, its tags among them */
    bool imports_values;
};

struct chart_metadata {
    struct str name, version, kube_version;
    bool is_library;
    VEC(struct dependency) dependencies;
};

/* From a Chart.yaml and, for an old chart, its requirements.yaml. Helm reports what is wrong. */
struct chart_metadata chart_metadata_parse(struct arena *arena, struct str chart_yaml,
                                           struct str requirements_yaml);
