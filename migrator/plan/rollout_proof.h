/* The proof of a rollout: in every state, under all 16 readings and every setting of the chart's
 * free switches, whatever the chart generates, each event gets the action that it gets today, and
 * the pre-sync list is the same.
 *
 * A state is any subset of the ConfigMaps applied, and any subset of the fully applied products
 * cleaned up. "Today" is the whole chart and the other layers. */
#pragma once

#include "plan/states.h"
#include "prove/compare.h"

struct rollout_product {
    struct str name;
    struct ruleset configmaps;
    index_vec entries; /* of the chart: the lines that its clean-up removes */
};

/* A layer of which either of two versions may be in force, such as one that is being deleted. */
struct unsettled {
    struct str id;
    const struct layer *instead; /* of the one among the others; NULL for none at all */
};

typedef VEC(struct unsettled) unsettled_vec;

/* How a failure is worded. The proof is the same. */
enum rollout_kind {
    ROLLOUT_FORWARD,
    ROLLOUT_TAKING_BACK, /* each ConfigMap is what a rollback leaves of its namesake */
    ROLLOUT_RESTORING,   /* the lines are gone today, and come back */
};

struct rollout {
    const struct chart *chart;
    VEC(struct rollout_product) products;
    /* Already in the cluster. One named like a product's ConfigMap is in force until that is
     * applied. */
    struct ruleset others;
    unsettled_vec unsettled;
    enum rollout_kind kind;
    /* Where a chart renders a layer, the proof takes all of that chart's lines in its place. */
    chart_lines_vec charts;         /* for the products' ConfigMaps */
    chart_lines_vec other_charts;   /* for the others */
    struct pattern_store *patterns; /* shared with other proofs; may be NULL */
};

struct rollout_proof {
    enum proof_result result;
    struct str failure; /* unless PROOF_SAME: a counterexample or the open question, in words */
    bool needs_values;  /* it is open only because the site's values are not known */
};

struct rollout_proof rollout_prove(struct arena *arena, const struct rollout *rollout,
                                   uint64_t budget, struct diags *diags);
