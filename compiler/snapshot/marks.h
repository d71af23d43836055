/* Layers flattened into marks: the distinct strings that rules hold keys to, each knowing its
 * nearest shorter one. This is where precedence between layers is worked out. */
#pragma once

#include "rules/layer.h"

/* A rule's number is its place in the order of layers, then kinds, then lines. Of the rules that
 * match an event and can conclude a layer, the one with the lowest number therefore wins. */
struct numbered_rule {
    const struct rule *rule;
    uint32_t layer;
    uint32_t delete_filters, delete_filters_end; /* the numbers of its layer's */
};

/* A rule at a mark. A pattern may be at several, one for each of its literal starts. */
struct placement {
    struct str key;
    uint32_t number;
    enum rule_kind kind;
};

enum extent { EXTENT_LONGER, EXTENT_EXACT, EXTENT_COUNT };

struct mark {
    struct str key;
    struct mark *parent;           /* NULL for the empty string */
    const struct placement *rules; /* those at this very string, by number */
    size_t rule_count;
    const struct placement *prefix_winners[EVENT_COUNT]; /* here or above; may be NULL */
    uint32_t outcomes[EVENT_COUNT][EXTENT_COUNT];        /* of equal and prefix rules */
    size_t off, groups, kvs;                             /* left for the writer */
};

struct marks {
    struct numbered_rule *rules; /* by number */
    size_t rule_count;
    struct mark *items; /* sorted by key, from the empty string */
    size_t count;
};

struct marks marks_build(struct arena *arena, const struct ruleset *set, unsigned reading);

/* Does a match end the search through the layers, even if the layer has no other? */
static inline bool kind_concludes(enum rule_kind kind, unsigned reading)
{
    return kinds[kind].role != ROLE_FILTER || reading & READING_FILTER_CONCLUDES;
}
