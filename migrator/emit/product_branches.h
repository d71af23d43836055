/* migrate --branches: each product's manifests on the branch syncrules/NAME. */
#pragma once

#include "emit/branch.h"
#include "stage/migration.h"

/* Where a product goes when products.yaml gives it no repo. */
struct branch_defaults {
    const char *repo; /* --repo */
    const char *rev;  /* --rev; in a product's own repository the base is HEAD */
};

/* Works out and checks the branches of the products that emit_files() writes, without writing
 * anything, so call it before OUT is replaced and branches_create() after. A plan that is not
 * proved gets none. The repositories stay open until the arena is released. */
int product_branches(branch_vec *out, struct arena *arena, const struct migration *migration,
                     const struct product *only, const struct branch_defaults *defaults,
                     struct diags *diags);
