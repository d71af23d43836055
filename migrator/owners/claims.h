/* Claims, indexed so that the cost of a rule does not grow with the number of products. */
#pragma once

#include "owners/products.h"

struct claim_index;

/* Fails for a match that PCRE2 refuses. The index lives in the arena, and borrows products. */
int claims_index(struct claim_index **out, struct arena *arena, const struct products *products,
                 struct diags *diags);

/* All the claims that fit a rule, in the order of products.yaml. */
int claims_on(claim_vec *out, struct arena *arena, const struct claim_index *index,
              const struct rule *rule, struct diags *diags);
