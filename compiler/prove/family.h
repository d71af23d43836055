/* A family of pairs of rule sets: what a proof is about.
 *
 * Each rule is placed in a layer on one of two sides, under a condition on Boolean variables such
 * as "this ConfigMap is applied". Every setting of the variables gives one pair of rule sets, and
 * a proof speaks of all of them at once. A plain diff is the family without variables. */
#pragma once

#include "base/intern.h"
#include "prove/budget.h"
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

struct family_layer {
    const struct layer *layer; /* gives the name and weight; its own rules are not looked at */
    enum side side;
    size_t rank;
};

struct family_rule {
    const struct rule *rule;
    const struct family_layer *home;
    struct str start; /* every key that it matches starts with this */
    size_t serial;    /* counts the placed rules; orders the lines of one kind */

    /* The caller's, to change between proofs. */
    condition when;
    bool absent;

    /* The prover's. */
    bool changed;
    size_t operand; /* the number of its pattern or its substring, if it has one */
};

typedef VEC(const struct family_rule *) placed_vec;

struct variable {
    size_t leader;    /* itself, or the variable that implies it */
    size_t followers; /* of a leader: how many of the next variables it implies */
};

/* What a pattern means without the reading glob-crosses-slash, and with it. */
enum glob_sense { SENSE_PLAIN, SENSE_CROSSING, GLOB_SENSE_COUNT };

/* The same text is the same pattern wherever it stands. */
struct family_pattern {
    placed_vec rules;
    str_vec literal_parts;                      /* that every matching key holds, in either sense */
    struct matcher *matchers[GLOB_SENSE_COUNT]; /* NULL until needed; a regexp's are the same */
};

struct family {
    struct arena *arena;
    struct diags *diags;
    unsigned reading; /* or EVERY_READING; may change between proofs */
    uint64_t question_budget;

    VEC(struct variable) variables;
    VEC(struct family_layer *) layers;
    bool ranked;
    size_t rule_count;
    struct key_node *root;
    struct intern likely_starts; /* of keys that unanchored patterns were written for */
    placed_vec pre_sync;
    struct intern substrings;
    struct rule_table *pattern_numbers; /* the place of each in patterns */
    VEC(struct family_pattern) patterns;
    struct pattern_groups *groups;
    struct intern pattern_pairs; /* that pattern_pair_fact() has looked into */
    VEC(uint8_t) pair_results;   /* for each of those */

    struct budget budget;
    uint64_t allowance; /* what budget.spent may reach, over all questions */
    struct arena automata;
    struct logic *logic;
    struct reference *reference;
};

/* Lives until the arena is released, and borrows every layer and rule that it is given. */
struct family *family_create(struct arena *arena, unsigned reading, uint64_t question_budget,
                             struct diags *diags);

/* Adds a variable, and after it `followers` more that are true whenever it is. Witnesses leave
 * variables false where they can. */
size_t family_add_variable(struct family *family, size_t followers);

struct family_layer *family_add_layer(struct family *family, const struct layer *layer,
                                      enum side side);

/* A comparison looks only at keys that some changed rule can match. A rule may be placed as
 * unchanged if the other side has the same rule in the same layer under the same condition, or a
 * changed rule of the same text. */
struct family_rule *family_place(struct family *family, const struct family_layer *home,
                                 const struct rule *rule, condition when, bool changed);

/* Places a layer with all of its own rules. */
void family_place_layer(struct family *family, const struct layer *layer, enum side side,
                        condition when, bool changed);

/* How many rules have been placed at or under a prefix. */
size_t family_rules_under(struct family *family, struct str prefix);

/* For the other files of this folder. */

static inline bool placed_is_equal(const struct family_rule *placed)
{
    return kinds[placed->rule->kind].match == MATCH_EQUAL;
}

/* Done may be NULL; by serial, it marks rules that no longer count as changed. */
static inline bool placed_is_changed(const struct family_rule *placed, const bool *done)
{
    return placed->changed && !(done && done[placed->serial]);
}

/* Orders placed rules by side, layer, kind and line; family_rank() must have run. */
int placed_compare(const struct family_rule *a, const struct family_rule *b);
void family_rank(struct family *family);

struct matcher *family_matcher(struct family *family, size_t pattern, enum glob_sense sense);

/* Gives the next question its budget. */
void family_begin_question(struct family *family, size_t rules_in_play);

/* Gives back to the question the steps of a search that has finished: one region may need hundreds
 * of searches, each of them easy. */
void family_refund(struct family *family, uint64_t steps);
