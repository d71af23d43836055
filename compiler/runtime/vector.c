/* Both loops take three blocks a round, which covers most keys with no branch on their length. A
 * block that would pass the end is moved back to overlap the one before it. */
#include "vector.h"

#ifdef VECTORS_COMPILED
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

bool sr_vectors_available(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2");
}

struct blocks {
    size_t first, second, third;
};

static inline struct blocks blocks_from(size_t off, size_t last)
{
    size_t second = off + VECTOR_LEN, third = second + VECTOR_LEN;
    return (struct blocks){.first = off < last ? off : last,
                           .second = second < last ? second : last,
                           .third = third < last ? third : last};
}

/* The offset of the first hit, given a bit for each byte of each block; without one, the end of
 * the blocks. Whether there is a hit is a toss-up, so this does not branch. */
static inline size_t first_hit(struct blocks blocks, uint64_t first, uint64_t second,
                               uint64_t third)
{
    uint64_t early = first | second << (blocks.second - blocks.first);
    uint64_t late = third | (uint64_t)1 << VECTOR_LEN, is_late = 0 - (uint64_t)!early;
    return blocks.first + ((blocks.third - blocks.first) & is_late) +
           (size_t)__builtin_ctzll(early | (late & is_late));
}

AVX2 static inline __m256i load_block(const uint8_t *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

AVX2 static inline uint32_t differences(__m256i a, __m256i b)
{
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b));
}

AVX2 static inline uint32_t differences_at(const uint8_t *a, const uint8_t *b, size_t off)
{
    return differences(load_block(a + off), load_block(b + off));
}

AVX2 size_t sr_vector_common_len(const uint8_t *a, const uint8_t *b, size_t len)
{
    for (size_t off = 0;; off += 3 * VECTOR_LEN) {
        struct blocks at = blocks_from(off, len - VECTOR_LEN);
        size_t hit = first_hit(at, differences_at(a, b, at.first), differences_at(a, b, at.second),
                               differences_at(a, b, at.third));
        if (len - off <= 3 * VECTOR_LEN || hit < at.third + VECTOR_LEN)
            return hit;
    }
}

AVX2 static inline __m256i look_up(const uint8_t *table, __m256i nibbles)
{
    __m256i twice = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    return _mm256_shuffle_epi8(twice, nibbles);
}

/* For each start in a block, the buckets that allow its byte at this position. */
AVX2 static inline __m256i allowed_at(const uint8_t *prefilter, const uint8_t *block,
                                      size_t position)
{
    const uint8_t *tables = prefilter + PREFILTER_BY_NIBBLE + 32 * position;
    __m256i bytes = load_block(block + position);
    __m256i high = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(0x0F));
    /* The first look-up gives 0 for a byte that is not ASCII, and no bucket allows one. */
    return _mm256_and_si256(look_up(tables, bytes), look_up(tables + 16, high));
}

AVX2 static inline uint32_t allowed_starts(const uint8_t *prefilter, const uint8_t *block)
{
    __m256i buckets = _mm256_and_si256(
        _mm256_and_si256(allowed_at(prefilter, block, 0), allowed_at(prefilter, block, 1)),
        _mm256_and_si256(allowed_at(prefilter, block, 2), allowed_at(prefilter, block, 3)));
    return differences(buckets, _mm256_setzero_si256());
}

AVX2 size_t sr_vector_prefilter(const uint8_t *prefilter, struct bytes key)
{
    size_t start_count = key.len - (PREFILTER_WIDTH - 1);
    for (size_t off = 0; off < start_count; off += 3 * VECTOR_LEN) {
        struct blocks at = blocks_from(off, start_count - VECTOR_LEN);
        size_t hit = first_hit(at, allowed_starts(prefilter, key.ptr + at.first),
                               allowed_starts(prefilter, key.ptr + at.second),
                               allowed_starts(prefilter, key.ptr + at.third));
        if (hit < at.third + VECTOR_LEN)
            return hit;
    }
    return SIZE_MAX;
}

#else

bool sr_vectors_available(void)
{
    return false;
}

#endif
