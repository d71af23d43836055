#include "base/utf8.h"

/* Returns the length of the valid multi-byte sequence that starts s, or 0. */
static size_t decode_sequence(uint32_t *out, struct str s)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)s.ptr;
    size_t len = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || len > s.len)
        return 0;
    uint32_t symbol = bytes[0] & (0x7FU >> len);
    for (size_t i = 1; i < len; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        symbol = symbol << 6 | (bytes[i] & 0x3FU);
    }
    if (symbol < smallest[len] || symbol > UTF8_MAX || (symbol >= 0xD800 && symbol <= 0xDFFF))
        return 0;
    *out = symbol;
    return len;
}

uint32_t utf8_next(struct str *rest)
{
    uint32_t symbol = (unsigned char)rest->ptr[0];
    size_t len = symbol < 0x80 ? 1 : decode_sequence(&symbol, *rest);
    *rest = str_from(*rest, len ? len : 1);
    return len ? symbol : UTF8_BAD_BYTE;
}

size_t utf8_valid_len(struct str s)
{
    for (struct str rest = s; rest.len;) {
        uint64_t word;
        if (rest.len >= 8 && (memcpy(&word, rest.ptr, 8), !(word & 0x8080808080808080U)))
            rest = str_from(rest, 8);
        else if (utf8_next(&rest) == UTF8_BAD_BYTE)
            return s.len - rest.len - 1;
    }
    return s.len;
}

void utf8_add(struct buf *buf, uint32_t symbol)
{
    if (symbol < 0x80 || symbol > UTF8_MAX) {
        buf_putc(buf, (char)(symbol < 0x80 ? symbol : 0xFF));
        return;
    }
    size_t len = symbol < 0x800 ? 2 : symbol < 0x10000 ? 3 : 4;
    char *bytes = buf_extend(buf, len);
    for (size_t i = len - 1; i > 0; i--, symbol >>= 6)
        bytes[i] = (char)(0x80 | (symbol & 0x3F));
    bytes[0] = (char)((0xFF00U >> len | symbol) & 0xFF);
}

size_t utf8_common_len(struct str a, struct str b)
{
    size_t len = str_common_len(a, b);
    while (len > 0 && len < a.len && (a.ptr[len] & 0xC0) == 0x80)
        len--;
    return len;
}
