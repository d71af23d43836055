/* The gate before a clean-up: may a product's lines leave the chart? */
#pragma once

#include "rollout/site_proof.h"

/* Zero is closed, so that a gate nobody opened stays shut. Lower is worse. */
enum gate_result { GATE_CLOSED, GATE_UNDECIDED, GATE_OPEN };

struct gate {
    struct prover prover;
    const struct chart *chart; /* as it is now */
    size_t product;
    int64_t now, stable_for; /* Unix time, and seconds */
};

/* Says which of the product's lines are already gone, or can no longer be taken out. */
void gate_review_chart(const struct gate *gate);

/* Records every reason against as an error, and what else deserves a look as a warning. */
enum gate_result gate_check_site(const struct gate *gate, const struct site *site);
