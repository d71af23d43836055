/* Migrations come in rounds, and a later one must not lose what an earlier one moved. */
#pragma once

#include "commands/inventory/inventory.h"
#include "publish/outdir.h"
#include "stage/stage.h"

/* The folder OUT, with the plan that an earlier round left there. */
struct earlier_round {
    struct outdir *outdir;
    const char *plan_path; /* NULL if there is none */
    struct migration plan;
};

int rounds_open(struct earlier_round *out, struct arena *arena, const char *output,
                struct diags *diags);

/* Holds an inventory to the plan in OUT, which it is about to replace. Each rule that the old plan
 * put in a ConfigMap must be in the input still, or in one of the other layers. Products that only
 * those layers know of are added to the migration, so that their files are written again. */
int rounds_carry_over(struct inventory *inventory, struct arena *arena,
                      const struct earlier_round *earlier, struct diags *diags);
