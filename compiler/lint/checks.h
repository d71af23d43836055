/* What the function of a lint is given. Private to this folder. */
#pragma once

#include "lint/input.h"

struct lint {
    const struct lint_input *input;
    struct arena *scratch; /* emptied after each source, and after each check of the whole set */
    struct diags *diags;
    struct arena *lasting;     /* for the whole run */
    struct problem *problem;   /* see lint_problem(); NULL until then */
    struct families *families; /* of that problem */
};

/* Records a finding. The result, which takes a witness, is valid until the next one. */
#define lint_report(lint, id, loc, ...) \
    diag_add((lint)->diags, lints[id].severity, (loc), lints[id].code, __VA_ARGS__)

/* Gives the latest finding its remedy, and gives true, for "return lint_fix(...)". */
#define lint_fix(lint, ...) (diag_set_fix((lint)->diags, __VA_ARGS__), true)

/* One line of a source's data. */
struct lint_line {
    struct rule rule;        /* of a comment, only kind, text and loc are set */
    enum scalar_style style; /* how its data value was written */
};

typedef void source_check(struct lint *lint, const struct source *source);
typedef bool line_check(struct lint *lint, const struct lint_line *line); /* true if it reported */
typedef int set_check(struct lint *lint); /* negative after an error */

#define LINT(type, function, ...) type##_check function;
#define ALSO(...)
#include "lint/table.inc"

/* Checks a comment, where the others check a rule. */
line_check lint_swallowed_rule;

/* Drops the findings that a ConfigMap lists as known. */
void lint_drop_known(struct lint *lint);
