#include "pattern/node.h"

/* Most of a pattern is ASCII literals, so all trees share one node for each. */
#define TIMES_4(item, n) item(n), item((n) + 1), item((n) + 2), item((n) + 3)
#define TIMES_16(item, n) \
    TIMES_4(item, n), TIMES_4(item, (n) + 4), TIMES_4(item, (n) + 8), TIMES_4(item, (n) + 12)
#define TIMES_64(item, n) \
    TIMES_16(item, n), TIMES_16(item, (n) + 16), TIMES_16(item, (n) + 32), TIMES_16(item, (n) + 48)
#define LITERAL(n)                                                                          \
    {                                                                                       \
        .op = PATTERN_CLASS, .ranges = &(const struct symbol_range){n, n}, .range_count = 1 \
    }

static const struct pattern ascii_nodes[] = {TIMES_64(LITERAL, 0), TIMES_64(LITERAL, 64)};

static const struct pattern *node_copy(struct arena *arena, struct pattern node)
{
    return arena_copy(arena, &node, 1, sizeof node);
}

const struct pattern *node_symbol(struct arena *arena, uint32_t symbol)
{
    if (symbol < COUNT_OF(ascii_nodes))
        return &ascii_nodes[symbol];
    struct symbol_range *range = ARENA_NEW(arena, struct symbol_range);
    *range = (struct symbol_range){symbol, symbol};
    return node_copy(arena,
                     (struct pattern){.op = PATTERN_CLASS, .ranges = range, .range_count = 1});
}

const struct pattern *node_class(struct symbol_set *set)
{
    symbol_set_sort(set);
    if (symbol_ranges_hold(set->ranges.items, set->ranges.count, UTF8_REPLACEMENT)) {
        symbol_set_add(set, UTF8_BAD_BYTE, UTF8_BAD_BYTE);
        symbol_set_sort(set);
    }
    return node_copy(set->arena, (struct pattern){.op = PATTERN_CLASS,
                                                  .ranges = set->ranges.items,
                                                  .range_count = set->ranges.count});
}

const struct pattern *node_assert(enum pattern_assertion assertion)
{
    static const struct pattern nodes[] = {
        {PATTERN_ASSERT, ASSERT_BEGIN_TEXT},    {PATTERN_ASSERT, ASSERT_END_TEXT},
        {PATTERN_ASSERT, ASSERT_BEGIN_LINE},    {PATTERN_ASSERT, ASSERT_END_LINE},
        {PATTERN_ASSERT, ASSERT_WORD_BOUNDARY}, {PATTERN_ASSERT, ASSERT_NO_WORD_BOUNDARY},
    };
    return &nodes[assertion];
}

const struct pattern *node_repeat(struct arena *arena, const struct pattern *child, int min,
                                  int max)
{
    return node_copy(arena, (struct pattern){.op = PATTERN_REPEAT,
                                             .min = min,
                                             .max = max,
                                             .children = arena_copy(arena, &child, 1, sizeof child),
                                             .child_count = 1});
}

const struct pattern *node_list(struct arena *arena, enum pattern_op op,
                                const struct pattern *const *children, size_t count)
{
    return node_copy(arena, (struct pattern){.op = op, .children = children, .child_count = count});
}
