/* Sorts a chart's lines into groups, one for each product that their clues point to. */
#pragma once

#include "owners/clues.h"

/* Two groups that are no product's. */
#define GROUP_NONE NO_INDEX
enum { GROUP_PLATFORM = 0 };

struct grouping {
    size_t *groups; /* by entry */
    size_t count;   /* all numbers are below it, but not every number has lines */
};

struct grouping group_lines(struct arena *arena, const struct clues *clues);
