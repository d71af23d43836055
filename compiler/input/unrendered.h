/* Tells a Helm template from a manifest, so that the error can say which it was given. */
#pragma once

#include "base/diag.h"

/* Records the error and gives -1. */
int refuse_template(struct diags *diags, struct location loc);

/* Where a Go template action, such as {{ .Values.x }}, starts in text; or STR_NOT_FOUND. */
size_t template_action_off(struct str text);
