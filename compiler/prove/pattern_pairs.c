#include "prove/pattern_pairs.h"

#include "prove/symbol_choices.h"

enum { MAX_PLACES = 500, VISIT_STEPS = 8 };

/* Sets of results: bit 2 * (the first matches) + (the second matches). */
enum { RESULT_COUNT = 4, ALL_RESULTS = (1 << RESULT_COUNT) - 1 };

/* Breadth first through the product of the two automata. If that is large, anything may happen. */
static uint8_t reachable_results(struct budget *budget, const struct open_pattern *a,
                                 const struct open_pattern *b)
{
    struct arena scratch = {0};
    struct matcher *const matchers[] = {a->matcher, b->matcher};
    const match_state first[] = {a->state, b->state};
    symbol_choices classes =
        symbol_choices_build(&scratch, matchers, COUNT_OF(matchers), &(struct key_node){0});
    struct intern places = {&scratch};
    intern_add(&places, INTERN_KEY(first, COUNT_OF(first)), NULL);

    unsigned results = 0;
    for (size_t i = 0; i < places.keys.count && results != ALL_RESULTS; i++) {
        const match_state *place = (const void *)places.keys.items[i].ptr;
        results |= 1U << (2 * matcher_accepts(a->matcher, place[0]) +
                          matcher_accepts(b->matcher, place[1]));
        VEC_EACH (const index_vec, members, &classes) {
            uint32_t symbol = (uint32_t)members->items[0];
            const match_state next[] = {matcher_step(a->matcher, place[0], symbol),
                                        matcher_step(b->matcher, place[1], symbol)};
            intern_add(&places, INTERN_KEY(next, COUNT_OF(next)), NULL);
        }
        budget->spent += VISIT_STEPS * classes.count;
        if (places.keys.count > MAX_PLACES)
            results = ALL_RESULTS;
    }
    arena_release(&scratch);
    return (uint8_t)results;
}

formula pattern_pair_fact(struct region *region, const struct open_pattern *a,
                          const struct open_pattern *b)
{
    struct problem *problem = region->problem;
    const uintptr_t identity[] = {(uintptr_t)a->matcher, a->state, (uintptr_t)b->matcher, b->state};
    size_t number =
        intern_add(&problem->store->pattern_pairs, INTERN_KEY(identity, COUNT_OF(identity)), NULL);
    if (number >= problem->store->pair_results.count)
        VEC_PUSH(problem->store->arena, &problem->store->pair_results,
                 reachable_results(&problem->budget, a, b));

    struct bdd *bdd = region->bdd;
    formula possible[RESULT_COUNT];
    for (unsigned result = 0; result < RESULT_COUNT; result++)
        possible[result] =
            problem->store->pair_results.items[number] & 1U << result ? ALWAYS : NEVER;
    formula b_matches = bdd_variable(bdd, (uint32_t)b->level);
    formula with_a = bdd_if(bdd, b_matches, possible[3], possible[2]);
    formula without_a = bdd_if(bdd, b_matches, possible[1], possible[0]);
    return bdd_if(bdd, bdd_variable(bdd, (uint32_t)a->level), with_a, without_a);
}
