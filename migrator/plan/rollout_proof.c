#include "plan/rollout_proof.h"

#include "base/escape.h"
#include "prove/pre_sync.h"
#include "prove/problem_builder.h"

#define BACKWARDS "on the way back from where"

/* Every rule is placed as changed, so that this proof skips nothing. */

static void place_chart(struct states *states, const struct chart *chart, const size_t *cleaned_by)
{
    struct problem *problem = states->problem;
    struct layer *baseline = layer_create(problem->arena, chart->ns, chart->name, chart->weight);
    baseline->is_baseline = true;
    const struct placed_layer *before = problem_add_layer(problem, baseline, BEFORE);
    const struct placed_layer *after = problem_add_layer(problem, baseline, AFTER);
    proof_line_vec lines = chart_proof_lines(problem->arena, chart);
    VEC_EACH (const struct proof_line, each, &lines) {
        condition when;
        if (!states_baseline_condition(&when, states, each->line))
            continue;
        problem_place(problem, before, &each->line->rule, when, true);
        if (each->entry != NO_INDEX && cleaned_by[each->entry] != NO_INDEX)
            when = states_and(states, when, cleaned_by[each->entry], false);
        problem_place(problem, after, &each->line->rule, when, true);
    }
}

static void place_layer(struct states *states, const struct layer *layer,
                        const chart_lines_vec *charts, enum side side, condition when)
{
    const struct placed_layer *home = problem_add_layer(states->problem, layer, side);
    conditional_rule_vec rules = states_rules_of(states, layer, charts, when);
    VEC_EACH (const struct conditional_rule, each, &rules)
        problem_place(states->problem, home, each->rule, each->when, true);
}

/* The variable that applies each of the products' ConfigMaps, by id. */
struct successors {
    const struct intern *ids;
    const index_vec *applied;
};

static void place_other(struct states *states, const struct rollout *rollout,
                        const struct successors *successors, const struct layer *layer,
                        condition when)
{
    size_t successor = intern_find(successors->ids, layer->id);
    place_layer(states, layer, &rollout->other_charts, BEFORE, when);
    if (successor < successors->applied->count)
        when = states_and(states, when, successors->applied->items[successor], false);
    place_layer(states, layer, &rollout->other_charts, AFTER, when);
}

static void place_others(struct states *states, const struct rollout *rollout,
                         const struct successors *successors)
{
    struct arena *arena = states->problem->arena;
    struct intern unsettled_ids = {arena};
    VEC_EACH (const struct unsettled, unsettled, &rollout->unsettled) {
        const struct layer *expected = ruleset_find(&rollout->others, unsettled->id);
        size_t otherwise = states_add_variable(
            states, PHRASE(arena, "not-settled", TEXT_ARGUMENT("configMap", unsettled->id)));
        intern_add(&unsettled_ids, unsettled->id, NULL);
        if (expected)
            place_other(states, rollout, successors, expected,
                        states_and(states, (condition){0}, otherwise, false));
        if (unsettled->instead)
            place_other(states, rollout, successors, unsettled->instead,
                        states_and(states, (condition){0}, otherwise, true));
    }
    VEC_EACH (const struct layer *const, layer, &rollout->others.layers)
        if (intern_find(&unsettled_ids, (*layer)->id) == INTERN_ABSENT)
            place_other(states, rollout, successors, *layer, (condition){0});
}

