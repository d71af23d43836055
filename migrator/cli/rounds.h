/* Migrations come in rounds, and a later one must not lose what an earlier one moved. */
#pragma once

#include "stage/migration.h"

/* Holds a migration to the plan.json that it is about to replace. Each rule that the old plan put
 * in a ConfigMap must be in the input still, or in one of the other layers. Products that only
 * those layers know of are added to the migration, so that their files are written again. */
int rounds_carry_over(struct migration *migration, struct arena *arena, const char *old_plan,
                      const struct ruleset *others, struct diags *diags);
