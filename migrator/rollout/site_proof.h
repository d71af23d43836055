/* Proofs about one site. Each starts from the layers that are in force there, not from the plan's,
 * so a team's later edits and layers that the plan never saw are part of "today". Each covers both
 * versions of an unsettled layer, and whatever an unknown one may hold. */
#pragma once

#include "rollout/live_baseline.h"
#include "rollout/planned_on_site.h"

struct prover {
    struct arena *arena;
    const struct planned *planned;
    const struct site *site;   /* from prover_on_site() */
    const struct chart *chart; /* today's, or NULL */
    uint64_t budget;
    struct diags *diags;
};

/* The same prover for one site, with the plan as that site should have it. */
struct prover prover_on_site(const struct prover *prover, const struct site *site);

/* A baseline that the site has, or may get. */
struct site_baseline {
    struct chart chart;
    const char *name; /* "the chart" */
};

typedef VEC(struct site_baseline) site_baseline_vec;

/* The chart; the chart with the site's own lines, if it has any; and last the live baseline. */
site_baseline_vec site_baselines(const struct prover *prover, const struct chart *chart);

/* The entries that the product's clean-up takes out of this chart. */
index_vec lines_of_product(const struct prover *prover, const struct chart *chart, size_t product);

/* Like site_doubt(), with what only keeps this product from being applied. */
struct str apply_doubt(const struct prover *prover, size_t product);

/* Is it known what each line of the product's chart prints here? */
struct rollout_proof prove_text_known(const struct prover *prover, size_t product);

/* Records the error for a proof that is undecided, with its remedy. */
void report_undecided(struct diags *diags, struct location loc, const char *step,
                      struct rollout_proof proof);

/* Can the products' ConfigMaps be applied now, in any order? */
struct rollout_proof prove_apply(const struct prover *prover, const index_vec *products);

/* Do the products' ConfigMaps leave replication as it is with this chart, or if NULL with the live
 * baseline? Only those that are as planned count, and only while the baseline still has the
 * product's lines, which are the record of that. */
struct rollout_proof prove_applied(const struct prover *prover, const struct chart *chart,
                                   const index_vec *products);

/* Does the site know one of the product's ConfigMaps by another name? */
bool is_renamed(const struct prover *prover, size_t product);

/* A change that a proof from prove_applied() has found is a risk. */
void report_if_changed(const struct prover *prover, size_t product, struct rollout_proof applied);

/* Can the product's lines leave this chart? And can they come back to it? */
struct rollout_proof prove_cut(const struct prover *prover, const struct chart *chart,
                               size_t product);
struct rollout_proof prove_restoration(const struct prover *prover, const struct chart *chart,
                                       size_t product);

/* Can the site lose the moved lines that it still has, and that the chart has lost? */
struct rollout_proof prove_upgrade(const struct prover *prover, const struct chart *chart);

/* Every state that is still ahead of the site: any of the ConfigMaps that it awaits applied, and
 * any fully applied product cleaned up. */
struct rollout_proof prove_remaining(const struct prover *prover, const struct chart *chart);

/* Can these layers take the place of their namesakes, in any order? An empty one is a deletion.
 * kind says how to word a failure. */
struct rollout_proof prove_replacement(const struct prover *prover, const struct chart *chart,
                                       const struct ruleset *layers, enum rollout_kind kind);
