/* Holds the products' branches to the plan, by what Helm and kustomize make of them for each site.
 */
#pragma once

#include "load/request.h"
#include "migration/migration.h"
#include "plan/site_view.h"
#include "publish/branch.h"

struct proved_plan {
    const struct migration *migration;
    const struct rollout *rollout; /* of all its products */
    const site_view_vec *views;
    uint64_t budget;
};

/* There is a branch for each product, without a name if it gets none. Each must deploy the rules
 * that were proved, and leave all else as it was. */
int branches_prove(const branch_vec *branches, struct arena *arena, const struct proved_plan *plan,
                   const struct input_options *input, struct diags *diags);
