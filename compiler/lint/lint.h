/* Findings about rules that are valid, yet probably not what their author meant. */
#pragma once

#include "lint/input.h"

/* Switches off the codes in "a,b". An unknown one is an error. */
int lint_disable(struct lint_input *input, struct str codes, struct diags *diags);

/* Records the findings, each with a fix, and drops from diags whatever has a code that is switched
 * off. Returns -1 if a check could not finish. */
int lint_run(const struct lint_input *input, struct diags *diags);

/* Records a note, with a fix, if Kubernetes never stores a key that a user typed. */
void lint_hint_for_key(struct str key, struct diags *diags);
