#include "prove/bdd.h"

enum { MAX_NODES = 1 << 20, FIRST_TABLE_LEN = 2048 };

#define CONSTANT_LEVEL UINT32_MAX

struct node {
    uint32_t level;
    formula low, high;
    uint32_t failed_in; /* the last search that found no way to ALWAYS from here */
};

/* A slot of either table is in use only if it bears the current generation. */
struct node_slot {
    uint32_t generation;
    formula node;
};

struct result_slot {
    uint32_t generation;
    formula test, then, otherwise, result;
};

struct bdd {
    struct arena *arena;
    struct budget *budget;
    VEC(struct node) nodes;
    VEC(formula) variables;      /* by level; NEVER until one is asked for */
    struct node_slot *unique;    /* open addressing */
    struct result_slot *results; /* a cache: a collision overwrites */
    size_t table_len, table_capacity;
    uint32_t generation, search;
};

/* Empties both tables and sets their length. After a large question a small one uses only their
 * start, which fits the processor's cache. */
static void empty_tables(struct bdd *bdd, size_t len)
{
    bdd->table_len = len;
    if (++bdd->generation != 0 && len <= bdd->table_capacity)
        return;
    bdd->table_capacity = len;
    bdd->generation = 1;
    bdd->unique = ARENA_ARRAY(bdd->arena, struct node_slot, len);
    bdd->results = ARENA_ARRAY(bdd->arena, struct result_slot, len / 2);
}

struct bdd *bdd_create(struct arena *arena, struct budget *budget)
{
    struct bdd *bdd = ARENA_NEW(arena, struct bdd);
    *bdd = (struct bdd){.arena = arena, .budget = budget};
    VEC_PUSH(arena, &bdd->nodes,
             (struct node){.level = CONSTANT_LEVEL, .low = NEVER, .high = NEVER});
    VEC_PUSH(arena, &bdd->nodes,
             (struct node){.level = CONSTANT_LEVEL, .low = ALWAYS, .high = ALWAYS});
    empty_tables(bdd, FIRST_TABLE_LEN);
    return bdd;
}

/* A result holds whatever its levels stand for, and most questions look much like the last few. So
 * the tables are kept until they have had to grow. */
void bdd_reset(struct bdd *bdd)
{
    if (bdd->table_len == FIRST_TABLE_LEN)
        return;
    bdd->nodes.count = 2;
    bdd->variables.count = 0;
    empty_tables(bdd, FIRST_TABLE_LEN);
}

static size_t hash(uint64_t a, uint64_t b, uint64_t c)
{
    return (size_t)((a * 0x9e3779b97f4a7c15U + b * 0xbf58476d1ce4e5b9U + c * 0x94d049bb133111ebU) >>
                    32);
}

static inline struct node_slot *find_slot(const struct bdd *bdd, const struct node *wanted)
{
    for (size_t i = hash(wanted->level, wanted->low, wanted->high);; i++) {
        struct node_slot *slot = &bdd->unique[i & (bdd->table_len - 1)];
        if (slot->generation != bdd->generation)
            return slot;
        const struct node *node = &bdd->nodes.items[slot->node];
        if (node->level == wanted->level && node->low == wanted->low && node->high == wanted->high)
            return slot;
    }
}

static formula make_node(struct bdd *bdd, uint32_t level, formula low, formula high)
{
    if (low == high)
        return low;
    if (bdd->nodes.count >= MAX_NODES) {
        budget_forfeit(bdd->budget);
        return NEVER;
    }
    if (2 * bdd->nodes.count > bdd->table_len) {
        empty_tables(bdd, 4 * bdd->table_len);
        for (formula f = 2; f < bdd->nodes.count; f++)
            *find_slot(bdd, &bdd->nodes.items[f]) = (struct node_slot){bdd->generation, f};
    }
    struct node node = {.level = level, .low = low, .high = high};
    struct node_slot *slot = find_slot(bdd, &node);
    if (slot->generation != bdd->generation) {
        *slot = (struct node_slot){bdd->generation, (formula)bdd->nodes.count};
        VEC_PUSH(bdd->arena, &bdd->nodes, node);
    }
    return slot->node;
}

