#include "automata/prefilter.h"

#include "automata/nfa.h"

/* Of the 128^4 strings. Four digits pass, and so do three letters after a dash. */
#define MAX_ALLOWED_STRINGS 20000

/* Notes the characters that the set takes. Returns their number, or 0 if one is not ASCII or a
 * state is not an NFA_SYMBOL. */
static size_t allow_taken(bool allows[128], const struct nfa *nfa, struct nfa_set set)
{
    size_t count = 0;
    for (size_t i = 0; i < set.count; i++) {
        const struct nfa_state *state = &nfa->states.items[set.states[i]];
        if (state->op != NFA_SYMBOL)
            return 0;
        for (size_t j = 0; j < state->range_count; j++) {
            if (state->ranges[j].last >= 128)
                return 0;
            for (uint32_t symbol = state->ranges[j].first; symbol <= state->ranges[j].last;
                 symbol++) {
                count += !allows[symbol];
                allows[symbol] = true;
            }
        }
    }
    return count;
}

bool prefilter_find(struct prefilter *prefilter, const struct pattern *pattern)
{
    *prefilter = (struct prefilter){0};
    struct arena arena = {0};
    struct nfa *nfa = nfa_build(&arena, pattern);
    uint32_t *states = ARENA_ARRAY(&arena, uint32_t, nfa->states.count);
    states[0] = nfa_pattern_start(nfa);
    size_t state_count = 1, string_count = 1;
    for (size_t position = 0; position < PREFILTER_LEN && string_count; position++) {
        struct nfa_set set = nfa_close(nfa, states, state_count);
        string_count *= allow_taken(prefilter->allows[position], nfa, set);
        for (state_count = 0; state_count < set.count; state_count++)
            states[state_count] = nfa->states.items[set.states[state_count]].next;
    }
    arena_release(&arena);
    return string_count && string_count <= MAX_ALLOWED_STRINGS;
}

const struct pattern *prefilter_trim(struct arena *arena, const struct pattern *pattern)
{
    if (pattern->op != PATTERN_CONCAT)
        return pattern;
    struct pattern *trimmed = arena_copy(arena, pattern, 1, sizeof *pattern);
    while (trimmed->child_count && trimmed->children[0]->op == PATTERN_REPEAT &&
           trimmed->children[0]->min == 0) {
        trimmed->children++;
        trimmed->child_count--;
    }
    return trimmed;
}
