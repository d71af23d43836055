/* A later round for a product that ships as a chart. A dump shows only what the chart rendered on
 * one site, so its conditions, and the lines that were off there, come from the earlier plan. */
#pragma once

#include "commands/inventory/inventory.h"

/* Fills in inventory->earlier_charts, and adds the switches and defaults that those lines need.
 * Earlier may be NULL. Fails if the new plan would replace such a ConfigMap and lose any of that.
 */
int earlier_charts_recall(struct inventory *inventory, struct arena *arena,
                          const struct migration *earlier, struct diags *diags);
