/* The plan as one site should have it. Status, the gate and rollback see it only through this. */
#pragma once

#include "rollout/planned.h"
#include "rollout/site.h"

/* A copy whose layers have the names that they bear there, and the lines that the site's values
 * give, with their deployers and remains. chart is today's, or NULL. */
const struct planned *planned_on_site(struct arena *arena, const struct planned *planned,
                                      const struct site *site, const struct chart *chart);

/* Has the plan's version of this ConfigMap still to be applied? One that was edited has not. */
bool site_awaits(struct arena *arena, const struct site *site, const struct planned_layer *planned);
