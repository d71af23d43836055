#pragma once

#include "base/str.h"

/* How to read a chart. Zero-initialised, it holds the defaults. */
struct chart_options {
    struct str release_ns;                  /* empty: BASELINE_NAMESPACE */
    struct str baseline_id;                 /* which ConfigMap, of several; empty: the usual one */
    struct str kvs_separator;               /* empty: spaces or tabs */
    struct str values;                      /* JSON, as chart_used_options() gives it */
    str_vec value_files;                    /* the arguments of --values, which lie over that */
    str_vec sets, set_strings, assumptions; /* those of --set, --set-string and --assume */
    const char *rendered;                   /* the file that --rendered names, or NULL */
    struct str umbrella;                    /* which, if the chart ships in several; may be empty */
    bool from_plan; /* the values are only those that the chart file uses, not its whole chart */
};
