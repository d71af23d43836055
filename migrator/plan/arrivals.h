/* Manifests reach a site one by one, in any order. Does some state on the way act otherwise than
 * the site does now? */
#pragma once

#include "plan/rollout_proof.h"

/* One layer that is applied. */
struct arrival {
    const struct layer *replaced; /* empty if it is a source no more */
    const struct layer *merged;   /* with the data keys that only the live one has; or NULL */
};
typedef VEC(struct arrival) arrival_vec;

struct arrival_state {
    enum proof_result result;
    /* For PROOF_DIFFERENT. */
    struct ruleset sets[SIDE_COUNT];
    str_vec events; /* "ns/name has arrived" */
};

struct arrival_state arrivals_compare(struct arena *arena, const struct ruleset *live,
                                      const unsettled_vec *unsettled, const arrival_vec *arrivals,
                                      unsigned reading, uint64_t budget, struct diags *diags);
