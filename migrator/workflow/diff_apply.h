/* diff DUMP --apply SOURCE: the last gate, on the very bytes. */
#pragma once

#include "workflow/diff.h"

/* Gives the site as it is, and as it will be; or, if only a state on the way differs, that state.
 */
enum exit_status diff_apply(struct ruleset sets[SIDE_COUNT], struct str *kvs_separator,
                            struct arena *arena, const struct diff_request *request,
                            unsigned reading, struct diags *diags);
