/* Works out the guards that make the migrated layers follow an edit.
 *
 * Only guards are added and dropped, so a team's own lines stay as they are. A lift is a guard too:
 * a copy of the team's own line, in its override. */
#pragma once

#include "commands/refresh/faults.h"

/* Fills in *refreshed: the layers after the edit, with their new guards and any new overrides.
 * Unless the result is PROOF_SAME, an error says why no guards were found. */
enum proof_result mend_layers(file_layer_vec *refreshed, struct arena *arena,
                              const struct refresh_edit *edit, struct diags *diags);

/* "a PUT whose value holds 'x' would get sync from RULE, and not ignore from RULE". */
const char *fault_text(struct arena *arena, const struct fault *fault);
