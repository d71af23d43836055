/* How much work a proof may do. It is counted in steps, not seconds, so that the same input gives
 * the same answer on every machine. A step is about one table look-up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Steps for one question: one event on one region of the key space. */
#define DEFAULT_BUDGET 30000000

struct budget {
    uint64_t spent; /* since the proof began */
    uint64_t limit; /* what spent may reach during the current question */
};

static inline bool budget_exhausted(const struct budget *budget)
{
    return budget->spent > budget->limit;
}

/* Ends the current question: it has hit a limit on memory, or an error. */
static inline void budget_forfeit(struct budget *budget)
{
    if (!budget_exhausted(budget))
        budget->spent = budget->limit + 1;
}
