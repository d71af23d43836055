/* The symbols that a search has to try: one class for each set of symbols that the patterns which
 * it follows cannot tell apart. Letters come first, so that witnesses are readable. */
#pragma once

#include "prove/key_trie.h"
#include "prove/matcher.h"

/* Each class lists enough members for one to avoid the trie's edges, if any member can. */
typedef VEC(index_vec) symbol_choices;

symbol_choices symbol_choices_build(struct arena *arena, struct matcher *const *matchers,
                                    size_t matcher_count, const struct key_node *node);
