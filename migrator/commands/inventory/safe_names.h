/* In the baseline's own namespace, a product's name decides whether it is asked before the baseline
 * or after it. After it, a layer can bypass nothing, so more lines may move. */
#pragma once

#include "plan/options.h"
#include "sites/other_layers.h"

/* Gives each product that sets no name the one that its ConfigMaps have already, on a site or in
 * the earlier plan, which may be NULL. */
void safe_names_recall(struct migration *migration, struct arena *arena,
                       const struct other_layers *others, const struct migration *earlier);

/* Gives each of the rest a name that is asked after the baseline, if more of its lines then move.
 */
void safe_names_choose(struct migration *migration, struct arena *arena,
                       const struct plan_options *options);
