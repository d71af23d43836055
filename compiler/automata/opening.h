/* How the matches of an unanchored pattern begin, so that a search can skip to likely places. */
#pragma once

#include "pattern/pattern.h"

#define OPENING_LEN 4

struct opening {
    bool allows[OPENING_LEN][128];
};

/* True if every match begins with OPENING_LEN ASCII characters, from sets small enough to be rare
 * in keys, and nothing before them has any bearing on it. */
bool opening_find(struct opening *opening, const struct pattern *pattern);

/* A pattern that is found in the same keys, without leading parts such as ".*" that a search may as
 * well take to be empty. */
const struct pattern *opening_trim(struct arena *arena, const struct pattern *pattern);
