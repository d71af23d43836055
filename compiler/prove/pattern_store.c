#include "prove/pattern_store.h"

#include <assert.h>

static void release_arena(void *arena)
{
    arena_release(arena);
}

struct pattern_store *pattern_store_create(struct arena *arena, bool is_shared)
{
    struct pattern_store *store = ARENA_NEW(arena, struct pattern_store);
    *store = (struct pattern_store){.arena = arena,
                                    .is_shared = is_shared,
                                    .numbers = rule_table_create(arena),
                                    .pattern_pairs = {arena},
                                    .lone_searches = {arena}};
    arena_defer(arena, release_arena, &store->automata);
    return store;
}

static void add_pattern(struct pattern_store *store, struct rule rule)
{
    /* A matcher borrows from its pattern. */
    if (store->is_shared) {
        int status = rule_parse(&rule, store->arena, rule.kind, str_copy(store->arena, rule.text),
                                NO_LOCATION, STR(""), &(struct diags){store->arena});
        assert(status == 0);
    }
    struct matcher *plain = matcher_create(&store->automata, rule.pattern, NULL);
    struct matcher *crossing = rule.kind == KIND_SYNC_GLOB
                                   ? matcher_create(&store->automata, rule.crossing_pattern, NULL)
                                   : plain;
    VEC_PUSH(store->arena, &store->matchers, (struct pattern_matchers){{plain, crossing}});
}

struct pattern_matchers pattern_store_matchers(struct pattern_store *store, const struct rule *rule,
                                               struct budget *budget)
{
    size_t number = rule_table_number(store->numbers, rule, store->matchers.count);
    if (number >= store->matchers.count)
        add_pattern(store, *rule);
    struct pattern_matchers matchers = store->matchers.items[number];
    for (enum glob_sense sense = 0; sense < GLOB_SENSE_COUNT; sense++)
        matcher_charge(matchers.by_sense[sense], budget);
    return matchers;
}
