/* Running an NFA, for a pattern whose DFA would be too large. All its live states advance
 * together, so the time is still linear in the key. */
#include "bits.h"
#include "symbol.h"

#include <string.h>

/* Three sets of states. */
struct simulation {
    const uint8_t *group, *nodes;
    size_t word_count;
    uint64_t *live; /* reached at this position */
    uint64_t *done; /* the live ones whose edges have been followed */
    uint64_t *next; /* reached at the next position */
};

static enum side side_of(uint32_t symbol)
{
    if ((symbol | 0x20) - 'a' < 26 || symbol - '0' < 10 || symbol == '_')
        return SIDE_WORD;
    return symbol == '\n' ? SIDE_NEWLINE : SIDE_OTHER;
}

static bool takes(const uint8_t *group, const uint8_t *node, uint32_t symbol)
{
    size_t count = load32(node + NODE_RANGE_COUNT);
    if (!count)
        return false;
    const uint8_t *range =
        symbol_search(group + load32(node + NODE_OPERAND), count, RANGE_SIZE, symbol);
    return load32(range + RANGE_FIRST) <= symbol && symbol <= load32(range + RANGE_LAST);
}

/* Makes a state live, and winds the scan back if it has passed that state's word. */
static void reach(struct simulation *simulation, size_t state, size_t *word)
{
    bit_set(simulation->live, state);
    if (state / 64 < *word)
        *word = state / 64;
}

/* Follows every edge at one position. True if the match is reached. */
static bool advance(struct simulation *simulation, uint32_t symbol, unsigned sides)
{
    for (size_t word = 0; word < simulation->word_count;) {
        uint64_t waiting = simulation->live[word] & ~simulation->done[word];
        if (!waiting) {
            word++;
            continue;
        }
        size_t state = word * 64 + (size_t)__builtin_ctzll(waiting);
        bit_set(simulation->done, state);
        const uint8_t *node = simulation->nodes + state * NODE_SIZE;
        uint32_t next = load32(node + NODE_NEXT), operand = load32(node + NODE_OPERAND);
        switch (load32(node + NODE_OP)) {
        case NODE_MATCH:
            return true;
        case NODE_SYMBOL:
            if (takes(simulation->group, node, symbol))
                bit_set(simulation->next, next);
            break;
        case NODE_SPLIT:
            reach(simulation, next, &word);
            reach(simulation, operand, &word);
            break;
        default:
            if (operand >> sides & 1)
                reach(simulation, next, &word);
        }
    }
    return false;
}

/* Makes the next position the current one. False if no state is live there. */
static bool shift(struct simulation *simulation)
{
    uint64_t any = 0;
    for (size_t word = 0; word < simulation->word_count; word++) {
        any |= simulation->live[word] = simulation->next[word];
        simulation->done[word] = simulation->next[word] = 0;
    }
    return any;
}

bool sr_nfa_matches(const uint8_t *group, struct bytes key)
{
    size_t states_off = load32(group + GROUP_STATES);
    size_t word_count = bit_word_count((load32(group + GROUP_LEN) - states_off) / NODE_SIZE);
    /* Three bits a state: a few words for a real pattern, and bounded by NODE_MAX_COUNT. */
    uint64_t *words = __builtin_alloca(3 * word_count * sizeof *words);
    memset(words, 0, 3 * word_count * sizeof *words);
    struct simulation simulation = {.group = group,
                                    .nodes = group + states_off,
                                    .word_count = word_count,
                                    .live = words,
                                    .done = words + word_count,
                                    .next = words + 2 * word_count};
    bit_set(simulation.live, load32(group + GROUP_START));

    enum side before = SIDE_EDGE;
    for (size_t off = 0; off < key.len;) {
        struct symbol symbol = symbol_at(key, off);
        enum side after = side_of(symbol.value);
        if (advance(&simulation, symbol.value, SIDE_COUNT * before + after))
            return true;
        if (!shift(&simulation))
            return false;
        before = after;
        off += symbol.len;
    }
    return advance(&simulation, BAD_BYTE_SYMBOL, SIDE_COUNT * before + SIDE_EDGE);
}
