/* From a refresh's arguments to the sheets before the edit and after it. */
#pragma once

#include "refresh/faults.h"
#include "workflow/refresh.h"

enum exit_status edit_load(struct edit *out, struct arena *arena,
                           const struct refresh_request *request, struct diags *diags);
