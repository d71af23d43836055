/* A node turns the set of positions where it may start into the set where it may end. */
#include "reference/tree_matcher.h"

#include "pattern/symbol_set.h"

#define NO_SYMBOL UINT32_MAX

struct walk {
    struct arena *arena;
    const uint32_t *symbols; /* the key, between two NO_SYMBOLs */
    size_t position_count;   /* position i lies between symbols i and i + 1 */
};

/* One use of a node, as if counted repeats were written out. What follows a use is always the
 * same, so a loop need not hand on a position twice; without that, nested loops take exponential
 * time. */
struct use {
    struct use *inner; /* one for each child, or for each copy of a repeat's child */
    bool *looped;      /* positions that have been through this use's loop */
};

/* Ascending, on the heap. A list keeps the work in step with the positions that are in play. */
struct positions {
    size_t *items;
    size_t count;
};

static void advance(const struct walk *walk, const struct pattern *node, struct use *use,
                    struct positions *set);

static bool is_word(uint32_t symbol)
{
    return symbol == '_' || (symbol >= '0' && symbol <= '9') || (symbol >= 'a' && symbol <= 'z') ||
           (symbol >= 'A' && symbol <= 'Z');
}

static bool holds(enum pattern_assertion assertion, uint32_t before, uint32_t after)
{
    switch (assertion) {
    case ASSERT_BEGIN_TEXT:
        return before == NO_SYMBOL;
    case ASSERT_END_TEXT:
        return after == NO_SYMBOL;
    case ASSERT_BEGIN_LINE:
        return before == NO_SYMBOL || before == '\n';
    case ASSERT_END_LINE:
        return after == NO_SYMBOL || after == '\n';
    case ASSERT_WORD_BOUNDARY:
        return is_word(before) != is_word(after);
    default:
        return is_word(before) == is_word(after);
    }
}

static struct positions with_room(size_t count)
{
    size_t *items = calloc(count + 1, sizeof *items);
    if (!items)
        out_of_memory();
    return (struct positions){items, 0};
}

static void add_all(struct positions *set, struct positions other)
{
    struct positions both = with_room(set->count + other.count);
    for (size_t i = 0, j = 0; i < set->count || j < other.count;) {
        bool own = j == other.count || (i < set->count && set->items[i] <= other.items[j]);
        size_t position = own ? set->items[i++] : other.items[j++];
        if (!both.count || both.items[both.count - 1] != position)
            both.items[both.count++] = position;
    }
    free(set->items);
    *set = both;
}

static void advance_alternate(const struct walk *walk, const struct pattern *node, struct use *use,
                              struct positions *set)
{
    struct positions ends = {0};
    for (size_t i = 0; i < node->child_count; i++) {
        struct positions branch = {0};
        add_all(&branch, *set);
        advance(walk, node->children[i], &use->inner[i], &branch);
        add_all(&ends, branch);
        free(branch.items);
    }
    free(set->items);
    *set = ends;
}

static void advance_repeat(const struct walk *walk, const struct pattern *node, struct use *use,
                           struct positions *set)
{
    const struct pattern *child = node->children[0];
    struct positions ends = {0};
    int copy = 0;
    for (; copy < node->min; copy++)
        advance(walk, child, &use->inner[copy], set);
    for (; copy < node->max; copy++) {
        add_all(&ends, *set);
        advance(walk, child, &use->inner[copy], set);
    }
    add_all(set, ends);
    free(ends.items);
}

/* The last required copy is also the one that loops, so that a+ holds its child once. */
static void advance_loop(const struct walk *walk, const struct pattern *node, struct use *use,
                         struct positions *set)
{
    const struct pattern *child = node->children[0];
    struct use *last = &use->inner[node->min ? node->min - 1 : 0];
    for (int copy = 0; copy < node->min; copy++)
        advance(walk, child, &use->inner[copy], set);
    if (!use->looped)
        use->looped = ARENA_ARRAY(walk->arena, bool, walk->position_count);
    struct arena scratch = {0};
    index_vec ends = {0};
    while (set->count) {
        size_t kept = 0;
        for (size_t i = 0; i < set->count; i++) {
            size_t position = set->items[i];
            if (use->looped[position])
                continue;
            use->looped[position] = true;
            set->items[kept++] = position;
            VEC_PUSH(&scratch, &ends, position);
        }
        set->count = kept;
        advance(walk, child, last, set);
    }
    VEC_SORT(&ends, compare_indexes);
    add_all(set, (struct positions){ends.items, ends.count});
    arena_release(&scratch);
}

static size_t inner_count(const struct pattern *node)
{
    if (node->op != PATTERN_REPEAT)
        return node->child_count;
    return (size_t)(node->max == PATTERN_UNBOUNDED ? node->min + 1 : node->max);
}

/* A class or an assertion. */
static void advance_leaf(const struct walk *walk, const struct pattern *node, struct positions *set)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        size_t position = set->items[i];
        uint32_t next = walk->symbols[position + 1];
        if (node->op == PATTERN_ASSERT && holds(node->assertion, walk->symbols[position], next))
            set->items[kept++] = position;
        else if (node->op == PATTERN_CLASS && next != NO_SYMBOL &&
                 symbol_ranges_hold(node->ranges, node->range_count, next))
            set->items[kept++] = position + 1;
    }
    set->count = kept;
}

static void advance(const struct walk *walk, const struct pattern *node, struct use *use,
                    struct positions *set)
{
    if (!set->count)
        return;
    if (!use->inner)
        use->inner = ARENA_ARRAY(walk->arena, struct use, inner_count(node));
    switch (node->op) {
    case PATTERN_CLASS:
    case PATTERN_ASSERT:
        advance_leaf(walk, node, set);
        break;
    case PATTERN_CONCAT:
        for (size_t i = 0; i < node->child_count; i++)
            advance(walk, node->children[i], &use->inner[i], set);
        break;
    case PATTERN_ALTERNATE:
        advance_alternate(walk, node, use, set);
        break;
    case PATTERN_REPEAT:
        (node->max == PATTERN_UNBOUNDED ? advance_loop : advance_repeat)(walk, node, use, set);
        break;
    }
}

bool tree_matches(const struct pattern *pattern, struct str key)
{
    struct arena arena = {0};
    uint32_t *symbols = ARENA_ARRAY(&arena, uint32_t, key.len + 2);
    struct walk walk = {.arena = &arena, .symbols = symbols, .position_count = 0};
    symbols[walk.position_count++] = NO_SYMBOL;
    while (key.len)
        symbols[walk.position_count++] = utf8_next(&key);
    symbols[walk.position_count] = NO_SYMBOL;

    struct positions set = with_room(walk.position_count);
    for (; set.count < walk.position_count; set.count++)
        set.items[set.count] = set.count;
    advance(&walk, pattern, &(struct use){0}, &set);
    free(set.items);
    arena_release(&arena);
    return set.count > 0;
}
