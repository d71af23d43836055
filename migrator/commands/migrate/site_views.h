/* What migrate makes of the sites that it is given: the views that its plan must hold in. */
#pragma once

#include "commands/inventory/inventory.h"

struct site_views {
    site_view_vec views;
    str_vec skipped; /* the unknown sources that --skip-rejected leaves out of the proof */
};

/* Also lists the sites in the inventory's migration. Gives STATUS_FINDING if something that the
 * plan rests on is unknown, and STATUS_BAD_INPUT if a dump does not fit the chart or --assume. */
enum exit_status site_views_create(struct site_views *out, struct arena *arena,
                                   struct inventory *inventory, struct diags *diags);

/* Adds the sites to what the proof covers, and what was skipped to what it assumes. */
void site_views_describe(struct migration *migration, struct arena *arena,
                         const struct site_views *views);
