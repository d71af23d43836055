/* Constructors for the tree. Private to this folder. */
#pragma once

#include "pattern/symbol_set.h"

/* Exactly this symbol. */
const struct pattern *node_symbol(struct arena *arena, uint32_t symbol);

/* A character of the set, which is used up. Go reads a bad byte as U+FFFD, so a set that holds
 * U+FFFD gains UTF8_BAD_BYTE. */
const struct pattern *node_class(struct symbol_set *set);

const struct pattern *node_assert(enum pattern_assertion assertion);
const struct pattern *node_repeat(struct arena *arena, const struct pattern *child, int min,
                                  int max);

/* A concatenation or an alternation, which borrows its children. */
const struct pattern *node_list(struct arena *arena, enum pattern_op op,
                                const struct pattern *const *children, size_t count);
