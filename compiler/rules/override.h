/* A product's second ConfigMap, which is asked before the baseline. */
#pragma once

#include <stdint.h>

/* The weight of a new NAME-override. */
static inline int64_t override_weight(int64_t baseline_weight)
{
    enum { STEP = 10 };
    return baseline_weight > INT64_MAX - STEP ? INT64_MAX : baseline_weight + STEP;
}
