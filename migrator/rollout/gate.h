/* The gate before a clean-up: may some products' lines leave the chart? */
#pragma once

#include "rollout/site_proof.h"

/* Zero is closed, so that a gate nobody opened stays shut. Lower is worse. */
enum gate_result { GATE_CLOSED, GATE_UNDECIDED, GATE_OPEN };

struct gate {
    struct prover prover;
    const struct chart *chart; /* as it is now */
    index_vec products;
    int64_t stable_for; /* seconds, up to when each dump was taken */
};

/* Says which of the products' lines are already gone, or can no longer be taken out. The gate
 * closes on a chart that no proof can cover. */
enum gate_result gate_review_chart(const struct gate *gate);

/* Records every reason against as an error, and what else deserves a look as a warning. */
enum gate_result gate_check_site(const struct gate *gate, const struct site *site);
