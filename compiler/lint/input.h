/* What the lints look at. */
#pragma once

#include "lint/codes.h"
#include "rules/source.h"

struct lint_input {
    const source_vec *sources; /* unselected and rejected ones too */
    const struct ruleset *set;
    struct str kvs_separator;
    unsigned reading;
    bool disabled[LINT_COUNT];
    bool spare_baseline; /* skip the costly searches for faults in the baseline's rules */
    struct pattern_store *patterns; /* shared with other runs; may be NULL */
};
