/* The literal start is extended through the NFA for as long as it only chooses between literals. */
#include "automata/starts.h"

#include "automata/nfa.h"

/* Each start gets its own copy of the rest of the pattern. */
#define MAX_STARTS 8

struct search {
    struct arena *arena, *scratch;
    struct nfa *nfa;
    struct buf text;
    size_t spare_count; /* starts that branches may still add */
    str_vec starts;
};

/* Lists the characters that can come next, and returns their number: 0 unless the set consists of
 * literals alone, and they are few enough. */
static size_t list_choices(uint32_t choices[MAX_STARTS], const struct search *search,
                           struct nfa_set set)
{
    size_t count = 0;
    for (size_t i = 0; i < set.count; i++) {
        const struct nfa_state *state = &search->nfa->states.items[set.states[i]];
        if (state->op != NFA_SYMBOL || state->range_count != 1)
            return 0;
        uint32_t symbol = state->ranges->first;
        if (symbol != state->ranges->last || symbol >= 0xD800)
            return 0;
        size_t known = 0;
        while (known < count && choices[known] != symbol)
            known++;
        if (known < count)
            continue;
        if (count > search->spare_count)
            return 0;
        choices[count++] = symbol;
    }
    return count;
}

/* A set of literals has no assertion waiting, so the context does not matter. */
static struct nfa_set take(struct search *search, struct nfa_set set, uint32_t symbol)
{
    utf8_add(&search->text, symbol);
    return nfa_step(search->nfa, set, CONTEXT_OTHER, symbol);
}

static void extend(struct search *search, struct nfa_set set)
{
    uint32_t choices[MAX_STARTS];
    size_t count;
    while ((count = list_choices(choices, search, set)) == 1)
        set = take(search, set, choices[0]);
    if (!count) {
        VEC_PUSH(search->arena, &search->starts, str_copy(search->arena, buf_str(&search->text)));
        return;
    }
    search->spare_count -= count - 1;
    set.states = arena_copy(search->scratch, set.states, set.count, sizeof *set.states);
    size_t len = search->text.len;
    for (size_t i = 0; i < count; i++) {
        search->text.len = len;
        extend(search, take(search, set, choices[i]));
    }
}

str_vec starts_find(struct arena *arena, const struct pattern *pattern)
{
    struct arena scratch = {0};
    struct search search = {.arena = arena,
                            .scratch = &scratch,
                            .nfa = nfa_build(&scratch, pattern),
                            .text = {&scratch},
                            .spare_count = MAX_STARTS - 1};
    struct str start = pattern_literal_start(&scratch, pattern);
    buf_add(&search.text, start);
    enum nfa_context before;
    extend(&search, nfa_start_after(&before, search.nfa, start));
    arena_release(&scratch);
    return search.starts;
}
