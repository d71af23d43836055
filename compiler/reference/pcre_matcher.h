/* Matching through PCRE2: an engine that we did not write, given our tree in its own syntax. */
#pragma once

#include "pattern/pattern.h"

enum pcre_result { PCRE_MISS, PCRE_MATCH, PCRE_TOO_LARGE, PCRE_FAILED };

/* Remembers the patterns that it has compiled, by address. Lives until the arena is released. */
struct pcre_matcher;
struct pcre_matcher *pcre_matcher_create(struct arena *arena);

enum pcre_result pcre_matcher_run(struct pcre_matcher *matcher, const struct pattern *pattern,
                                  struct str key);
