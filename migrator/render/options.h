#pragma once

#include "base/file_set.h"

/* How to read a chart. Zero-initialised, it holds the defaults. */
struct chart_options {
    struct str release_ns;    /* empty: BASELINE_NAMESPACE */
    struct str baseline_id;   /* which ConfigMap, of several; empty: the usual one */
    struct str kvs_separator; /* empty: spaces or tabs */
    /* The values, from the lowest to the highest. */
    struct str values;   /* JSON, which a plan of version 1 or 2 has stored */
    file_set files_read; /* values files that were read before: a pipe can be read only once */
    str_vec value_files;
    str_vec sets, set_strings, assumptions; /* the arguments of --set, --set-string and --assume */
    const char *rendering_file;             /* the file that --rendered names, or NULL */
    struct str umbrella;                    /* which, if the chart ships in several; may be empty */
    bool as_rendered;                       /* that risk is accepted */
    bool from_plan; /* the values may lack some that only the chart's other templates need */
};
