/* What the prover is asked: do the rule sets BEFORE and AFTER act alike, in every state?
 *
 * Each rule is placed in a layer on one of the two sides, under a condition on Boolean variables.
 * To ask whether moving the rule R into a product's ConfigMap is safe:
 *
 *     BEFORE   baseline   R   always
 *     AFTER    baseline   R   unless "cleaned up"
 *     AFTER    product    R   if "applied"
 *
 * Each setting of the variables gives one pair of rule sets, and a proof covers all of them at
 * once. A plain diff has no variables. */
#pragma once

#include "base/intern.h"
#include "prove/pattern_store.h"
#include "prove/sketch.h"
#include "rules/verdict.h"

enum side { BEFORE, AFTER, SIDE_COUNT };

/* In place of a reading: all 16. */
#define EVERY_READING READING_COUNT

struct variable_test {
    size_t variable;
    bool wanted;
};

/* Holds when all of its tests do. */
typedef VEC(struct variable_test) condition;

struct placed_layer {
    const struct layer *layer; /* gives the name and weight; its own rules are not looked at */
    enum side side;
    size_t rank;
};

struct placed_rule {
    const struct rule *rule;
    const struct placed_layer *home;
    struct str start; /* every key that it matches starts with this */
    size_t serial;    /* counts the placed rules; orders the lines of one kind */

    /* The caller's, to change between proofs. */
    condition when;
    bool absent;

    /* The prover's. */
    bool changed;
    struct key_node *node; /* of its start; NULL for a pre-sync line */
    size_t operand;        /* the number of its pattern or its substring, if it has one */
};

typedef VEC(const struct placed_rule *) placed_vec;

struct variable {
    size_t leader;    /* itself, or the variable that implies it */
    size_t followers; /* of a leader: how many of the next variables it implies */
};

/* The same text is the same pattern wherever it stands. */
struct placed_pattern {
    placed_vec rules;
    pattern_sketches sketches;        /* of its widest sense */
    struct pattern_matchers matchers; /* NULL until needed */
};

struct problem {
    struct arena *arena;
    struct diags *diags;
    unsigned reading; /* or EVERY_READING; may change between proofs */
    uint64_t question_budget;

    VEC(struct variable) variables;
    VEC(struct placed_layer *) layers;
    bool ranked;
    size_t rule_count;
    VEC(struct placed_rule *) rules; /* by serial */
    uint32_t marking; /* from 1; problem_mark_changed() raises it, which unmarks every node */
    struct key_node *root;
    struct intern likely_starts; /* "/registry/a/" for the unanchored "/registry/a/.*" */
    placed_vec pre_sync;
    struct intern substrings;
    VEC(struct sketch) substring_sketches;
    struct rule_table *pattern_numbers; /* the place of each in patterns */
    VEC(struct placed_pattern) patterns;
    struct pattern_groups *groups;
    uint64_t walk_count;
    struct pattern_store *store;

    struct budget budget;
    uint64_t allowance; /* what budget.spent may reach, over all questions */
    struct logic *logic;
    struct reference *reference;
};

static inline bool placed_is_equal(const struct placed_rule *placed)
{
    return rule_match(placed->rule) == MATCH_EQUAL;
}

/* A walk visits only the keys of changed rules. A caller that has learnt all it wants about a rule
 * sets done[rule's serial], and the walk then treats that rule as unchanged. Done may be NULL. */
static inline bool placed_is_changed(const struct placed_rule *placed, const bool *done)
{
    return placed->changed && !(done && done[placed->serial]);
}

/* Orders placed rules by side, layer, kind and line; problem_rank() must have run. */
static inline int placed_compare(const struct placed_rule *a, const struct placed_rule *b)
{
    if (a->home != b->home)
        return COMPARE(a->home->rank, b->home->rank);
    if (a->rule->kind != b->rule->kind)
        return COMPARE(a->rule->kind, b->rule->kind);
    return COMPARE(a->serial, b->serial);
}

void problem_rank(struct problem *problem);

struct matcher *problem_matcher(struct problem *problem, size_t pattern, enum glob_sense sense);

/* Gives the next question its budget. */
void problem_begin_question(struct problem *problem, size_t rules_in_play);

/* Gives back to the question the steps of a search that has finished: one region may need hundreds
 * of searches, each of them easy. */
void problem_refund(struct problem *problem, uint64_t steps);
