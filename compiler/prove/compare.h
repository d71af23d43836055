/* Do the two sides of a problem act alike, on every key and value, in every state? */
#pragma once

#include "prove/witness.h"

/* Zero is "undecided", so that nothing is proved by accident. */
enum proof_result { PROOF_UNDECIDED, PROOF_SAME, PROOF_DIFFERENT };

static inline const char *proof_result_name(enum proof_result result)
{
    return result == PROOF_SAME ? "same" : result == PROOF_DIFFERENT ? "different" : "unknown";
}

/* Keys about which the budget allowed no answer. */
struct open_question {
    struct str prefix;
    placed_vec rules; /* that can match there */
};

struct comparison {
    /* What to ask. */
    bool silence_differs; /* tell "ignore" from "no layer concludes" */
    bool first_only;      /* stop at the first difference or open question */
    bool skip_replay;     /* for witnesses that nobody will be shown */
    /* 0 lists every pair of rules that disagree. The planner needs only some, since it mends them
     * and asks again: once effort reaches this limit, each further region gives one difference. */
    size_t max_effort;

    /* The answers, which add up over several calls. */
    VEC(struct witness) differences; /* one for each pair of rules that disagree */
    VEC(struct open_question) open_questions;
    /* Prefixes. Unless the comparison was cut, the sides agree on all keys outside them. */
    str_vec doubtful;

    struct arena *arena; /* for the answers */
    struct intern pairs;
    size_t effort;       /* 1 for each difference, and more in a region with many rules */
    size_t costly_count; /* the regions that differed and were too costly to list */
};

/* These cover the same keys as walk_keys_under(), walk_one_key() and walk_near_key(). */
void compare_keys_under(struct comparison *comparison, struct problem *problem, struct str prefix);
void compare_one_key(struct comparison *comparison, struct problem *problem, struct str key);
void compare_near_key(struct comparison *comparison, struct problem *problem, struct str key);

/* May some pairs be missing, because of max_effort? */
bool comparison_is_cut(const struct comparison *comparison);

/* One real difference is an answer even if other questions are open. */
enum proof_result comparison_result(const struct comparison *comparison);
