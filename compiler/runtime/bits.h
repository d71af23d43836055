/* Sets of small numbers, in 64-bit words. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bit_word_count(size_t bit_count)
{
    return (bit_count + 63) / 64;
}

static inline void bit_set(uint64_t *bits, size_t index)
{
    bits[index / 64] |= (uint64_t)1 << index % 64;
}

static inline bool bit_test(const uint64_t *bits, size_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}
