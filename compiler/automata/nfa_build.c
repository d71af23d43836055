/* Syntax trees to states. Each node is built knowing the state that follows it, so no edge has to
 * be patched later, except the one that closes a loop. */
#include "automata/nfa.h"
#include "automata/nfa_scratch.h"

struct builder {
    struct arena *arena;
    struct nfa *nfa;
    enum nfa_direction direction;
};

static uint32_t build_node(struct builder *builder, const struct pattern *node, uint32_t next);

static uint32_t add_state(struct builder *builder, struct nfa_state state)
{
    VEC_PUSH(builder->arena, &builder->nfa->states, state);
    return (uint32_t)builder->nfa->states.count - 1;
}

static uint32_t add_split(struct builder *builder, uint32_t next, uint32_t other)
{
    return add_state(builder, (struct nfa_state){.op = NFA_SPLIT, .next = next, .other = other});
}

static enum pattern_assertion directed(enum pattern_assertion assertion,
                                       enum nfa_direction direction)
{
    static const enum pattern_assertion mirrored[] = {
        [ASSERT_BEGIN_TEXT] = ASSERT_END_TEXT,
        [ASSERT_END_TEXT] = ASSERT_BEGIN_TEXT,
        [ASSERT_BEGIN_LINE] = ASSERT_END_LINE,
        [ASSERT_END_LINE] = ASSERT_BEGIN_LINE,
        [ASSERT_WORD_BOUNDARY] = ASSERT_WORD_BOUNDARY,
        [ASSERT_NO_WORD_BOUNDARY] = ASSERT_NO_WORD_BOUNDARY,
    };
    return direction == NFA_FORWARD ? assertion : mirrored[assertion];
}

static uint32_t build_assertion(struct builder *builder, const struct pattern *node, uint32_t next)
{
    enum pattern_assertion assertion = directed(node->assertion, builder->direction);
    if (assertion == ASSERT_BEGIN_LINE || assertion == ASSERT_END_LINE)
        builder->nfa->sees_lines = true;
    if (assertion == ASSERT_WORD_BOUNDARY || assertion == ASSERT_NO_WORD_BOUNDARY)
        builder->nfa->sees_words = true;
    return add_state(builder,
                     (struct nfa_state){.op = NFA_ASSERT, .assertion = assertion, .next = next});
}

static uint32_t build_repeat(struct builder *builder, const struct pattern *node, uint32_t next)
{
    const struct pattern *body = node->children[0];
    uint32_t start = next;
    int required = node->min;
    if (node->max == PATTERN_UNBOUNDED) {
        uint32_t loop = add_split(builder, next, next);
        uint32_t first = build_node(builder, body, loop);
        builder->nfa->states.items[loop].next = first;
        /* Entering at the body saves a copy, which nested loops would double at each level. */
        start = required ? first : loop;
        required--;
    }
    for (int i = node->min; i < node->max; i++)
        start = add_split(builder, build_node(builder, body, start), next);
    for (int i = 0; i < required; i++)
        start = build_node(builder, body, start);
    return start;
}

static uint32_t build_node(struct builder *builder, const struct pattern *node, uint32_t next)
{
    size_t count = node->child_count;
    switch (node->op) {
    case PATTERN_CLASS:
        return add_state(builder, (struct nfa_state){.op = NFA_SYMBOL,
                                                     .next = next,
                                                     .ranges = node->ranges,
                                                     .range_count = node->range_count});
    case PATTERN_ASSERT:
        return build_assertion(builder, node, next);
    case PATTERN_CONCAT:
        for (size_t i = 0; i < count; i++) {
            size_t child = builder->direction == NFA_FORWARD ? count - 1 - i : i;
            next = build_node(builder, node->children[child], next);
        }
        return next;
    case PATTERN_ALTERNATE: {
        uint32_t start = build_node(builder, node->children[0], next);
        for (size_t i = 1; i < count; i++)
            start = add_split(builder, build_node(builder, node->children[i], next), start);
        return start;
    }
    default:
        return build_repeat(builder, node, next);
    }
}

static uint64_t count_states(const struct pattern *node)
{
    if (node->op == PATTERN_CLASS || node->op == PATTERN_ASSERT)
        return 1;
    if (node->op == PATTERN_REPEAT) {
        uint64_t body = count_states(node->children[0]), min = (uint64_t)node->min;
        if (node->max == PATTERN_UNBOUNDED)
            return (min ? min : 1) * body + 1;
        return (uint64_t)node->max * (body + 1) - min;
    }
    uint64_t count = node->op == PATTERN_ALTERNATE ? node->child_count - 1 : 0;
    for (size_t i = 0; i < node->child_count; i++)
        count += count_states(node->children[i]);
    return count;
}

uint64_t nfa_state_bound(const struct pattern *pattern)
{
    return count_states(pattern) + 3; /* the match and the search loop */
}

/* A search skips any number of symbols before it tries start. */
static uint32_t add_search_loop(struct builder *builder, uint32_t start)
{
    static const struct symbol_range any = {0, UTF8_BAD_BYTE};
    uint32_t loop = add_split(builder, start, start);
    uint32_t skip = add_state(
        builder,
        (struct nfa_state){.op = NFA_SYMBOL, .next = loop, .ranges = &any, .range_count = 1});
    builder->nfa->states.items[loop].other = skip;
    return loop;
}

struct nfa *nfa_build_union(struct arena *arena, const struct pattern *const *patterns,
                            size_t count, enum nfa_direction direction)
{
    struct nfa *nfa = ARENA_NEW(arena, struct nfa);
    struct builder builder = {.arena = arena, .nfa = nfa, .direction = direction};
    nfa->pattern_count = (uint32_t)count;
    nfa->anchored = true;
    for (size_t i = 0; i < count; i++)
        add_state(&builder, (struct nfa_state){NFA_MATCH});
    for (uint32_t i = 0; i < count; i++) {
        nfa->states.items[i].next = (uint32_t)nfa->states.count;
        uint32_t start = build_node(&builder, patterns[i], i);
        nfa->start = i ? add_split(&builder, start, nfa->start) : start;
        nfa->anchored = nfa->anchored &&
                        pattern_is_anchored(patterns[i], directed(ASSERT_BEGIN_TEXT, direction));
    }
    if (!nfa->anchored)
        nfa->start = add_search_loop(&builder, nfa->start);
    nfa->scratch = nfa_scratch_create(arena, nfa->states.count);
    return nfa;
}

struct nfa *nfa_build(struct arena *arena, const struct pattern *pattern)
{
    return nfa_build_union(arena, &pattern, 1, NFA_FORWARD);
}
