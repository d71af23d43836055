/* The pairs of neighbouring bytes in a text, hashed into a few words. A text holds another only if
 * its sketch holds the other's, which rules out nearly all candidates without a search. */
#pragma once

#include "base/str.h"

enum { SKETCH_WORDS = 4 };

struct sketch {
    uint64_t bits[SKETCH_WORDS];
};

static inline void sketch_add(struct sketch *sketch, struct str text)
{
    for (size_t i = 1; i < text.len; i++) {
        uint32_t pair = (uint32_t)(uint8_t)text.ptr[i - 1] << 8 | (uint8_t)text.ptr[i];
        uint32_t bit = pair * 0x9e3779b1U >> 24;
        sketch->bits[bit / 64] |= (uint64_t)1 << bit % 64;
    }
}

static inline struct sketch sketch_of(struct str text)
{
    struct sketch sketch = {0};
    sketch_add(&sketch, text);
    return sketch;
}

static inline bool sketch_holds(const struct sketch *outer, const struct sketch *inner)
{
    uint64_t missing = 0;
    for (size_t i = 0; i < SKETCH_WORDS; i++)
        missing |= inner->bits[i] & ~outer->bits[i];
    return !missing;
}
