/* A sketch is a Bloom filter of a text's trigrams, with ASCII letters in lower case. A text holds
 * another only if its sketch holds the other's, which rules out nearly all rules without a search.
 */
#pragma once

#include "pattern/pattern.h"

enum { SKETCH_WORDS = 4 };

struct sketch {
    uint64_t bits[SKETCH_WORDS];
};

struct sketch sketch_of(struct str text);

static inline bool sketch_holds(const struct sketch *outer, const struct sketch *inner)
{
    for (size_t i = 0; i < SKETCH_WORDS; i++)
        if (inner->bits[i] & ~outer->bits[i])
            return false;
    return true;
}

/* Every key that a pattern matches holds one of these. "(abc|xyz)-[0-9]" has those of "abc-" and
 * "xyz-"; ".*" has one that is empty. */
typedef VEC(struct sketch) pattern_sketches;

pattern_sketches sketches_of_pattern(struct arena *arena, const struct pattern *pattern);

static inline bool sketch_holds_any(const struct sketch *key, const pattern_sketches *sketches)
{
    for (size_t i = 0; i < sketches->count; i++)
        if (sketch_holds(key, &sketches->items[i]))
            return true;
    return false;
}
