/* Decides where each entry goes, so that every rollout state replicates what the baseline does.
 *
 * It starts from the plain split, has the prover find what that breaks, and repairs each fault
 * with the least that will do: an override, a guard, or leaving the entry where it is. Then it
 * takes away whatever the proof does not need. The result is still only a claim: rollout_prove()
 * judges the text that is emitted from it. */
#pragma once

#include "migration/migration.h"
#include "plan/options.h"
#include "plan/trial.h"

/* Fills in the fates, ConfigMaps and hazards of an inventoried migration. Gives the number of steps
 * that the prover took. */
uint64_t plan_migration(struct migration *migration, struct arena *arena,
                        const struct plan_options *options, struct diags *diags);

/* Finds out only which entries would move with --max-guards raised so, which takes far less work
 * than a plan: no hazards, no examples, and no trimming unless a limit calls for it. */
struct plan_trial plan_try(struct arena *arena, const struct migration *migration,
                           const struct plan_options *options, size_t max_guards);
