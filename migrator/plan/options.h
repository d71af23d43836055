/* What a plan must live with. */
#pragma once

#include "rules/layer.h"

#define DEFAULT_MAX_GUARDS 8

struct plan_options {
    struct ruleset others; /* layers already in the cluster, without the baseline */
    size_t max_guards;     /* for one entry */
    uint64_t budget;
};
