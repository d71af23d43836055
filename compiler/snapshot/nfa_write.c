/* An NFA as it is, for a pattern whose DFA is over budget. */
#include "base/intern.h"
#include "snapshot/automaton.h"
#include "snapshot/image.h"

_Static_assert(BAD_BYTE_SYMBOL == UTF8_BAD_BYTE, "ranges are copied as they are");

static size_t side_pairs(enum pattern_assertion assertion)
{
    static const enum nfa_context contexts[SIDE_COUNT] = {
        [SIDE_OTHER] = CONTEXT_OTHER,
        [SIDE_WORD] = CONTEXT_WORD,
        [SIDE_NEWLINE] = CONTEXT_NEWLINE,
        [SIDE_EDGE] = CONTEXT_EDGE,
    };
    size_t pairs = 0;
    for (size_t before = 0; before < SIDE_COUNT; before++)
        for (size_t after = 0; after < SIDE_COUNT; after++)
            if (nfa_assertion_holds(assertion, contexts[before], contexts[after]))
                pairs |= (size_t)1 << (SIDE_COUNT * before + after);
    return pairs;
}

/* Writes each distinct list of ranges once. Returns, by state, where its list lies in the group. */
static const size_t *write_ranges(struct buf *image, size_t group, struct arena *scratch,
                                  const struct nfa *nfa)
{
    size_t *off_by_state = ARENA_ARRAY(scratch, size_t, nfa->states.count);
    size_t *off_by_list = ARENA_ARRAY(scratch, size_t, nfa->states.count);
    struct intern lists = {scratch};
    for (size_t i = 0; i < nfa->states.count; i++) {
        const struct nfa_state *state = &nfa->states.items[i];
        bool added;
        size_t list = intern_add(&lists, INTERN_KEY(state->ranges, state->range_count), &added);
        if (added)
            off_by_list[list] = image->len - group;
        for (size_t j = 0; added && j < state->range_count; j++) {
            size_t off = image_add(image, RANGE_SIZE);
            image_set32(image, off + RANGE_FIRST, state->ranges[j].first);
            image_set32(image, off + RANGE_LAST, state->ranges[j].last);
        }
        off_by_state[i] = off_by_list[list];
    }
    return off_by_state;
}

static void write_node(struct buf *image, enum node_op op, size_t next, size_t operand,
                       size_t range_count)
{
    size_t off = image_add(image, NODE_SIZE);
    image_set32(image, off + NODE_OP, op);
    image_set32(image, off + NODE_NEXT, next);
    image_set32(image, off + NODE_OPERAND, operand);
    image_set32(image, off + NODE_RANGE_COUNT, range_count);
}

void nfa_write(struct buf *image, struct arena *scratch, const struct nfa *nfa)
{
    size_t group = image_add(image, GROUP_SIZE);
    const size_t *ranges_off = write_ranges(image, group, scratch, nfa);
    image_set32(image, group + GROUP_START, nfa->start);
    image_set32(image, group + GROUP_STATES, image->len - group);
    for (size_t i = 0; i < nfa->states.count; i++) {
        const struct nfa_state *state = &nfa->states.items[i];
        if (state->op == NFA_SYMBOL)
            write_node(image, NODE_SYMBOL, state->next, ranges_off[i], state->range_count);
        else if (state->op == NFA_SPLIT)
            write_node(image, NODE_SPLIT, state->next, state->other, 0);
        else if (state->op == NFA_ASSERT)
            write_node(image, NODE_ASSERT, state->next, side_pairs(state->assertion), 0);
        else
            write_node(image, NODE_MATCH, 0, 0, 0);
    }
}
