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

/* Records each reason why the gate is not open. */
enum gate_result gate_check(const struct gate *gate, const site_vec *sites);
