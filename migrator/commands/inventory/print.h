/* The two forms in which an inventory is printed (docs/output.md). */
#pragma once

#include "commands/inventory/inventory.h"

void print_inventory_text(struct arena *arena, const struct inventory_listing *listing);
void print_inventory_json(struct arena *arena, const struct inventory_listing *listing);