formula bdd_variable(struct bdd *bdd, uint32_t level)
{
    while (bdd->variables.count <= level)
        VEC_PUSH(bdd->arena, &bdd->variables, NEVER);
    if (bdd->variables.items[level] == NEVER)
        bdd->variables.items[level] = make_node(bdd, level, NEVER, ALWAYS);
    return bdd->variables.items[level];
}

formula bdd_fix_first(const struct bdd *bdd, formula f, uint32_t level, bool value)
{
    const struct node *node = &bdd->nodes.items[f];
    return node->level != level ? f : value ? node->high : node->low;
}

static struct result_slot *result_slot(const struct bdd *bdd, formula a, formula b, formula c)
{
    return &bdd->results[hash(a, b, c) & (bdd->table_len / 2 - 1)];
}

formula bdd_combine(struct bdd *bdd, formula test, formula then, formula otherwise)
{
    const struct result_slot *known = result_slot(bdd, test, then, otherwise);
    if (known->generation == bdd->generation && known->test == test && known->then == then &&
        known->otherwise == otherwise)
        return known->result;
    bdd->budget->spent += 2;
    if (budget_exhausted(bdd->budget))
        return NEVER;

    uint32_t level = bdd->nodes.items[test].level;
    if (bdd->nodes.items[then].level < level)
        level = bdd->nodes.items[then].level;
    if (bdd->nodes.items[otherwise].level < level)
        level = bdd->nodes.items[otherwise].level;
    formula halves[2];
    for (int value = 0; value < 2; value++)
        halves[value] = bdd_if(bdd, bdd_fix_first(bdd, test, level, value),
                               bdd_fix_first(bdd, then, level, value),
                               bdd_fix_first(bdd, otherwise, level, value));
    formula result = make_node(bdd, level, halves[0], halves[1]);
    if (budget_exhausted(bdd->budget))
        return NEVER; /* a later question must not find this in the cache */
    *result_slot(bdd, test, then, otherwise) = (struct result_slot){.generation = bdd->generation,
                                                                    .test = test,
                                                                    .then = then,
                                                                    .otherwise = otherwise,
                                                                    .result = result};
    return result;
}

/* Looks for a path to ALWAYS, and writes it to chosen unless that is NULL. */
static bool find_path(struct bdd *bdd, formula f, const uint8_t *values, const uint8_t *preferred,
                      uint8_t *chosen)
{
    struct node *node = &bdd->nodes.items[f];
    if (node->level == CONSTANT_LEVEL)
        return f == ALWAYS;
    if (node->failed_in == bdd->search)
        return false;
    bdd->budget->spent++;

    bool open = values[node->level] == TRUTH_OPEN;
    bool value = open ? preferred && preferred[node->level] == TRUTH_TRUE : values[node->level];
    for (int tries = open ? 2 : 1; tries > 0; tries--, value = !value) {
        if (find_path(bdd, value ? node->high : node->low, values, preferred, chosen)) {
            if (chosen)
                chosen[node->level] = value;
            return true;
        }
    }
    node->failed_in = bdd->search;
    return false;
}

static void start_search(struct bdd *bdd)
{
    if (++bdd->search != 0)
        return;
    VEC_EACH (struct node, node, &bdd->nodes)
        node->failed_in = 0; /* or old marks would pass for new ones */
    bdd->search = 1;
}

bool bdd_possible(struct bdd *bdd, formula f, const uint8_t *values)
{
    start_search(bdd);
    return find_path(bdd, f, values, NULL, NULL);
}

bool bdd_satisfy(struct bdd *bdd, formula f, uint8_t *values, const uint8_t *preferred)
{
    start_search(bdd);
    return find_path(bdd, f, values, preferred, values);
}
