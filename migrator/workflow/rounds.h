/* Migrations come in rounds, and a later one must not lose what an earlier one moved. */
#pragma once

#include "emit/outdir.h"
#include "workflow/inventory.h"

/* Holds an inventory to the plan in OUT, which it is about to replace. Each rule that the old plan
 * put in a ConfigMap must be in the input still, or in one of the other layers. Products that only
 * those layers know of are added to the migration, so that their files are written again. */
int rounds_carry_over(struct inventory *inventory, struct arena *arena, const struct outdir *outdir,
                      struct diags *diags);
