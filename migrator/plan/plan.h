/* Decides where each entry goes, so that every rollout state replicates what the baseline does.
 *
 * It starts from the plain split, has the prover find what that breaks, and repairs each fault
 * with the least that will do: an override, a guard, or leaving the entry where it is. Then it
 * takes away whatever the proof does not need. The result is still only a claim: rollout_prove()
 * judges the text that is emitted from it. */
#pragma once

#include "plan/options.h"
#include "stage/migration.h"

struct plan_cost {
    uint64_t steps;       /* that the prover took */
    size_t *guard_counts; /* by entry: its guards, as --max-guards counts them */
};

/* Fills in the fates, ConfigMaps and hazards of an inventoried migration. */
struct plan_cost plan_migration(struct migration *migration, struct arena *arena,
                                const struct plan_options *options, struct diags *diags);
