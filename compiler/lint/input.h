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
    bool spare_baseline; /* its own findings are not wanted, so dear ones are not sought */
    struct pattern_store *patterns; /* shared with other runs; may be NULL */
};
