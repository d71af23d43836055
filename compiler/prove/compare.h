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
    /* For a caller that mends what it is shown, and asks again; otherwise 0. Past this effort, any
     * one difference is taken from each region. Where differences are very dear, it stops early. */
    size_t max_effort;

    /* The answers, which add up over several calls. */
    VEC(struct witness) differences; /* one for each pair of rules that disagree */
    VEC(struct open_question) open_questions;
    /* Unless the comparison was cut, every key on which the sides differ starts with one. */
    str_vec doubtful;

    struct arena *arena; /* for the answers */
    struct intern pairs;
    size_t effort;       /* 1 for each difference, and more in a crowded region */
    size_t tangle_count; /* the very dear regions that differed */
};

/* Each covers the keys of the like-named walk. */
void compare_keys_under(struct comparison *comparison, struct problem *problem, struct str prefix);
void compare_one_key(struct comparison *comparison, struct problem *problem, struct str key);
void compare_near_key(struct comparison *comparison, struct problem *problem, struct str key);

/* May some pairs be missing, because of max_effort? */
bool comparison_is_cut(const struct comparison *comparison);

/* One real difference is an answer even if other questions are open. */
enum proof_result comparison_result(const struct comparison *comparison);
