/* migrate --branches: for each product, the change to its repository that deploys its rules. */
#pragma once

#include "load/deployment.h"
#include "publish/branch.h"

/* Gives each product the namespace and the name that its deployment would give its ConfigMaps, and
 * says what it deploys. Without `all`, that is only for those that name a 'deploy'. */
int deployments_settle(struct migration *migration, struct arena *arena,
                       const struct input_options *input, bool all, struct diags *diags);

/* For a plan that knows of no earlier round: fails if a product's 'deploy' holds the files of one.
 */
int deployments_refuse_earlier(const struct migration *migration, struct arena *arena,
                               const struct input_options *input, struct diags *diags);

/* Prepares the product's branch, syncrules/NAME. The repository stays open with the arena. */
int product_branch(branch_vec *branches, struct arena *arena, const struct migration *migration,
                   const struct product *product, const struct chart *baseline,
                   const struct input_options *input, struct diags *diags);
