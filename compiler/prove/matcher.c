#include "prove/matcher.h"

#include "base/intern.h"

enum { ASCII_END = 0x80 };

#define NOT_BUILT UINT32_MAX
#define UNREACHABLE UINT32_MAX

struct matcher {
    struct arena *arena;
    struct budget *budget;
    struct nfa *nfa;
    uint32_t *nfa_distances; /* NULL until a search wants them */

    span_vec spans;
    uint32_t ascii_classes[ASCII_END];
    uint32_t class_count;

    /* A state is its context, then its NFA states. The two settled ones hold a placeholder. */
    struct intern states;
    VEC(bool) accepts;
    VEC(match_state) transitions; /* class_count for each state */
    uint32_t *words;

    /* matcher_start()'s last answer, which each problem that shares the matcher asks for again. */
    struct str start_text;
    match_state start_state;
};

static uint32_t class_by_search(const struct matcher *matcher, uint32_t symbol)
{
    size_t low = 0, high = matcher->spans.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(matcher->spans.items[middle].first <= symbol ? &low : &high) = middle;
    }
    return matcher->spans.items[low].class_id;
}

static void build_classes(struct matcher *matcher)
{
    matcher->class_count = alphabet_find_classes(&matcher->spans, matcher->arena, matcher->nfa);
    const struct span *span = matcher->spans.items;
    for (size_t symbol = 0; symbol < ASCII_END; symbol++) {
        span += span < VEC_LAST(&matcher->spans) && span[1].first == symbol;
        matcher->ascii_classes[symbol] = span->class_id;
    }
}

static void add_row(struct matcher *matcher, bool accepts)
{
    VEC_PUSH(matcher->arena, &matcher->accepts, accepts);
    for (uint32_t i = 0; i < matcher->class_count; i++)
        VEC_PUSH(matcher->arena, &matcher->transitions, NOT_BUILT);
}

static struct nfa_set set_of(const struct matcher *matcher, match_state state,
                             enum nfa_context *context)
{
    struct str key = matcher->states.keys.items[state];
    const uint32_t *words = (const void *)key.ptr;
    *context = words[0];
    return (struct nfa_set){words + 1, key.len / sizeof *words - 1};
}

static match_state state_of(struct matcher *matcher, struct nfa_set set, enum nfa_context context)
{
    if (!set.count)
        return STATE_FAILED;
    if (nfa_has_matched(matcher->nfa, set))
        return STATE_MATCHED;
    matcher->budget->spent += 2 * set.count + matcher->class_count;
    matcher->words[0] = context;
    memcpy(matcher->words + 1, set.states, set.count * sizeof *set.states);
    bool added;
    match_state state = (match_state)intern_add(&matcher->states,
                                                INTERN_KEY(matcher->words, set.count + 1), &added);
    if (added) {
        struct nfa_set stored = {matcher->words + 1, set.count};
        add_row(matcher, nfa_matches_at_end(matcher->nfa, stored, context));
    }
    return state;
}

struct matcher *matcher_create(struct arena *arena, const struct pattern *pattern,
                               struct budget *budget)
{
    struct matcher *matcher = ARENA_NEW(arena, struct matcher);
    *matcher = (struct matcher){
        .arena = arena, .budget = budget, .nfa = nfa_build(arena, pattern), .states = {arena}};
    matcher->words = ARENA_ARRAY(arena, uint32_t, matcher->nfa->states.count + 1);
    build_classes(matcher);
    intern_add(&matcher->states, STR("F"), NULL);
    add_row(matcher, false);
    intern_add(&matcher->states, STR("M"), NULL);
    add_row(matcher, true);
    return matcher;
}

void matcher_charge(struct matcher *matcher, struct budget *budget)
{
    matcher->budget = budget;
}

match_state matcher_start(struct matcher *matcher, struct str text)
{
    if (matcher->start_text.ptr && str_eq(matcher->start_text, text))
        return matcher->start_state;
    enum nfa_context context;
    struct nfa_set set = nfa_start_after(&context, matcher->nfa, text);
    matcher->budget->spent += text.len;
    matcher->start_text = str_copy(matcher->arena, text);
    matcher->start_state = state_of(matcher, set, context);
    return matcher->start_state;
}

uint32_t matcher_class(const struct matcher *matcher, uint32_t symbol)
{
    return symbol < ASCII_END ? matcher->ascii_classes[symbol] : class_by_search(matcher, symbol);
}

const span_vec *matcher_spans(const struct matcher *matcher)
{
    return &matcher->spans;
}

match_state matcher_step(struct matcher *matcher, match_state state, uint32_t symbol)
{
    if (state_is_settled(state))
        return state;
    size_t cell = (size_t)state * matcher->class_count + matcher_class(matcher, symbol);
    if (matcher->transitions.items[cell] == NOT_BUILT) {
        enum nfa_context context;
        struct nfa_set set = set_of(matcher, state, &context);
        match_state next = state_of(matcher, nfa_step(matcher->nfa, set, context, symbol),
                                    nfa_context_of(matcher->nfa, symbol));
        matcher->transitions.items[cell] = next;
    }
    return matcher->transitions.items[cell];
}

match_state matcher_run(struct matcher *matcher, match_state state, struct str text)
{
    while (text.len && !state_is_settled(state))
        state = matcher_step(matcher, state, utf8_next(&text));
    return state;
}

bool matcher_accepts(const struct matcher *matcher, match_state state)
{
    return matcher->accepts.items[state];
}

/* Breadth first and backwards from the match, a round for each symbol. Assertions count as true. */
static uint32_t *measure_distances(struct arena *arena, const struct nfa *nfa)
{
    struct arena scratch = {0};
    size_t count = nfa->states.count;
    index_vec *sources = ARENA_ARRAY(&scratch, index_vec, count);
    for (size_t i = nfa->pattern_count; i < count; i++) {
        VEC_PUSH(&scratch, &sources[nfa->states.items[i].next], i);
        if (nfa->states.items[i].op == NFA_SPLIT)
            VEC_PUSH(&scratch, &sources[nfa->states.items[i].other], i);
    }
    uint32_t *distances =
        memset(ARENA_ARRAY(arena, uint32_t, count), 0xFF, count * sizeof(uint32_t));
    index_vec round = {0};
    VEC_PUSH(&scratch, &round, 0);
    for (uint32_t distance = 0; round.count; distance++) {
        index_vec next_round = {0};
        while (round.count) {
            size_t state = round.items[--round.count];
            if (distances[state] != UNREACHABLE)
                continue;
            distances[state] = distance;
            VEC_EACH (const size_t, source, &sources[state]) {
                index_vec *list =
                    nfa->states.items[*source].op == NFA_SYMBOL ? &next_round : &round;
                VEC_PUSH(&scratch, list, *source);
            }
        }
        round = next_round;
    }
    arena_release(&scratch);
    return distances;
}

uint32_t matcher_distance(struct matcher *matcher, match_state state)
{
    if (state_is_settled(state))
        return state == STATE_MATCHED ? 0 : UNREACHABLE;
    if (!matcher->nfa_distances)
        matcher->nfa_distances = measure_distances(matcher->arena, matcher->nfa);
    enum nfa_context context;
    struct nfa_set set = set_of(matcher, state, &context);
    uint32_t least = UNREACHABLE;
    for (size_t i = 0; i < set.count; i++)
        if (matcher->nfa_distances[set.states[i]] < least)
            least = matcher->nfa_distances[set.states[i]];
    return least;
}
