/* Every short key and every value over the random rules' alphabet, for brute force. */
#pragma once

#include "rules/layer.h"

/* "/" and then up to max_len of a, b, / and a foreign letter; and some keys with odd bytes. */
str_vec all_short_keys(struct arena *arena, size_t max_len);

/* One value for each combination of the set's kvs substrings that a value can hold. The substrings
 * must be those of random rules. */
str_vec all_distinct_values(struct arena *arena, const struct ruleset *const *sets,
                            size_t set_count);
