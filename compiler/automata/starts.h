/* Where in the trie a pattern belongs. */
#pragma once

#include "pattern/pattern.h"

/* A few strings of valid UTF-8, none a prefix of another, such that every matching key starts with
 * one of them. "^/(pods|jobs)/.*" gives two; a pattern that is not anchored gives the empty one. */
str_vec starts_find(struct arena *arena, const struct pattern *pattern);
