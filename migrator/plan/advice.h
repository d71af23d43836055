/* Says what would free each entry that stays, and tries it first.
 *
 * The reason why an entry stays suggests a step, such as fixing a switch. We take that step in a
 * copy and plan again. If the entry still stays, the new reason suggests the next step. No step
 * edits the chart or a site's values, so none can change replication. */
#pragma once

#include "migration/migration.h"
#include "plan/options.h"

/* Gives the argument "advice" to the reason of each entry that a trial has freed. plan_steps is
 * what the plan itself took, and limits the trials. Gives the change that frees most, if any. */
struct phrase advise(struct migration *migration, struct arena *arena,
                     const struct plan_options *options, uint64_t plan_steps);
