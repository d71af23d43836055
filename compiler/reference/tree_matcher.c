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

static void advance(const struct walk *walk, const struct pattern *node, struct use *use,
                    bool *set);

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

static bool is_empty(const struct walk *walk, const bool *set)
{
    return !memchr(set, true, walk->position_count);
}

/* The caller frees it. */
static bool *new_set(const struct walk *walk)
{
    bool *set = calloc(walk->position_count, sizeof *set);
    if (!set)
        out_of_memory();
    return set;
}

static void add_all(const struct walk *walk, bool *set, const bool *other)
{
    for (size_t i = 0; i < walk->position_count; i++)
        set[i] |= other[i];
}

static void advance_alternate(const struct walk *walk, const struct pattern *node, struct use *use,
                              bool *set)
{
    bool *ends = new_set(walk), *branch = new_set(walk);
    for (size_t i = 0; i < node->child_count; i++) {
        memcpy(branch, set, walk->position_count);
        advance(walk, node->children[i], &use->inner[i], branch);
        add_all(walk, ends, branch);
    }
    memcpy(set, ends, walk->position_count);
    free(ends);
    free(branch);
}

static void advance_repeat(const struct walk *walk, const struct pattern *node, struct use *use,
                           bool *set)
{
    const struct pattern *child = node->children[0];
    bool *ends = new_set(walk);
    int copy = 0;
    for (; copy < node->min; copy++)
        advance(walk, child, &use->inner[copy], set);
    for (; copy < node->max; copy++) {
        add_all(walk, ends, set);
        advance(walk, child, &use->inner[copy], set);
    }
    add_all(walk, set, ends);
    free(ends);
}

/* The last required copy is also the one that loops, so that a+ holds its child once. */
static void advance_loop(const struct walk *walk, const struct pattern *node, struct use *use,
                         bool *set)
{
    const struct pattern *child = node->children[0];
    struct use *last = &use->inner[node->min ? node->min - 1 : 0];
    for (int copy = 0; copy < node->min; copy++)
        advance(walk, child, &use->inner[copy], set);
    if (!use->looped)
        use->looped = ARENA_ARRAY(walk->arena, bool, walk->position_count);
    bool *ends = new_set(walk);
    while (!is_empty(walk, set)) {
        for (size_t i = 0; i < walk->position_count; i++)
            set[i] &= !use->looped[i];
        add_all(walk, use->looped, set);
        add_all(walk, ends, set);
        advance(walk, child, last, set);
    }
    memcpy(set, ends, walk->position_count);
    free(ends);
}

static size_t inner_count(const struct pattern *node)
{
    if (node->op != PATTERN_REPEAT)
        return node->child_count;
    return (size_t)(node->max == PATTERN_UNBOUNDED ? node->min + 1 : node->max);
}

static void advance(const struct walk *walk, const struct pattern *node, struct use *use, bool *set)
{
    if (is_empty(walk, set))
        return;
    if (!use->inner)
        use->inner = ARENA_ARRAY(walk->arena, struct use, inner_count(node));
    switch (node->op) {
    case PATTERN_CLASS:
        for (size_t i = walk->position_count - 1; i > 0; i--)
            set[i] =
                set[i - 1] && symbol_ranges_hold(node->ranges, node->range_count, walk->symbols[i]);
        set[0] = false;
        break;
    case PATTERN_ASSERT:
        for (size_t i = 0; i < walk->position_count; i++)
            set[i] &= holds(node->assertion, walk->symbols[i], walk->symbols[i + 1]);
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

    bool *set = ARENA_ARRAY(&arena, bool, walk.position_count);
    memset(set, true, walk.position_count);
    advance(&walk, pattern, &(struct use){0}, set);
    bool found = !is_empty(&walk, set);
    arena_release(&arena);
    return found;
}
