/* Proofs about one site. Each starts from the layers that are in force there, not from the plan's,
 * so a team's later edits and layers that the plan never saw are part of "today". */
#pragma once

#include "plan/rollout_proof.h"
#include "rollout/live_baseline.h"

struct prover {
    struct arena *arena;
    const struct planned *planned;
    uint64_t budget;
    struct diags *diags;
};

/* A baseline that the site has, or may get. */
struct site_baseline {
    struct chart chart;
    const char *name; /* "the chart" */
};

typedef VEC(struct site_baseline) site_baseline_vec;

/* The chart; the chart with the site's own lines, if it has any; and the live baseline. */
site_baseline_vec site_baselines(const struct prover *prover, const struct site *site,
                                 const struct chart *chart);

/* The entries that the product's clean-up takes out of this chart. */
index_vec lines_of_product(const struct prover *prover, const struct chart *chart, size_t product);

/* Does it matter whether the chart has the product's lines? */
struct rollout_proof prove_lines_needless(const struct prover *prover, const struct chart *chart,
                                          size_t product, const struct ruleset *others);

/* Can the site lose the moved lines that it still has, and that the chart has lost? */
struct rollout_proof prove_upgrade(const struct prover *prover, const struct site *site,
                                   const struct chart *chart);

/* Every state that is still ahead of the site: any of the ConfigMaps that it awaits applied, and
 * any fully applied product cleaned up. */
struct rollout_proof prove_remaining(const struct prover *prover, const struct site *site,
                                     const struct chart *chart);

/* Does it matter which of these layers are in force, each in place of its namesake in others? */
struct rollout_proof prove_layers_needless(const struct prover *prover, const struct chart *chart,
                                           const struct ruleset *layers,
                                           const struct ruleset *others);
