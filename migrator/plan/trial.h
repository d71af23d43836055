/* The outcome of a plan that was only tried. */
#pragma once

#include "phrase/phrase.h"

struct tried_entry {
    bool moved;
    struct phrase reason; /* if it stays */
    size_t guard_need;    /* under a lower --max-guards it would have stayed */
};

struct plan_trial {
    struct tried_entry *entries;
    size_t moved_count;
    size_t guard_need;    /* the highest of those; the plan is the same down to this limit */
    str_vec guard_starts; /* of each guard that replicates, also if it was dropped again */
    uint64_t steps;
};
