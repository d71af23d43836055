/* Layers that are accepted and still do not get their way, because of the layer order.
 *
 * Each literal rule is tried on its own text as the key. That finds the usual case quickly, and
 * proves nothing about other keys: check does that. */
#pragma once

#include "rules/verdict.h"

struct outranked {
    const struct layer *layer;
    size_t rule_count; /* on whose key an earlier layer does the opposite */

    /* The first of them. */
    const struct rule *rule;
    const struct layer *winner;
    enum action action;
};

typedef VEC(struct outranked) outranked_vec;

int outranked_find(outranked_vec *out, struct arena *arena, const struct ruleset *set,
                   unsigned reading, struct str kvs_separator, struct diags *diags);
