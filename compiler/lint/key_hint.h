/* What the lints know about paths, for one key that a user typed. */
#pragma once

#include "base/diag.h"

/* Records a note, with a fix, if Kubernetes never stores such a key. */
void lint_hint_for_key(struct str key, struct diags *diags);
