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

static int compare_spans(const void *a, const void *b)
{
    return COMPARE(((const struct span *)a)->first, ((const struct span *)b)->first);
}

/* Starts a span wherever a range starts or ends. */
static void cut_spans(struct builder *builder)
{
    struct alphabet *alphabet = builder->alphabet;
    VEC_PUSH(builder->arena, &alphabet->spans, (struct span){0});
    VEC_EACH (const struct symbol_set, set, &builder->sets) {
        for (size_t i = 0; i < set->count; i++) {
            const struct symbol_range *range = &set->ranges[i];
            VEC_PUSH(builder->arena, &alphabet->spans, (struct span){range->first});
            if (range->last < UTF8_BAD_BYTE)
                VEC_PUSH(builder->arena, &alphabet->spans, (struct span){range->last + 1});
        }
    }
    VEC_SORT(&alphabet->spans, compare_spans);
    struct span *spans = alphabet->spans.items;
    size_t kept = 1;
    for (size_t i = 1; i < alphabet->spans.count; i++)
        if (spans[i].first != spans[kept - 1].first)
            spans[kept++] = spans[i];
    alphabet->spans.count = kept;
}

static bool set_holds(const struct symbol_set *set, size_t *range, uint32_t symbol)
{
    while (*range < set->count && set->ranges[*range].last < symbol)
        ++*range;
    return *range < set->count && set->ranges[*range].first <= symbol;
}

/* Splits each class into its parts inside and outside the set, and renumbers all of them in order
 * of their first symbols. */
static bool refine(struct alphabet *alphabet, const struct symbol_set *set)
{
    uint16_t renumbered[ALPHABET_MAX_CLASSES][2] = {0}; /* plus one */
    uint16_t count = 0;
    size_t range = 0;
    VEC_EACH (struct span, span, &alphabet->spans) {
        uint16_t *id = &renumbered[span->class_id][set_holds(set, &range, span->first)];
        if (!*id)
            *id = ++count;
        span->class_id = *id - 1U;
    }
    return count <= ALPHABET_MAX_CLASSES;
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
    add_context_sets(&builder, nfa);

    cut_spans(&builder);
    VEC_EACH (const struct symbol_set, set, &builder.sets)
        if (!refine(alphabet, set))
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
