/* What a check is given, and the checks. A new lint is a row in codes.c, a function here and its
 * place in one of the three lists in lint.c. Private to this folder. */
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

/* Checks of one ConfigMap. */
void lint_label(struct lint *lint, const struct source *source);
void lint_weight(struct lint *lint, const struct source *source);
void lint_placement(struct lint *lint, const struct source *source);
void lint_size(struct lint *lint, const struct source *source);

/* Checks of one line. Each returns true if it reported something. */
bool lint_swallowed_rule(struct lint *lint, const struct lint_line *comment);
bool lint_stray_syntax(struct lint *lint, const struct lint_line *line);
bool lint_trailing_remark(struct lint *lint, const struct lint_line *line);
bool lint_joined_lines(struct lint *lint, const struct lint_line *line);
bool lint_odd_character(struct lint *lint, const struct lint_line *line);
bool lint_wrong_list(struct lint *lint, const struct lint_line *line);
bool lint_quirks(struct lint *lint, const struct lint_line *line);
bool lint_pattern_reach(struct lint *lint, const struct lint_line *line);
bool lint_path(struct lint *lint, const struct lint_line *line);
bool lint_substring(struct lint *lint, const struct lint_line *line);
bool lint_open_prefix(struct lint *lint, const struct lint_line *line);

/* Checks of the whole rule set. Each returns a negative number after an error. */
int lint_replicated_sources(struct lint *lint);
int lint_dead_rules(struct lint *lint);
int lint_overrides(struct lint *lint);
int lint_undeleted_keys(struct lint *lint);
int lint_readings(struct lint *lint);
int lint_stale_guards(struct lint *lint);
int lint_bypasses(struct lint *lint);
int lint_drop_known(struct lint *lint);
