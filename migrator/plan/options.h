/* What a plan must live with. */
#pragma once

#include "migration/planned_lines.h"
#include "plan/site_view.h"

#define DEFAULT_MAX_GUARDS 8

struct plan_options {
    struct ruleset others; /* layers already in the cluster, without the baseline */
    site_view_vec views;   /* if any, in place of the chart among those; one has the chart itself */
    chart_lines_vec earlier; /* of those, the ones that an earlier round's charts render */
    size_t max_guards;       /* for one entry */
    uint64_t budget;
    struct pattern_store *patterns; /* shared with other problems; may be NULL */
};
