/* The outcome of a plan that was only tried. */
#pragma once

#include "phrase/phrase.h"

struct tried_entry {
    bool moved;
    struct phrase reason; /* if it stays */
};

struct plan_trial {
    struct tried_entry *entries;
    size_t moved_count;
    size_t guard_need; /* the lowest --max-guards that gives this same plan */
    uint64_t steps;
};
