/* Which characters can begin a match of an unanchored pattern, so that a search can skip to likely
 * places. For "-v[12]x" they are {-}, {v}, {1, 2} and {x}. */
#pragma once

#include "pattern/pattern.h"

#define PREFILTER_LEN 4

struct prefilter {
    bool allows[PREFILTER_LEN][128];
};

/* True if every match begins with PREFILTER_LEN ASCII characters, from sets small enough to be rare
 * in keys, and nothing before them has any bearing on it. */
bool prefilter_find(struct prefilter *prefilter, const struct pattern *pattern);

/* A pattern that is found in the same keys, without leading parts such as ".*" that a search may as
 * well take to be empty. */
const struct pattern *prefilter_trim(struct arena *arena, const struct pattern *pattern);
