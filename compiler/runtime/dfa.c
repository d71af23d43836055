/* Running a DFA. Most states are tables, which cost two loads a byte. The rest are shortcuts, which
 * report a match or take many bytes at once; they have the lowest numbers, so the inner loop finds
 * them with one comparison. */
#include "symbol.h"

#include <string.h>

static size_t wide_class(const uint8_t *group, uint32_t symbol)
{
    size_t count = load32(group + DFA_SPAN_COUNT);
    return load32(symbol_search(group + DFA_SPANS, count, SPAN_SIZE, symbol) + SPAN_CLASS);
}

/* These two remove one symbol from what is left of the key, and give its class. */

static inline size_t take_first(const uint8_t *group, struct bytes *rest)
{
    if (__builtin_expect(rest->ptr[0] < 0x80, 1)) {
        rest->len--;
        return group[DFA_ASCII_CLASSES + *rest->ptr++];
    }
    struct symbol symbol = symbol_at(*rest, 0);
    rest->ptr += symbol.len;
    rest->len -= symbol.len;
    return wide_class(group, symbol.value);
}

static inline size_t take_last(const uint8_t *group, struct bytes *rest)
{
    if (__builtin_expect(rest->ptr[rest->len - 1] < 0x80, 1))
        return group[DFA_ASCII_CLASSES + rest->ptr[--rest->len]];
    struct symbol symbol = wide_symbol_before(*rest, rest->len);
    rest->len -= symbol.len;
    return wide_class(group, symbol.value);
}

static inline uint32_t earlier(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline __attribute__((always_inline)) uint32_t run(const uint8_t *group, struct bytes rest,
                                                          uint32_t enough, bool backward)
{
    const uint8_t *states = group + load32(group + GROUP_STATES);
    size_t first_table = load32(group + DFA_FIRST_TABLE), state = load32(group + GROUP_START);
    uint32_t best = NO_RULE;
    for (;;) {
        while (state >= first_table) {
            if (!rest.len)
                return earlier(best, load32(states + state * STATE_UNIT + TABLE_END_RULE));
            size_t column = backward ? take_last(group, &rest) : take_first(group, &rest);
            state = load16(states + TABLE_NEXT + 2 * column + state * STATE_UNIT);
        }
        if (state == STATE_DEAD)
            return best;

        const uint8_t *shortcut = states + state * STATE_UNIT;
        uint32_t operand = load32(shortcut + SHORTCUT_OPERAND);
        size_t taken = 0;
        if (shortcut[SHORTCUT_OP] == SHORTCUT_SKIP) {
            const uint8_t *found = memchr(rest.ptr, shortcut[SHORTCUT_BYTE], rest.len);
            if (!found)
                return earlier(best, operand);
            taken = (size_t)(found - rest.ptr) + 1;
        } else if (shortcut[SHORTCUT_OP] == SHORTCUT_LITERAL) {
            if (operand > rest.len || memcmp(rest.ptr, shortcut + SHORTCUT_BYTES, operand) != 0)
                return best;
            taken = operand;
        } else {
            best = earlier(best, operand);
            if (best < enough)
                return best;
        }
        rest = (struct bytes){rest.ptr + taken, rest.len - taken};
        state = load16(shortcut + SHORTCUT_NEXT);
    }
}

uint32_t sr_dfa_match(const uint8_t *group, struct bytes key, uint32_t enough, bool use_vectors)
{
    if (load32(group + GROUP_TYPE) == GROUP_BACKWARD_DFA)
        return run(group, key, enough, true);
    size_t off = load32(group + DFA_KEY_OFF), prefilter = load32(group + DFA_PREFILTER);
    if (prefilter)
        off = sr_prefilter_find(group + prefilter, key, use_vectors);
    if (off > key.len)
        return NO_RULE;
    return run(group, (struct bytes){key.ptr + off, key.len - off}, enough, false);
}
