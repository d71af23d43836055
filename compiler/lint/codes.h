/* The rows of table.inc as data. The option that switches codes off and SARIF's list of rules read
 * them, and a test holds docs/lint.md to them. */
#pragma once

#include "base/diag.h"

enum lint_id {
#define ALSO(id, ...) LINT_##id,
#define LINT(type, function, id, ...) LINT_##id,
#include "lint/table.inc"
    LINT_COUNT
};

struct lint_info {
    const char *code;
    enum severity severity;
    const char *summary;
};

extern const struct lint_info lints[LINT_COUNT];

/* LINT_COUNT for a code that is no lint's. */
enum lint_id lint_of_code(struct str code);
