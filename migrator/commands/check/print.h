/* What check found, in the forms that list the sources too. */
#pragma once

#include "rules/source.h"

/* Prints the diagnostics to stderr, and empties their list. */
void print_check_text(struct diags *diags, const source_vec *sources, bool is_verbose);
void print_check_json(struct diags *diags, const source_vec *sources);
void print_check_junit(struct diags *diags, const source_vec *sources, enum severity failing);

void print_lint_codes(struct arena *arena);
