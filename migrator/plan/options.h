/* What a plan must live with. */
#pragma once

#include "plan/site_view.h"

#define DEFAULT_MAX_GUARDS 8

struct plan_options {
    struct ruleset others; /* layers already in the cluster, without the baseline */
    site_view_vec views;   /* if any, in place of the chart among those; one has the chart itself */
    size_t max_guards;     /* for one entry */
    uint64_t budget;
};
