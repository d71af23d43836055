/* Gives each entry the owner with the strongest claim on it. */
#pragma once

#include "history/history.h"
#include "owners/products.h"

/* Finds the claims on each entry, and has the staging database pick its owner
 * (stage/sql/owners.sql). The migration must list the products. */
int owners_pick(struct migration *migration, struct arena *arena, const struct products *products,
                struct diags *diags);

/* Sets the migration's products, and each entry's owner. With a history, which may be NULL, it
 * also counts the commits that changed each product's rules, present or removed. */
int owners_assign(struct migration *migration, struct arena *arena, const struct products *products,
                  const struct history *history, struct diags *diags);
