#include "input/caps.h"

int refuse_nesting(struct diags *diags, struct location loc)
{
    diag_error(diags, loc, "nested-too-deeply", "nested deeper than the limit of %d levels",
               LIMIT_DEPTH);
    return diag_fix(diags, "check that this is the right file");
}

int refuse_rule_count(struct diags *diags, struct location loc)
{
    diag_error(diags, loc, "too-many-rules", "more rules than the limit of %d", LIMIT_RULE_COUNT);
    return diag_fix(diags, "check that this is the right input; a prefix can replace many keys");
}
