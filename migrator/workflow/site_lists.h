/* Lists that operators fill: does a line that one of them adds later still do what it would have
 * done in the unsplit baseline? */
#pragma once

#include "plan/rollout_proof.h"

/* Proves each list of the rollout's chart for any content, and adds the outcome to what the
 * migration covers or assumes. Warns where that fails; with only, for that product alone. */
void site_lists_prove(struct migration *migration, struct arena *arena,
                      const struct rollout *rollout, size_t only, uint64_t budget,
                      struct diags *diags);
