#include "base/sha256.h"

#include "base/buf.h"

#include <nettle/sha2.h>
#include <nettle/version.h>

struct sha256 {
    struct sha256_ctx context;
};

struct sha256 *sha256_create(struct arena *arena)
{
    struct sha256 *hash = ARENA_NEW(arena, struct sha256);
    sha256_init(&hash->context);
    return hash;
}

void sha256_add(struct sha256 *hash, struct str bytes)
{
    if (bytes.len)
        sha256_update(&hash->context, bytes.len, (const uint8_t *)bytes.ptr);
}

void sha256_finish(uint8_t digest[SHA256_LEN], struct sha256 *hash)
{
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&hash->context, digest);
#else
    sha256_digest(&hash->context, SHA256_LEN, digest);
#endif
}

struct str sha256_finish_text(struct arena *arena, struct sha256 *hash)
{
    uint8_t digest[SHA256_LEN];
    sha256_finish(digest, hash);
    struct buf text = {arena};
    for (size_t i = 0; i < 2 * sizeof digest; i++)
        buf_putc(&text, "0123456789abcdef"[i % 2 ? digest[i / 2] & 0xF : digest[i / 2] >> 4]);
    return buf_str(&text);
}
