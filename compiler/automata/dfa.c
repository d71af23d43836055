#include "automata/dfa.h"

#include "base/intern.h"

/* Large sets make few states expensive, so the budget also counts the NFA states handled. */
#define WORK_PER_STATE 256

/* A DFA state is interned as its context, its matched pattern, then its NFA states. */
enum { KEY_CONTEXT, KEY_MATCHED, KEY_STATES };

typedef VEC(uint32_t) state_vec;

struct builder {
    struct arena *arena;
    struct dfa *dfa;
    struct nfa *nfa;
    struct intern known;
    uint32_t *key;
    state_vec *targets;        /* by class, for the state in hand */
    enum nfa_context *context; /* by class */
    size_t work;
};

static uint32_t intern_state(struct builder *builder, struct nfa_set set, enum nfa_context before)
{
    const struct nfa *nfa = builder->nfa;
    uint32_t *key = builder->key;
    key[KEY_MATCHED] = nfa_has_matched(nfa, set) ? set.states[0] : DFA_NO_PATTERN;

    /* Only an earlier pattern can beat a match, so the threads of the others are dropped. That
     * keeps a state from remembering every subset of the patterns. */
    uint32_t end = nfa_has_matched(nfa, set) ? nfa->states.items[set.states[0]].next : UINT32_MAX;
    size_t len = KEY_STATES;
    for (size_t i = 0; i < set.count; i++) {
        uint32_t state = set.states[i];
        bool searches = !nfa->anchored && state == nfa->states.count - 1 && key[KEY_MATCHED] != 0;
        if (state >= nfa->pattern_count && (state < end || searches))
            key[len++] = state;
    }
    key[KEY_CONTEXT] = len > KEY_STATES ? before : CONTEXT_OTHER;
    builder->work += set.count;

    bool added;
    size_t number = intern_add(&builder->known, INTERN_KEY(key, len), &added);
    if (added) {
        uint32_t *next =
            ARENA_ARRAY(builder->arena, uint32_t, builder->dfa->alphabet.classes.count);
        VEC_PUSH(builder->arena, &builder->dfa->states,
                 (struct dfa_state){
                     .matched = key[KEY_MATCHED], .at_end = DFA_NO_PATTERN, .next = next});
    }
    return (uint32_t)number;
}

/* Files the successor of each ready state under the classes of one context that it takes. */
static void distribute(struct builder *builder, struct nfa_set ready, enum nfa_context after)
{
    const struct alphabet *alphabet = &builder->dfa->alphabet;
    for (size_t i = 0; i < ready.count; i++) {
        uint32_t state = ready.states[i];
        bool is_match = state < builder->nfa->pattern_count;
        struct class_list taken = alphabet->taken_by[state];
        size_t count = is_match ? alphabet->classes.count : taken.count;
        for (size_t j = 0; j < count; j++) {
            size_t column = is_match ? j : taken.classes[j];
            if (builder->context[column] == after)
                VEC_PUSH(builder->arena, &builder->targets[column],
                         is_match ? state : builder->nfa->states.items[state].next);
        }
        builder->work += count;
    }
}

static uint32_t first_match(const struct nfa *nfa, struct nfa_set ready)
{
    uint32_t first = DFA_NO_PATTERN;
    for (size_t i = 0; i < ready.count; i++)
        if (ready.states[i] < nfa->pattern_count && ready.states[i] < first)
            first = ready.states[i];
    return first;
}

static bool columns_agree(const struct builder *builder, size_t a, size_t b)
{
    const state_vec *targets = builder->targets;
    return builder->context[a] == builder->context[b] &&
           str_eq(INTERN_KEY(targets[a].items, targets[a].count),
                  INTERN_KEY(targets[b].items, targets[b].count));
}

static void expand(struct builder *builder, size_t number)
{
    struct nfa *nfa = builder->nfa;
    struct str bytes = builder->known.keys.items[number];
    const uint32_t *key = (const void *)bytes.ptr;
    struct nfa_set set = {key + KEY_STATES, bytes.len / sizeof *key - KEY_STATES};
    enum nfa_context before = key[KEY_CONTEXT];

    struct dfa_state *state = &builder->dfa->states.items[number];
    state->at_end = first_match(nfa, nfa_resolve(nfa, set, before, CONTEXT_EDGE));
    const bool occurs[] = {
        true, [CONTEXT_WORD] = nfa->sees_words, [CONTEXT_NEWLINE] = nfa->sees_lines};
    for (enum nfa_context after = 0; after < COUNT_OF(occurs); after++)
        if (occurs[after])
            distribute(builder, nfa_resolve(nfa, set, before, after), after);

    uint32_t *next = state->next;
    size_t class_count = builder->dfa->alphabet.classes.count;
    for (size_t i = 0; i < class_count; i++) {
        const state_vec *targets = &builder->targets[i];
        if (!targets->count)
            continue;
        next[i] = i && columns_agree(builder, i, i - 1)
                      ? next[i - 1]
                      : intern_state(builder, nfa_close(nfa, targets->items, targets->count),
                                     builder->context[i]);
    }
    for (size_t i = 0; i < class_count; i++)
        builder->targets[i].count = 0;
}

bool dfa_build(struct dfa *dfa, struct arena *arena, struct nfa *nfa, struct str known_start,
               size_t max_states)
{
    *dfa = (struct dfa){0};
    if (!alphabet_build(&dfa->alphabet, arena, nfa))
        return false;
    size_t class_count = dfa->alphabet.classes.count;
    struct builder builder = {
        .arena = arena,
        .dfa = dfa,
        .nfa = nfa,
        .known = {arena},
        .key = ARENA_ARRAY(arena, uint32_t, KEY_STATES + nfa->states.count),
        .targets = ARENA_ARRAY(arena, state_vec, class_count),
        .context = ARENA_ARRAY(arena, enum nfa_context, class_count),
    };
    for (size_t i = 0; i < class_count; i++)
        builder.context[i] = nfa_context_of(nfa, dfa->alphabet.classes.items[i].example);

    intern_state(&builder, (struct nfa_set){0}, CONTEXT_OTHER); /* DFA_DEAD */
    enum nfa_context before;
    struct nfa_set start = nfa_start_after(&before, nfa, known_start);
    dfa->start = intern_state(&builder, start, before);
    for (size_t number = DFA_DEAD + 1; number < dfa->states.count; number++) {
        if (dfa->states.count > max_states || builder.work > max_states * WORK_PER_STATE)
            return false;
        expand(&builder, number);
    }
    return true;
}
