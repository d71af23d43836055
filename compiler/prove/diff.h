/* Do two rule sets act alike on every key, value and event, and have the same pre-sync list? */
#pragma once

#include "prove/compare.h"

/* Bits: a diff can have both. */
enum direction { REPLICATES_MORE = 1, REPLICATES_LESS = 2 };

/* One pair of rules that disagree, with an event that shows it. */
struct change {
    struct event event;
    unsigned reading;
    struct verdict verdicts[SIDE_COUNT];
    enum direction direction;
};

struct diff {
    enum proof_result result;
    bool silence_differs; /* there was no baseline, so another layer might sync any key */
    VEC(struct change) changes;
    unsigned direction; /* of all the changes together */
    str_vec pre_sync[SIDE_COUNT];
    bool pre_sync_differs;
    str_vec open_prefixes; /* under which the budget ran out; changes may then lack some pairs */
};

/* Reading may be EVERY_READING. The result borrows the rule sets. */
struct diff diff_rulesets(struct arena *arena, const struct ruleset *before,
                          const struct ruleset *after, unsigned reading, uint64_t budget,
                          struct diags *diags);
