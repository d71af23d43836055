/* A change to one file, as git apply takes it. */
#pragma once

#include "base/diag.h"

/* path starts at the top of the repository. The patch is empty if nothing changes, and binary if
 * the file is UTF-16. */
int emit_patch(struct str *out, struct arena *arena, const char *path, struct str before,
               struct str after, struct diags *diags);
