/* Running a mark's automata over a key. Most states of a DFA are tables, which cost two loads a
 * byte. The rest are shortcuts, which report a match or take many bytes at once; they have the
 * lowest numbers, so the inner loop finds them with one comparison. */
#include "symbol.h"
#include "vector.h"

#include <string.h>

/* The part of the key that has not been read. */
struct cursor {
    const uint8_t *start, *end;
};

struct wide_step {
    uint32_t column, len;
};

static __attribute__((noinline, cold)) struct wide_step read_wide(const uint8_t *group,
                                                                  struct cursor rest, bool backward)
{
    struct bytes bytes = {rest.start, (size_t)(rest.end - rest.start)};
    struct symbol symbol = backward ? wide_symbol_before(bytes, bytes.len) : symbol_at(bytes, 0);
    const uint8_t *span =
        symbol_search(group + DFA_SPANS, load32(group + DFA_SPAN_COUNT), SPAN_SIZE, symbol.value);
    return (struct wide_step){load32(span + SPAN_CLASS), symbol.len};
}

/* Removes one symbol from the cursor, and gives its class. */
static ALWAYS_INLINE size_t take_symbol(const uint8_t *group, struct cursor *rest, bool backward)
{
    size_t byte = backward ? rest->end[-1] : rest->start[0], len = 1, column;
    if (byte < 0x80) {
        column = (group + DFA_ASCII_CLASSES)[byte];
    } else {
        struct wide_step step = read_wide(group, *rest, backward);
        column = step.column;
        len = step.len;
    }
    if (backward)
        rest->end -= len;
    else
        rest->start += len;
    return column;
}

/* Returns the first state that is a shortcut, or else the table at which the key ends. */
static ALWAYS_INLINE size_t follow_tables(const uint8_t *group, size_t state, struct cursor *rest,
                                          bool backward)
{
    const uint8_t *columns = group + load32(group + GROUP_STATES) + TABLE_NEXT;
    size_t first_table = load32(group + DFA_FIRST_TABLE);
    while (state >= first_table && rest->start != rest->end) {
        const uint8_t *column = columns + 2 * take_symbol(group, rest, backward);
        /* Keeps the compiler from merging the two sums, which would leave more than one load
         * between a state and the next. */
        __asm__("" : "+r"(column));
        state = load16(column + state * STATE_UNIT);
    }
    return state;
}

static inline uint32_t earlier(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* The earliest of best and the rules that match; or any one of them that is below enough. */
static ALWAYS_INLINE uint32_t run_dfa(const uint8_t *group, struct cursor rest, uint32_t best,
                                      uint32_t enough, bool backward)
{
    for (size_t state = load32(group + GROUP_START);;) {
        state = follow_tables(group, state, &rest, backward);
        if (state == STATE_DEAD)
            return best;
        const uint8_t *at = group + load32(group + GROUP_STATES) + state * STATE_UNIT;
        if (state >= load32(group + DFA_FIRST_TABLE))
            return earlier(best, load32(at + TABLE_END_RULE));

        uint32_t operand = load32(at + SHORTCUT_OPERAND);
        size_t left = (size_t)(rest.end - rest.start);
        if (at[SHORTCUT_OP] == SHORTCUT_SKIP) {
            const uint8_t *found = memchr(rest.start, at[SHORTCUT_BYTE], left);
            if (!found)
                return earlier(best, operand);
            rest.start = found + 1;
        } else if (at[SHORTCUT_OP] == SHORTCUT_LITERAL) {
            if (operand > left || memcmp(rest.start, at + SHORTCUT_BYTES, operand) != 0)
                return best;
            rest.start += operand;
        } else {
            best = earlier(best, operand);
            if (best < enough)
                return best;
        }
        state = load16(at + SHORTCUT_NEXT);
    }
}

/* An offset before which no match starts; SIZE_MAX if none does. */
static inline size_t prefilter_find(const sr_snapshot *snapshot, const uint8_t *prefilter,
                                    struct bytes key)
{
#ifdef VECTORS_COMPILED
    if (snapshot->use_vectors && key.len >= VECTOR_LEN + PREFILTER_WIDTH - 1)
        return sr_vector_prefilter(prefilter, key);
#else
    (void)snapshot;
#endif
    /* Byte i of alive holds the buckets that allow the last i + 1 bytes as a match's first. */
    uint32_t alive = 0;
    for (size_t off = 0; off < key.len; off++) {
        alive = (alive << 8 | 0xFF) &
                load32(prefilter + PREFILTER_BY_BYTE + (size_t)key.ptr[off] * PREFILTER_WIDTH);
        if (alive >> 8 * (PREFILTER_WIDTH - 1))
            return off - (PREFILTER_WIDTH - 1);
    }
    return SIZE_MAX;
}

static inline uint32_t run_group(const sr_snapshot *snapshot, const uint8_t *group,
                                 struct bytes key, uint32_t best, uint32_t enough)
{
    const uint8_t *end = key.ptr + key.len;
    if (load32(group + GROUP_TYPE) == GROUP_FORWARD_DFA) {
        size_t prefilter = load32(group + DFA_PREFILTER);
        size_t off = prefilter ? prefilter_find(snapshot, group + prefilter, key)
                               : load32(group + DFA_KEY_OFF);
        if (off > key.len)
            return best;
        return run_dfa(group, (struct cursor){key.ptr + off, end}, best, enough, false);
    }
    if (load32(group + GROUP_TYPE) == GROUP_BACKWARD_DFA)
        return run_dfa(group, (struct cursor){key.ptr, end}, best, enough, true);
    return sr_nfa_matches(group, key) ? load32(group + GROUP_FIRST_RULE) : best;
}

uint32_t sr_patterns_outcome(const sr_snapshot *snapshot, uint32_t groups, struct bytes key,
                             uint32_t outcome, bool any_will_do)
{
    uint32_t best = outcome_rule(outcome), enough = any_will_do ? best : 0;
    while (groups && best >= enough) {
        const uint8_t *group = snapshot->file + groups;
        groups = load32(group + GROUP_NEXT);
        if (load32(group + GROUP_FIRST_RULE) < best)
            best = run_group(snapshot, group, key, best, enough);
    }
    return best < outcome_rule(outcome) ? outcome_make(best, true) : outcome;
}
