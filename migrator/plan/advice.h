/* Says what would free each entry that stays, and tries it first.
 *
 * The reason why an entry stays suggests a step, such as fixing a switch. We take that step in a
 * copy and plan the entry's product again. If the entry still stays, the new reason suggests the
 * next step. So the advice holds only steps that the planner asked for, and all of them. */
#pragma once

#include "plan/options.h"
#include "stage/migration.h"

struct advisor;

/* Starts the trials on another thread, with a copy of the planned migration. plan_steps is what the
 * plan itself took; the trials get a share of that, and what is left untried says so. */
struct advisor *advice_start(struct arena *arena, const struct migration *migration,
                             const struct plan_options *options, uint64_t plan_steps);

/* Waits for them, and gives the argument "advice" to each reason that has a hole for it. Gives what
 * accepting each further risk would free. */
phrase_vec advice_finish(struct migration *migration, struct advisor *advisor);
