/* Keys as Go's regexp reads them: code points, and one BAD_BYTE_SYMBOL for each byte that is part
 * of no valid UTF-8 sequence. Valid sequences never overlap, so both directions see the same
 * symbols. */
#pragma once

#include "handle.h"

struct symbol {
    uint32_t value;
    uint32_t len;
};

/* The symbol that starts at off, which must be below key.len. */
static inline struct symbol symbol_at(struct bytes key, size_t off)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct symbol bad = {BAD_BYTE_SYMBOL, 1};
    uint32_t lead = key.ptr[off];
    if (lead < 0x80)
        return (struct symbol){lead, 1};
    uint32_t len = 2U + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead > 0xF4 || len > key.len - off)
        return bad;
    uint32_t value = lead & 0x7FU >> len;
    for (size_t i = off + 1; i < off + len; i++) {
        if ((key.ptr[i] & 0xC0) != 0x80)
            return bad;
        value = value << 6 | (key.ptr[i] & 0x3FU);
    }
    bool surrogate = value >> 11 == 0xD800 >> 11;
    return value < smallest[len] || value >= BAD_BYTE_SYMBOL || surrogate
               ? bad
               : (struct symbol){value, len};
}

/* The symbol that ends at end, where the last byte is not ASCII. */
static inline struct symbol wide_symbol_before(struct bytes key, size_t end)
{
    for (size_t len = 2; len <= 4 && len <= end; len++) {
        struct symbol symbol = symbol_at(key, end - len);
        if (symbol.len == len)
            return symbol;
    }
    return (struct symbol){BAD_BYTE_SYMBOL, 1};
}

/* Among count >= 1 records sorted by a symbol in their first field, the last that starts at or
 * before value, or else the first. */
static inline const uint8_t *symbol_search(const uint8_t *records, size_t count, size_t size,
                                           uint32_t value)
{
    while (count > 1) {
        size_t half = count / 2;
        if (load32(records + half * size) <= value)
            records += half * size;
        count -= half;
    }
    return records;
}