static void place_rollout(struct states *states, const struct rollout *rollout)
{
    struct problem *problem = states->problem;
    size_t entry_count = rollout->chart->entries.count;
    size_t *cleaned_by = ARENA_ARRAY(problem->arena, size_t, entry_count);
    for (size_t i = 0; i < entry_count; i++)
        cleaned_by[i] = NO_INDEX;

    struct intern configmap_ids = {problem->arena};
    index_vec applied = {0}; /* by those ids */
    VEC_EACH (const struct rollout_product, product, &rollout->products) {
        const struct layer *const *layers = product->configmaps.layers.items;
        size_t count = product->configmaps.layers.count;
        struct product_variables variables =
            states_add_product(states, product->name, layers, count);

        VEC_EACH (const size_t, entry, &product->entries) {
            assert(*entry < entry_count && cleaned_by[*entry] == NO_INDEX); /* one owner each */
            cleaned_by[*entry] = variables.cleaned_up;
        }
        for (size_t i = 0; i < count; i++) {
            if (rollout->kind == ROLLOUT_TAKING_BACK)
                states->meanings.items[variable_applied(variables, i)].code = "is-taken-back";
            bool added;
            intern_add(&configmap_ids, layers[i]->id, &added);
            if (added)
                VEC_PUSH(problem->arena, &applied, variable_applied(variables, i));
            place_layer(states, layers[i], &rollout->charts, AFTER,
                        states_and(states, (condition){0}, variable_applied(variables, i), true));
        }
    }
    assert(applied.count == configmap_ids.keys.count);
    place_chart(states, rollout->chart, cleaned_by);

    struct successors successors = {&configmap_ids, &applied};
    place_others(states, rollout, &successors);
}

static struct str describe_witness(struct arena *arena, const struct states *states,
                                   const struct witness *witness, bool backwards)
{
    struct example example = states_example(arena, states, witness);
    struct buf text = {arena};
    buf_printf(&text, "a %s of ", event_name(example.event));
    escape_quoted(&text, example.key);
    if (holds_opaque_tokens(example.value)) {
        buf_printf(&text, " that matches %s", opaque_lines_text(arena, example.value).ptr);
    } else if (example.value.len) {
        buf_puts(&text, " with the value ");
        escape_quoted(&text, example.value);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct decision *decision = &witness->decisions[backwards ? AFTER - side : side];
        buf_printf(&text, " %s %s, by %s,", side == BEFORE ? "turns from" : "to",
                   action_name(decision->action),
                   decision->rule ? phrase_text(arena, cite_placed_rule(arena, decision->rule)).ptr
                                  : "no rule");
    }
    buf_printf(&text, " %s %s", backwards ? BACKWARDS : "when",
               phrase_text(arena, example.state).ptr);
    if (example.reading)
        buf_printf(&text, ", under the reading %s", reading_text(arena, example.reading).ptr);
    return buf_str(&text);
}

static struct rollout_proof prove_states(struct arena *arena, const struct states *states,
                                         bool backwards)
{
    struct problem *problem = states->problem;
    struct comparison comparison = {.first_only = true, .arena = problem->arena};
    compare_keys_under(&comparison, problem, STR(""));
    if (comparison.differences.count)
        return (struct rollout_proof){
            PROOF_DIFFERENT,
            describe_witness(arena, states, comparison.differences.items, backwards)};
    if (comparison.open_questions.count)
        return (struct rollout_proof){PROOF_UNDECIDED,
                                      str_printf(arena, "the budget ran out on keys under '%.*s'",
                                                 STR_ARG(comparison.open_questions.items->prefix))};

    struct pre_sync_difference difference = {0};
    struct rollout_proof proof = {compare_pre_sync(&difference, problem->arena, problem)};
    if (proof.result == PROOF_UNDECIDED)
        proof.failure = STR("the budget ran out on the pre-sync list");
    if (proof.result == PROOF_DIFFERENT)
        proof.failure = str_printf(
            arena, "the pre-sync list changes at '%.*s' %s %s",
            STR_ARG(rule_shown(&(struct rule){.text = difference.prefix, .is_stand_in = true})),
            backwards ? BACKWARDS : "when",
            phrase_text(arena, states_describe(arena, states, &difference.true_variables)).ptr);
    return proof;
}

struct rollout_proof rollout_prove(struct arena *arena, const struct rollout *rollout,
                                   uint64_t budget, struct diags *diags)
{
    struct arena scratch = {0};
    struct problem *problem = problem_create(&scratch, EVERY_READING, budget, diags);
    problem_share_patterns(problem, rollout->patterns);
    struct states states =
        states_create(problem, rollout->chart->switches.items, rollout->chart->switches.count);
    place_rollout(&states, rollout);
    struct rollout_proof proof = prove_states(arena, &states, rollout->kind == ROLLOUT_RESTORING);
    arena_release(&scratch);
    return proof;
}
