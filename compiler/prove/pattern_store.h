/* What has been worked out about patterns, whatever rules they stand among. Each problem has a
 * store. Small problems about the same patterns spend most of their time on filling it, so they
 * may share one, if they take turns. */
#pragma once

#include "prove/matcher.h"
#include "rules/rule_table.h"

/* What a pattern means without the reading glob-crosses-slash, and with it. */
enum glob_sense { SENSE_IN_SEGMENT, SENSE_CROSSING, GLOB_SENSE_COUNT };

struct pattern_matchers {
    struct matcher *by_sense[GLOB_SENSE_COUNT]; /* a regexp's are the same */
};

enum search_result { NOT_THERE, FOUND, GAVE_UP };

struct lone_answer {
    enum search_result result;
    struct str ending;
};

struct pattern_store {
    struct arena *arena;
    struct arena automata;
    bool is_shared;
    struct rule_table *numbers; /* the place of each pattern in matchers */
    VEC(struct pattern_matchers) matchers;
    struct intern pattern_pairs; /* that pattern_pair_fact() has looked into */
    VEC(uint8_t) pair_results;   /* for each of those */
    struct intern lone_searches; /* that key_search.c has run, each with one pattern or none */
    VEC(struct lone_answer) lone_answers;
};

/* It lives until the arena is released. Only a shared one can outlive the rules that it is given.
 */
struct pattern_store *pattern_store_create(struct arena *arena, bool is_shared);

/* From now on they charge their new states to this budget. */
struct pattern_matchers pattern_store_matchers(struct pattern_store *store, const struct rule *rule,
                                               struct budget *budget);
