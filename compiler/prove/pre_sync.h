/* Do the two sides of a problem have the same pre-sync list, in the same order, in every state? */
#pragma once

#include "prove/compare.h"

struct pre_sync_difference {
    struct str prefix; /* one side lacks it, or has it out of order */
    index_vec true_variables;
};

/* Fills in *difference, in the arena, when the result is PROOF_DIFFERENT. */
enum proof_result compare_pre_sync(struct pre_sync_difference *difference, struct arena *arena,
                                   struct problem *problem);
