#include "plan/product_tests.h"

#include "prove/walk.h"
#include "prove/witness.h"

enum test_case { SYNC_HIT, IGNORE_HIT, BASELINE_OVERRIDE, CASE_COUNT };

/* The side BEFORE is the cleaned baseline alone; AFTER is the whole end state. */
struct finder {
    struct arena *arena;
    struct intern layer_ids;
    index_vec owners;           /* the product of each of those layers */
    struct product_test *found; /* CASE_COUNT for each product */
    enum event_type event;
};

static void try_case(struct finder *finder, struct region *region, size_t product,
                     enum test_case test_case, formula when)
{
    static const char *const names[CASE_COUNT] = {"sync hit", "ignore hit", "baseline override"};
    struct product_test *test = &finder->found[product * CASE_COUNT + test_case];
    struct witness witness;
    if (test->name.len || when == NEVER || !region_witness(&witness, finder->arena, region, when))
        return;
    if (test_case == BASELINE_OVERRIDE && witness_is_contrived(&witness))
        return;
    const struct decision *decision = &witness.decisions[AFTER];
    *test = (struct product_test){str_of(names[test_case]), witness.event, decision->action,
                                  decision->rule->home->layer->id};
}

static bool find_in_region(struct region *region, void *context)
{
    struct finder *finder = context;
    if (region->event != finder->event)
        return true;
    struct outcome_formulas baseline = region_outcome(region, BEFORE);
    decision_vec decisions = region_decisions(region, AFTER, ALWAYS);
    VEC_EACH (const struct decision, decision, &decisions) {
        size_t layer = decision->rule
                           ? intern_find(&finder->layer_ids, decision->rule->home->layer->id)
                           : INTERN_ABSENT;
        if (layer >= finder->owners.count)
            continue;
        size_t product = finder->owners.items[layer];
        bool ignores = decision->action == ACTION_IGNORE;
        formula opposite = ignores
                               ? baseline.replicates
                               : bdd_and_not(region->bdd, baseline.concludes, baseline.replicates);
        try_case(finder, region, product, ignores ? IGNORE_HIT : SYNC_HIT, decision->when);
        try_case(finder, region, product, BASELINE_OVERRIDE,
                 bdd_and(region->bdd, decision->when, opposite));
    }
    return true;
}

void find_product_tests(struct migration *migration, struct arena *arena,
                        const struct ruleset *end_state, uint64_t budget, struct diags *diags)
{
    struct arena scratch = {0};
    size_t product_count = migration->products.count;
    struct finder finder = {
        arena,
        {&scratch},
        .found = ARENA_ARRAY(&scratch, struct product_test, product_count * CASE_COUNT)};
    for (size_t i = 0; i < product_count; i++) {
        VEC_EACH (const struct planned_configmap, configmap,
                  &migration->products.items[i].configmaps) {
            intern_add(
                &finder.layer_ids,
                str_printf(&scratch, "%.*s/%.*s", STR_ARG(configmap->ns), STR_ARG(configmap->name)),
                NULL);
            VEC_PUSH(&scratch, &finder.owners, i);
        }
    }

    struct family *family = family_create(&scratch, 0, budget, diags);
    for (size_t i = 0; i < end_state->layers.count; i++) {
        const struct layer *layer = end_state->layers.items[i];
        family_place_layer(family, layer, AFTER, (condition){0}, !layer->is_baseline);
        if (layer->is_baseline)
            family_place_layer(family, layer, BEFORE, (condition){0}, false);
    }
    /* A PUT is the easier one to try on a cluster, so a DELETE only fills a gap. */
    for (finder.event = 0; finder.event < EVENT_COUNT; finder.event++)
        walk_keys_under(family, STR(""),
                        &(struct walk){find_in_region, NULL, &finder, .changed_only = true});

    for (size_t i = 0; i < product_count * CASE_COUNT; i++)
        if (finder.found[i].name.len)
            VEC_PUSH(arena, &migration->products.items[i / CASE_COUNT].tests, finder.found[i]);
    arena_release(&scratch);
}
