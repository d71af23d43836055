/* XXH64: as fast as memory in portable C, and a library call away for any other reader. */
#include "format.h"

#define PRIME_1 0x9E3779B185EBCA87U
#define PRIME_2 0xC2B2AE3D27D4EB4FU
#define PRIME_3 0x165667B19E3779F9U
#define PRIME_4 0x85EBCA77C2B2AE63U
#define PRIME_5 0x27D4EB2F165667C5U

enum { STRIPE_LEN = 32 };

static inline uint64_t rotate(uint64_t word, unsigned bits)
{
    return word << bits | word >> (64 - bits);
}

static inline uint64_t absorb(uint64_t lane, uint64_t word)
{
    return rotate(lane + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t merge(uint64_t hash, uint64_t lane)
{
    return (hash ^ absorb(0, lane)) * PRIME_1 + PRIME_4;
}

static uint64_t hash_stripes(const uint8_t *at, size_t stripe_count)
{
    uint64_t a = PRIME_1 + PRIME_2, b = PRIME_2, c = 0, d = 0 - PRIME_1;
    for (; stripe_count; stripe_count--, at += STRIPE_LEN) {
        a = absorb(a, load64(at));
        b = absorb(b, load64(at + 8));
        c = absorb(c, load64(at + 16));
        d = absorb(d, load64(at + 24));
    }
    uint64_t hash = rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18);
    return merge(merge(merge(merge(hash, a), b), c), d);
}

uint64_t sr_checksum(const uint8_t *bytes, size_t len)
{
    uint64_t hash = (len >= STRIPE_LEN ? hash_stripes(bytes, len / STRIPE_LEN) : PRIME_5) + len;
    size_t off = len - len % STRIPE_LEN;
    for (; len - off >= 8; off += 8)
        hash = rotate(hash ^ absorb(0, load64(bytes + off)), 27) * PRIME_1 + PRIME_4;
    for (; len - off >= 4; off += 4)
        hash = rotate(hash ^ load32(bytes + off) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; off < len; off++)
        hash = rotate(hash ^ bytes[off] * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
