/* Finding where an unanchored pattern might start, several times faster than its DFA would. */
#include "handle.h"

/* Byte i of alive holds the buckets that allow the last i + 1 bytes as the start of a match. */
static size_t find_scalar(const uint8_t *prefilter, struct bytes key)
{
    uint32_t alive = 0;
    for (size_t off = 0; off < key.len; off++) {
        alive = (alive << 8 | 0xFF) &
                load32(prefilter + PREFILTER_BY_BYTE + (size_t)key.ptr[off] * PREFILTER_WIDTH);
        if (alive >> 8 * (PREFILTER_WIDTH - 1))
            return off - (PREFILTER_WIDTH - 1);
    }
    return SIZE_MAX;
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum { BLOCK_LEN = 32, BLOCK_REACH = BLOCK_LEN + PREFILTER_WIDTH - 1 };

AVX2 static inline __m256i load_table(const uint8_t *at)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)at));
}

/* For each of 32 starts, the buckets that allow its byte at this position. */
AVX2 static inline __m256i allowed_at(const uint8_t *prefilter, const uint8_t *block,
                                      size_t position)
{
    const uint8_t *tables = prefilter + PREFILTER_BY_NIBBLE + 32 * position;
    __m256i bytes = _mm256_loadu_si256((const __m256i *)(block + position));
    __m256i high = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(0x0F));
    /* The first shuffle gives 0 for a byte that is not ASCII, and no bucket allows one. */
    return _mm256_and_si256(_mm256_shuffle_epi8(load_table(tables), bytes),
                            _mm256_shuffle_epi8(load_table(tables + 16), high));
}

/* A bit for each of 32 starts that some bucket allows. */
AVX2 static inline uint32_t block_starts(const uint8_t *prefilter, const uint8_t *block)
{
    __m256i buckets = _mm256_and_si256(
        _mm256_and_si256(allowed_at(prefilter, block, 0), allowed_at(prefilter, block, 1)),
        _mm256_and_si256(allowed_at(prefilter, block, 2), allowed_at(prefilter, block, 3)));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(buckets, _mm256_setzero_si256()));
}

/* Three blocks a round cover most keys without a branch on their length. Blocks that would pass
 * the end of the key are moved back, and overlap the one before. */
AVX2 static size_t find_avx2(const uint8_t *prefilter, struct bytes key)
{
    size_t last = key.len - BLOCK_REACH;
    for (size_t off = 0; off < last + BLOCK_LEN; off += 3 * BLOCK_LEN) {
        size_t offs[3];
        uint32_t starts[3];
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++) {
            offs[i] = off + i * BLOCK_LEN < last ? off + i * BLOCK_LEN : last;
            starts[i] = block_starts(prefilter, key.ptr + offs[i]);
        }
        if (starts[0] | starts[1] | starts[2]) {
            size_t i = starts[0] ? 0 : starts[1] ? 1 : 2;
            return offs[i] + (size_t)__builtin_ctz(starts[i]);
        }
    }
    return SIZE_MAX;
}

bool sr_has_vectors(void)
{
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2");
}

size_t sr_prefilter_find(const uint8_t *prefilter, struct bytes key, bool use_vectors)
{
    return use_vectors && key.len >= BLOCK_REACH ? find_avx2(prefilter, key)
                                                 : find_scalar(prefilter, key);
}

#else

bool sr_has_vectors(void)
{
    return false;
}

size_t sr_prefilter_find(const uint8_t *prefilter, struct bytes key, bool use_vectors)
{
    (void)use_vectors;
    return find_scalar(prefilter, key);
}

#endif
