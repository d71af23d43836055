/* The two forms in which the inventory command prints a migration (docs/products.md). */
#pragma once

#include "stage/migration.h"

void inventory_print_text(struct arena *arena, const struct migration *migration);
void inventory_print_json(struct arena *arena, const struct migration *migration);
