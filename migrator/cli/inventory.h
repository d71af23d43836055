/* The two forms in which the inventory command prints a migration (docs/products.md). */
#pragma once

#include "stage/migration.h"

/* copies holds, for each entry, the other layers that have the same rule. */
void inventory_print_text(struct arena *arena, const struct migration *migration,
                          const str_vec *copies);
void inventory_print_json(struct arena *arena, const struct migration *migration,
                          const str_vec *copies);
