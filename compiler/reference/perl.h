/* Matching through PCRE2: an engine that we did not write, given our tree in its own syntax. */
#pragma once

#include "pattern/pattern.h"

enum perl_result { PERL_MISS, PERL_MATCH, PERL_TOO_LARGE, PERL_FAILED };

/* Remembers the patterns that it has compiled, by address. Lives until the arena is released. */
struct perl;
struct perl *perl_create(struct arena *arena);

enum perl_result perl_match(struct perl *perl, const struct pattern *pattern, struct str key);
