/* UTF-8, read as Go reads it: each byte that starts no valid sequence stands alone. */
#pragma once

#include "base/buf.h"

#define UTF8_MAX 0x10FFFFU
#define UTF8_REPLACEMENT 0xFFFDU
/* What utf8_next() gives for a bad byte. It is no code point, so it differs from a real U+FFFD. */
#define UTF8_BAD_BYTE 0x110000U

/* Removes the first character from *rest, which must not be empty, and returns it. */
uint32_t utf8_next(struct str *rest);

/* The length of the longest valid prefix. */
size_t utf8_valid_len(struct str s);

static inline bool utf8_valid(struct str s)
{
    return utf8_valid_len(s) == s.len;
}

/* Appends a code point; UTF8_BAD_BYTE becomes 0xFF, which is bad in any company. */
void utf8_add(struct buf *buf, uint32_t symbol);

/* The length of the longest common prefix of two valid strings that ends between characters. */
size_t utf8_common_len(struct str a, struct str b);
