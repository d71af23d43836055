/* The proof for lists that operators fill, such as a `range` over values in ignore-equal.txt.
 *
 * To one event, a list of any content makes just one difference: one of its lines matches, or none
 * does. The plan's own proof covers the second case. Here a line that matches everything stands in
 * for the first. */
#pragma once

#include "plan/rollout_proof.h"

/* A product whose move changes what a line in the list does. */
struct list_escape {
    size_t product;            /* in the rollout */
    struct str key;            /* for pre-sync, a prefix */
    const struct layer *layer; /* of the product: the one that decides instead; or NULL */
};

struct list_proof {
    enum proof_result result;
    VEC(struct list_escape) escapes; /* one for each product, for PROOF_DIFFERENT */
};

struct list_proof list_prove(struct arena *arena, const struct rollout *rollout,
                             const struct chart_list *list, uint64_t budget, struct diags *diags);
