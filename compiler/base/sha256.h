/* SHA-256. Nettle's own interface differs between its versions 3 and 4. */
#pragma once

#include "base/str.h"

enum { SHA256_LEN = 32 };

struct sha256;

struct sha256 *sha256_create(struct arena *arena);
void sha256_add(struct sha256 *hash, struct str bytes);

/* Each gives the digest of all that was added, and starts afresh. The text is in lower-case hex. */
void sha256_finish(uint8_t digest[SHA256_LEN], struct sha256 *hash);
struct str sha256_finish_text(struct arena *arena, struct sha256 *hash);
