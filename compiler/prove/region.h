/* One question: one event on one region of the key space.
 *
 * The trie of literals cuts the keys into regions: at each node, its key alone, and the longer
 * keys that reach no child. Inside a region the same literal rules match every key. What is left
 * open is Boolean: which patterns match, which substrings the value holds, the reading, and the
 * problem's variables. A verdict is then a formula over those unknowns. Formulas treat patterns as
 * independent, so one that is NEVER holds for no key, while one that is not may still have no
 * witness: region_witness() settles that. */
#pragma once

#include "prove/bdd.h"
#include "prove/matcher.h"
#include "prove/problem.h"

/* A rule that can match in the region. */
struct match {
    const struct placed_rule *placed;
    match_state states[GLOB_SENSE_COUNT]; /* of its pattern, after the region's key */
    formula when;                         /* it is present and matches */
};

typedef VEC(struct match) match_vec;

/* A pattern that the rest of the key decides. */
struct open_pattern {
    struct matcher *matcher;
    match_state state;
    pattern_sketches sketches;
    size_t level;
    bool tried_alone, hopeless; /* for key_search.c: no key of the region matches it */
};

struct region {
    struct problem *problem;
    struct bdd *bdd;
    struct arena *scratch; /* lasts for this question */
    enum event_type event;
    struct str key;
    const struct key_node *node; /* of the key; NULL when the region is that key alone */
    match_vec matches;           /* once prepared: by side, layer, kind and line */
    VEC(struct open_pattern) open_patterns;
    struct substrings *substrings;
    bool covers_below; /* ask() sets it if its answer holds whichever patterns match */
    bool loose;        /* the formulas ignore that one substring may hold another */

    /* Set by a caller that leaves some matches out: a key that this refuses is no witness. */
    bool (*holds_key)(struct str key, void *context);
    void *context;
};

/* Sorts the matches and works out their formulas, forgetting those of any other region. */
void region_prepare(struct region *region);

/* Does the pattern of a match fit a key of the region? */
bool region_pattern_fits(const struct region *region, const struct match *match,
                         enum glob_sense sense, struct str key);

/* Puts matches in the order of a prepared region's. */
void matches_sort(match_vec *matches);

/* When does a side replicate, and when does any of its layers conclude at all? */
struct outcome_formulas {
    formula replicates, concludes;
};

struct outcome_formulas region_outcome(struct region *region, enum side side);

/* One way for a side to reach its verdict. */
struct decision {
    const struct placed_rule *rule;      /* NULL: no layer concludes */
    const struct placed_rule *candidate; /* for a filter, a rule that it overrules; may be NULL */
    enum action action;
    formula when;
};

typedef VEC(struct decision) decision_vec;

/* Splits `within` by deciding rule, leaving out rules that decide none of it. */
decision_vec region_decisions(struct region *region, enum side side, formula within);

/* The same among some of the region's matches: a run of whole layers, or a selection in order. */
decision_vec region_decisions_among(struct region *region, match_vec matches, formula within);

/* Where the layer ends whose matches begin at start. */
size_t matches_layer_end(match_vec matches, size_t start);

/* The matches of one side. */
match_vec region_side(const struct region *region, enum side side);
