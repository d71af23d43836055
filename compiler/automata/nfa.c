/* Moving sets of states through an automaton. */
#include "automata/nfa.h"

#include "automata/nfa_scratch.h"
#include "pattern/symbol_set.h"

/* Each array has room for every state. */
struct nfa_scratch {
    uint64_t walk;     /* counts the walks, so that seen_in never needs clearing */
    uint64_t *seen_in; /* by state */
    uint32_t *stack, *resolved, *closed;
    size_t stack_count;
};

struct nfa_scratch *nfa_scratch_create(struct arena *arena, size_t state_count)
{
    struct nfa_scratch *scratch = ARENA_NEW(arena, struct nfa_scratch);
    scratch->seen_in = ARENA_ARRAY(arena, uint64_t, state_count);
    scratch->stack = ARENA_ARRAY(arena, uint32_t, state_count);
    scratch->resolved = ARENA_ARRAY(arena, uint32_t, state_count);
    scratch->closed = ARENA_ARRAY(arena, uint32_t, state_count);
    return scratch;
}

static void visit(struct nfa_scratch *scratch, uint32_t state)
{
    if (scratch->seen_in[state] != scratch->walk) {
        scratch->seen_in[state] = scratch->walk;
        scratch->stack[scratch->stack_count++] = state;
    }
}

static void begin_walk(struct nfa_scratch *scratch, const uint32_t *states, size_t count)
{
    scratch->walk++;
    for (size_t i = 0; i < count; i++)
        visit(scratch, states[i]);
}

/* The walk's next state that is not a split; false when there is none. */
static bool walk_next(uint32_t *number, struct nfa *nfa)
{
    struct nfa_scratch *scratch = nfa->scratch;
    while (scratch->stack_count) {
        *number = scratch->stack[--scratch->stack_count];
        const struct nfa_state *state = &nfa->states.items[*number];
        if (state->op != NFA_SPLIT)
            return true;
        visit(scratch, state->next);
        visit(scratch, state->other);
    }
    return false;
}

bool nfa_assertion_holds(enum pattern_assertion assertion, enum nfa_context before,
                         enum nfa_context after)
{
    switch (assertion) {
    case ASSERT_BEGIN_TEXT:
        return before == CONTEXT_EDGE;
    case ASSERT_END_TEXT:
        return after == CONTEXT_EDGE;
    case ASSERT_BEGIN_LINE:
        return before == CONTEXT_EDGE || before == CONTEXT_NEWLINE;
    case ASSERT_END_LINE:
        return after == CONTEXT_EDGE || after == CONTEXT_NEWLINE;
    case ASSERT_WORD_BOUNDARY:
        return (before == CONTEXT_WORD) != (after == CONTEXT_WORD);
    default:
        return (before == CONTEXT_WORD) == (after == CONTEXT_WORD);
    }
}

struct nfa_set nfa_resolve(struct nfa *nfa, struct nfa_set set, enum nfa_context before,
                           enum nfa_context after)
{
    struct nfa_scratch *scratch = nfa->scratch;
    size_t count = 0;
    begin_walk(scratch, set.states, set.count);
    for (uint32_t number; walk_next(&number, nfa);) {
        const struct nfa_state *state = &nfa->states.items[number];
        if (state->op != NFA_ASSERT)
            scratch->resolved[count++] = number;
        else if (nfa_assertion_holds(state->assertion, before, after))
            visit(scratch, state->next);
    }
    return (struct nfa_set){scratch->resolved, count};
}

static int compare_states(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

struct nfa_set nfa_close(struct nfa *nfa, const uint32_t *states, size_t count)
{
    uint32_t *closed = nfa->scratch->closed;
    size_t closed_count = 0;
    begin_walk(nfa->scratch, states, count);
    for (uint32_t number; walk_next(&number, nfa);)
        closed[closed_count++] = number;
    sort_items(closed, closed_count, sizeof *closed, compare_states);

    uint32_t last_match = nfa->pattern_count - 1;
    if (closed_count > last_match && closed[last_match] == last_match)
        closed_count = nfa->pattern_count;
    return (struct nfa_set){closed, closed_count};
}

struct nfa_set nfa_start(struct nfa *nfa)
{
    return nfa_close(nfa, &nfa->start, 1);
}

enum nfa_context nfa_context_of(const struct nfa *nfa, uint32_t symbol)
{
    if (nfa->sees_lines && symbol == '\n')
        return CONTEXT_NEWLINE;
    bool word = (symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z') ||
                (symbol >= '0' && symbol <= '9') || symbol == '_';
    return nfa->sees_words && word ? CONTEXT_WORD : CONTEXT_OTHER;
}

struct nfa_set nfa_step(struct nfa *nfa, struct nfa_set set, enum nfa_context before,
                        uint32_t symbol)
{
    size_t ready_count = nfa_resolve(nfa, set, before, nfa_context_of(nfa, symbol)).count;
    uint32_t *states = nfa->scratch->resolved;
    size_t count = 0;
    for (size_t i = 0; i < ready_count; i++) {
        const struct nfa_state *state = &nfa->states.items[states[i]];
        if (state->op == NFA_MATCH)
            states[count++] = states[i];
        else if (symbol_ranges_hold(state->ranges, state->range_count, symbol))
            states[count++] = state->next;
    }
    return nfa_close(nfa, states, count);
}

struct nfa_set nfa_start_after(enum nfa_context *before, struct nfa *nfa, struct str start)
{
    struct nfa_set set = nfa_start(nfa);
    for (*before = CONTEXT_EDGE; start.len;) {
        uint32_t symbol = utf8_next(&start);
        set = nfa_step(nfa, set, *before, symbol);
        *before = nfa_context_of(nfa, symbol);
    }
    return set;
}

bool nfa_matches_at_end(struct nfa *nfa, struct nfa_set set, enum nfa_context before)
{
    struct nfa_set ready = nfa_resolve(nfa, set, before, CONTEXT_EDGE);
    for (size_t i = 0; i < ready.count; i++)
        if (ready.states[i] < nfa->pattern_count)
            return true;
    return false;
}
