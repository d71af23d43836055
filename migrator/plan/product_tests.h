/* Finds the playbook's three checks for each product: a sync hit, an ignore hit, and a key on which
 * it overrides what is left of the baseline. They hold once the migration is complete. */
#pragma once

#include "migration/migration.h"
#include "plan/options.h"

/* Fills in each product's tests, as far as it has such cases. end_state includes the baseline. */
void find_product_tests(struct migration *migration, struct arena *arena,
                        const struct ruleset *end_state, const struct plan_options *options,
                        struct diags *diags);
