/* What a plan must live with. */
#pragma once

#include "migration/planned_lines.h"
#include "plan/site_view.h"

#define DEFAULT_MAX_GUARDS 8

struct plan_options {
    struct ruleset others; /* layers already in the cluster, without the baseline */
    /* Each site's layers, with its own baseline or the chart's. If there are any, the plan must
     * hold in each, and not just for the chart among `others`. */
    site_view_vec views;
    chart_lines_vec earlier; /* the layers that an earlier round's product charts render */
    size_t max_guards;       /* for one entry */
    uint64_t budget;
    struct pattern_store *patterns; /* shared with other problems; may be NULL */
};
