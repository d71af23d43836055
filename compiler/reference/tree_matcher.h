/* Matching by walking the syntax tree, for the patterns that are too large for PCRE2. */
#pragma once

#include "pattern/pattern.h"

/* Is the pattern found in the key? Always answers, in polynomial time. */
bool tree_matches(const struct pattern *pattern, struct str key);
