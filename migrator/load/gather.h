/* What each form of SOURCE argument stands for: ConfigMaps, not yet judged. */
#pragma once

#include "folders/deployed.h"
#include "load/request.h"

struct gathering {
    struct arena *arena;
    const struct input_options *input;
    struct diags *diags;
    bool may_be_new; /* a path that a revision lacks is only a warning */

    configmap_vec configmaps;
    unread_chart_vec unread_charts;
    /* From the command line. A chart names the baseline too, and a snapshot fills what is open. */
    struct source_options options;
    bool separator_fixed, baseline_from_chart;
    unsigned reading; /* of the last snapshot */
    struct repo *repo;
};

/* Reads one argument. After a failure it goes on where it can, to report every mistake. */
int gather_source(struct gathering *gathering, const char *argument);

/* Reads a file that must be a snapshot.json. */
int gather_snapshot(struct gathering *gathering, const char *path);

/* Records that a snapshot's kvs separator is not the one in use, and gives -1. */
int refuse_separator(struct diags *diags, const char *snapshot);
