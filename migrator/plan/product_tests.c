#include "plan/product_tests.h"

#include "prove/problem_builder.h"
#include "prove/walk.h"
#include "prove/witness.h"
#include "reference/reference.h"

enum test_case { SYNC_HIT, IGNORE_HIT, BASELINE_OVERRIDE, CASE_COUNT };

/* The side BEFORE is the cleaned baseline alone; AFTER is the whole end state. */
struct finder {
    struct arena *arena;
    const struct placed_layer *baseline; /* on the side AFTER */
    index_vec owners;                    /* by serial: the rule's product, or NO_INDEX */
    struct product_test *found;          /* CASE_COUNT for each product */
    enum event_type event;
    bool *is_unfit; /* by serial: what it decides of a PUT depends on an opaque line */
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
    if (holds_opaque_tokens(witness.event.value))
        return;
    const struct decision *decision = &witness.decisions[AFTER];
    /* A layer that is asked after the baseline decides only once that is cleaned up. */
    const struct placed_layer *home = decision->rule->home;
    struct str source = home->rank < finder->baseline->rank ? home->layer->id : STR("");
    *test = (struct product_test){.name = str_of(names[test_case]),
                                  .event = witness.event,
                                  .action = decision->action,
                                  .source = source};
}

static bool is_candidate(const struct placed_rule *placed)
{
    return kinds[placed->rule->kind].role == ROLE_CANDIDATE;
}

static size_t product_to_test(const struct finder *finder, const struct placed_rule *placed)
{
    if (placed->home->side == BEFORE ||
        (finder->event == EVENT_PUT && finder->is_unfit[placed->serial]))
        return NO_INDEX;
    return finder->owners.items[placed->serial];
}

/* Might some rule here give its product a case that is still missing? */
static bool is_promising(const struct finder *finder, const struct region *region)
{
    bool baseline_has[2] = {0}; /* by is_candidate() */
    VEC_EACH (const struct match, match, &region->matches)
        if (match->placed->home == finder->baseline)
            baseline_has[is_candidate(match->placed)] = true;
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        size_t product = product_to_test(finder, placed);
        if (product == NO_INDEX)
            continue;
        const struct product_test *found = &finder->found[product * CASE_COUNT];
        bool can_override =
            baseline_has[!is_candidate(placed)] && placed->home->rank < finder->baseline->rank;
        if (!found[is_candidate(placed) ? SYNC_HIT : IGNORE_HIT].name.len ||
            (can_override && !found[BASELINE_OVERRIDE].name.len))
            return true;
    }
    return false;
}

static bool find_in_region(struct region *region, void *context)
{
    struct finder *finder = context;
    if (region->event != finder->event || !is_promising(finder, region))
        return true;
    region_prepare(region);
    struct outcome_formulas baseline = region_outcome(region, BEFORE);
    decision_vec decisions = region_decisions(region, AFTER, ALWAYS);
    VEC_EACH (const struct decision, decision, &decisions) {
        size_t product = decision->rule ? product_to_test(finder, decision->rule) : NO_INDEX;
        if (product == NO_INDEX)
            continue;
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

static void place_end_state(struct finder *finder, struct problem *problem,
                            const struct migration *migration, const struct ruleset *end_state)
{
    struct arena *arena = problem->arena;
    struct intern layer_ids = {arena};
    index_vec products = {0}; /* of those layers */
    for (size_t i = 0; i < migration->products.count; i++) {
        VEC_EACH (const struct planned_configmap, configmap,
                  &migration->products.items[i].configmaps) {
            intern_add(&layer_ids, layer_id(arena, configmap->ns, configmap->name), NULL);
            VEC_PUSH(arena, &products, i);
        }
    }
    for (size_t i = 0; i < end_state->layers.count; i++) {
        const struct layer *layer = end_state->layers.items[i];
        size_t number = intern_find(&layer_ids, layer->id);
        size_t product = number < products.count ? products.items[number] : NO_INDEX;
        problem_place_layer(problem, layer, AFTER, (condition){0}, product != NO_INDEX);
        if (layer->is_baseline)
            finder->baseline = *VEC_LAST(&problem->layers);
        while (finder->owners.count < problem->rule_count)
            VEC_PUSH(arena, &finder->owners, product);
    }
}

static bool has_opaque(const struct layer *layer, enum rule_kind kind)
{
    return layer->rules[kind].count && rule_is_opaque(layer->rules[kind].items);
}

/* A test must pass whatever the opaque lines match, so none may be asked before its rule, or filter
 * it. Goes through the rules in the order in which place_end_state() placed them. */
static void mark_unfit(bool *flag, const struct ruleset *end_state)
{
    bool follows_opaque = false;
    VEC_EACH (const struct layer *const, layer, &end_state->layers) {
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind])
                *flag++ = follows_opaque || rule_is_opaque(rule) ||
                          (kinds[kind].role != ROLE_IGNORE && has_opaque(*layer, KIND_IGNORE_KVS));
        follows_opaque |= has_opaque(*layer, KIND_SYNC_KVS);
    }
}

/* `syncrules test` fails a file without cases, so a product whose lines decide nothing yet gets
 * one about its own ConfigMap. A team's CI sees no other layer than the baseline. */
static void add_last_resort(struct product *product, struct arena *arena,
                            struct reference *reference, const struct ruleset *end_state)
{
    const struct planned_configmap *configmap = product->configmaps.items;
    struct event event = {EVENT_DELETE,
                          str_printf(arena, "/registry/configmaps/%.*s/%.*s",
                                     STR_ARG(configmap->ns), STR_ARG(configmap->name))};
    struct verdict verdict;
    if (reference_decide(&verdict, reference, end_state, &event, 0) == 0 &&
        (!verdict.layer || verdict.layer->is_baseline))
        VEC_PUSH(arena, &product->tests,
                 (struct product_test){
                     .name = STR("own ConfigMap"), .event = event, .action = verdict.action});
}

void find_product_tests(struct migration *migration, struct arena *arena,
                        const struct ruleset *end_state, const struct plan_options *options,
                        struct diags *diags)
{
    struct arena scratch = {0};
    size_t product_count = migration->products.count;
    struct finder finder = {
        arena, .found = ARENA_ARRAY(&scratch, struct product_test, product_count * CASE_COUNT)};
    struct problem *problem = problem_create(&scratch, 0, options->budget, diags);
    problem_share_patterns(problem, options->patterns);
    place_end_state(&finder, problem, migration, end_state);
    problem_place_layer(problem, ruleset_baseline(end_state), BEFORE, (condition){0}, false);
    finder.is_unfit = ARENA_ARRAY(&scratch, bool, problem->rule_count);
    mark_unfit(finder.is_unfit, end_state);
    /* A PUT is the easier one to try on a cluster, so a DELETE only fills a gap. */
    for (finder.event = 0; finder.event < EVENT_COUNT; finder.event++)
        walk_keys_under(problem, STR(""),
                        &(struct walk){.ask = find_in_region,
                                       .give_up = NULL,
                                       .context = &finder,
                                       .changed_only = true,
                                       .done = finder.event == EVENT_PUT ? finder.is_unfit : NULL,
                                       .unprepared = true});

    for (size_t i = 0; i < product_count * CASE_COUNT; i++)
        if (finder.found[i].name.len)
            VEC_PUSH(arena, &migration->products.items[i / CASE_COUNT].tests, finder.found[i]);
    VEC_EACH (struct product, product, &migration->products)
        if (product->configmaps.count && !product->tests.count)
            add_last_resort(product, arena, problem->reference, end_state);
    arena_release(&scratch);
}
