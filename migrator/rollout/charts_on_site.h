/* The products' charts on one site. A plan holds if the site gives them the same values as
 * etcd-sync's chart. Each product is held to those values, or to what the live baseline shows of
 * them. */
#pragma once

#include "plan/rollout_proof.h"
#include "rollout/planned.h"
#include "rollout/site.h"

/* Renders the lines and layers of *there, which have the site's names, for the site's values, and
 * notes each layer that was rendered for others. chart is today's, or NULL. */
void charts_render_on_site(struct planned *there, struct arena *arena, const struct site *site,
                           const struct chart *chart);

/* Gives a rollout's proof the conditions of those layers' lines, so that a switch turns a line of
 * the baseline and a line of a product on together. */
void charts_join_rollout(struct rollout *rollout, struct arena *arena, const struct planned *there);

/* Records an error for each of the product's layers that has other values. False if there is one.
 */
bool charts_check_values(const struct planned *there, const struct site *site, size_t product,
                         struct diags *diags);
