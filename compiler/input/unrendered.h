/* Text that some tool was still to fill in: a Helm template, or a variable. */
#pragma once

#include "rules/configmap.h"
#include "rules/kind.h"

/* Records the error and gives -1. */
int refuse_template(struct diags *diags, struct location loc);

/* Where a Go template action, such as {{ .Values.x }}, starts in text; or STR_NOT_FOUND. */
size_t template_action_off(struct str text);

/* The first variable in a rule, such as ${NAME}, which Flux or envsubst would replace. Without one,
 * the empty text at the rule's end. */
struct str variable_in(struct str rule, enum rule_kind kind);

/* Each warns if a rule holds one. */
void warn_of_variable(struct str rule, enum rule_kind kind, struct location loc,
                      struct diags *diags);
void warn_of_variables(const struct configmap *configmap, struct diags *diags);
