#include "automata/alphabet.h"

#include "base/intern.h"

struct symbol_set {
    const struct symbol_range *ranges;
    size_t count;
};

struct builder {
    struct arena *arena;
    struct alphabet *alphabet;
    struct intern seen;
    VEC(struct symbol_set) sets; /* distinct */
};

static size_t add_set(struct builder *builder, const struct symbol_range *ranges, size_t count)
{
    bool added;
    size_t number = intern_add(&builder->seen, INTERN_KEY(ranges, count), &added);
    if (added)
        VEC_PUSH(builder->arena, &builder->sets, (struct symbol_set){ranges, count});
    return number;
}

static void add_context_sets(struct builder *builder, const struct nfa *nfa)
{
    static const struct symbol_range word[] = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
    static const struct symbol_range newline = {'\n', '\n'};
    if (nfa->sees_words)
        add_set(builder, word, COUNT_OF(word));
    if (nfa->sees_lines)
        add_set(builder, &newline, 1);
}

/* Starts a span wherever a range starts or ends. */
static void cut_spans(span_vec *spans, struct arena *arena, const struct builder *builder)
{
    index_vec firsts = {0};
    VEC_PUSH(builder->arena, &firsts, 0);
    VEC_EACH (const struct symbol_set, set, &builder->sets) {
        for (size_t i = 0; i < set->count; i++) {
            VEC_PUSH(builder->arena, &firsts, set->ranges[i].first);
            if (set->ranges[i].last < UTF8_BAD_BYTE)
                VEC_PUSH(builder->arena, &firsts, set->ranges[i].last + 1);
        }
    }
    index_vec_sort_unique(&firsts);
    *spans = (span_vec){ARENA_ARRAY(arena, struct span, firsts.count), firsts.count};
    for (size_t i = 0; i < firsts.count; i++)
        spans->items[i].first = (uint32_t)firsts.items[i];
}

static bool set_holds(const struct symbol_set *set, size_t *range, uint32_t symbol)
{
    while (*range < set->count && set->ranges[*range].last < symbol)
        ++*range;
    return *range < set->count && set->ranges[*range].first <= symbol;
}

/* Each set splits each class into its parts inside and outside the set. Classes are numbered in
 * order of their first symbols. Returns their count, and stops once it is over max_count. */
static uint32_t find_classes(span_vec *spans, struct arena *arena, struct builder *builder,
                             const struct nfa *nfa, uint32_t max_count)
{
    add_context_sets(builder, nfa);
    cut_spans(spans, arena, builder);
    uint32_t *renumbered = ARENA_ARRAY(builder->arena, uint32_t, 2 * spans->count); /* plus one */
    uint32_t count = 1;
    for (size_t i = 0; i < builder->sets.count && count <= max_count; i++) {
        memset(renumbered, 0, 2 * count * sizeof *renumbered);
        count = 0;
        size_t range = 0;
        VEC_EACH (struct span, span, spans) {
            bool inside = set_holds(&builder->sets.items[i], &range, span->first);
            uint32_t *id = &renumbered[2 * span->class_id + inside];
            if (!*id)
                *id = ++count;
            span->class_id = *id - 1;
        }
    }
    return count;
}

uint32_t alphabet_find_classes(span_vec *spans, struct arena *arena, const struct nfa *nfa)
{
    struct arena scratch = {0};
    struct builder builder = {.arena = &scratch, .seen = {&scratch}};
    VEC_EACH (const struct nfa_state, state, &nfa->states)
        if (state->op == NFA_SYMBOL)
            add_set(&builder, state->ranges, state->range_count);
    uint32_t count = find_classes(spans, arena, &builder, nfa, UINT32_MAX);
    arena_release(&scratch);
    return count;
}

static void describe_classes(struct alphabet *alphabet, struct arena *arena)
{
    VEC_EACH (const struct span, span, &alphabet->spans) {
        bool one_symbol = span < VEC_LAST(&alphabet->spans) && span[1].first == span->first + 1;
        if (span->class_id == alphabet->classes.count)
            VEC_PUSH(arena, &alphabet->classes, (struct symbol_class){span->first, one_symbol});
        else
            alphabet->classes.items[span->class_id].is_single = false;
    }
}

static struct class_list list_classes(const struct builder *builder, const struct symbol_set *set)
{
    const struct alphabet *alphabet = builder->alphabet;
    uint8_t classes[ALPHABET_MAX_CLASSES];
    size_t count = 0, range = 0;
    for (size_t id = 0; id < alphabet->classes.count; id++)
        if (set_holds(set, &range, alphabet->classes.items[id].example))
            classes[count++] = (uint8_t)id;
    return (struct class_list){arena_copy(builder->arena, classes, count, 1), count};
}

bool alphabet_build(struct alphabet *alphabet, struct arena *arena, const struct nfa *nfa)
{
    *alphabet = (struct alphabet){0};
    struct builder builder = {.arena = arena, .alphabet = alphabet, .seen = {arena}};
    size_t *set_of = ARENA_ARRAY(arena, size_t, nfa->states.count);
    for (size_t i = 0; i < nfa->states.count; i++)
        set_of[i] =
            add_set(&builder, nfa->states.items[i].ranges, nfa->states.items[i].range_count);
    if (find_classes(&alphabet->spans, arena, &builder, nfa, ALPHABET_MAX_CLASSES) >
        ALPHABET_MAX_CLASSES)
        return false;
    describe_classes(alphabet, arena);

    struct class_list *lists = ARENA_ARRAY(arena, struct class_list, builder.sets.count);
    for (size_t i = 0; i < builder.sets.count; i++)
        lists[i] = list_classes(&builder, &builder.sets.items[i]);
    alphabet->taken_by = ARENA_ARRAY(arena, struct class_list, nfa->states.count);
    for (size_t i = 0; i < nfa->states.count; i++)
        alphabet->taken_by[i] = lists[set_of[i]];
    return true;
}
