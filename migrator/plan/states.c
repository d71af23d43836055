#include "plan/states.h"

#include "prove/compare.h"
#include "prove/pre_sync.h"
#include "prove/problem_builder.h"

struct states states_create(struct problem *problem, const struct chart_switch *switches,
                            size_t switch_count)
{
    assert(problem->variables.count == 0); /* so that switch i gets variable i */
    struct states states = {problem, switches};
    for (size_t i = 0; i < switch_count; i++) {
        problem_add_variable(problem, 0);
        VEC_PUSH(problem->arena, &states.meanings,
                 PHRASE(problem->arena, "switch-is", TEXT_ARGUMENT("switch", switches[i].name),
                        TEXT_ARGUMENT("value", str_of(switches[i].value ? "false" : "true"))));
    }
    return states;
}

size_t states_add_variable(struct states *states, struct phrase meaning)
{
    VEC_PUSH(states->problem->arena, &states->meanings, meaning);
    return problem_add_variable(states->problem, 0);
}

struct product_variables states_add_product(struct states *states, struct str name,
                                            const struct layer *const *layers, size_t layer_count)
{
    struct arena *arena = states->problem->arena;
    VEC_PUSH(arena, &states->meanings,
             PHRASE(arena, "is-cleaned-up", TEXT_ARGUMENT("product", name)));
    for (size_t i = 0; i < layer_count; i++)
        VEC_PUSH(arena, &states->meanings,
                 PHRASE(arena, "is-applied", TEXT_ARGUMENT("configMap", layers[i]->id)));
    size_t cleaned_up = problem_add_variable(states->problem, layer_count);
    assert(states->meanings.count == states->problem->variables.count);
    return (struct product_variables){cleaned_up, layer_count};
}

condition states_and(const struct states *states, condition when, size_t variable, bool wanted)
{
    assert(variable < states->meanings.count);
    condition both = {0};
    VEC_EACH (const struct variable_test, test, &when)
        VEC_PUSH(states->problem->arena, &both, *test);
    VEC_PUSH(states->problem->arena, &both, (struct variable_test){variable, wanted});
    return both;
}

bool states_line_condition(condition *when, const struct states *states,
                           const struct chart_entry *line)
{
    *when = (condition){0};
    VEC_EACH (const struct switch_test, test, &line->tests) {
        const struct chart_switch *tested = &states->switches[test->switch_index];
        bool needs_change = test->wanted != tested->value;
        if (!tested->assumed)
            *when = states_and(states, *when, test->switch_index, needs_change);
        else if (needs_change)
            return false;
    }
    return true;
}

bool states_baseline_condition(condition *when, struct states *states,
                               const struct chart_entry *line)
{
    if (!states_line_condition(when, states, line))
        return false;
    if (line->rule.is_stand_in) {
        struct phrase meaning = PHRASE(states->problem->arena, "is-printed",
                                       NUMBER_ARGUMENT("line", line->rule.loc.line));
        *when = states_and(states, *when, states_add_variable(states, meaning), true);
    }
    return true;
}

condition states_both(const struct states *states, condition a, condition b)
{
    if (!a.count)
        return b;
    VEC_EACH (const struct variable_test, test, &b)
        a = states_and(states, a, test->variable, test->wanted);
    return a;
}

conditional_rule_vec states_rules_of(const struct states *states, const struct layer *layer,
                                     const chart_lines_vec *charts, condition when)
{
    struct arena *arena = states->problem->arena;
    const line_vec *lines = chart_lines_of(charts, layer);
    conditional_rule_vec rules = {0};
    for (enum rule_kind kind = 0; !lines && kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            VEC_PUSH(arena, &rules, (struct conditional_rule){rule, when});
    for (size_t i = 0; lines && i < lines->count; i++) {
        condition rendered;
        if (states_line_condition(&rendered, states, &lines->items[i]))
            VEC_PUSH(arena, &rules,
                     (struct conditional_rule){&lines->items[i].rule,
                                               states_both(states, rendered, when)});
    }
    return rules;
}

struct phrase states_describe(struct arena *arena, const struct states *states,
                              const index_vec *true_variables)
{
    struct phrase parts = {0};
    size_t cleaned = NO_INDEX;
    VEC_EACH (const size_t, variable, true_variables) {
        /* That a product is cleaned up already says that it is applied. */
        size_t leader = states->problem->variables.items[*variable].leader;
        if (leader != cleaned)
            parts = phrase_and(arena, parts, phrase_copy(arena, states->meanings.items[*variable]));
        if (leader == *variable)
            cleaned = leader;
    }
    return parts.code ? parts : FIXED_PHRASE("nothing-applied");
}

struct example states_example(struct arena *arena, const struct states *states,
                              const struct witness *witness)
{
    return (struct example){
        .event = witness->event.type,
        .key = str_copy(arena, witness->event.key),
        .value = str_copy(arena, witness->event.value),
        .reading = witness->reading,
        .state = states_describe(arena, states, &witness->true_variables),
        .before = witness->decisions[BEFORE].action,
        .after = witness->decisions[AFTER].action,
    };
}

struct phrase cite_baseline_rule(struct arena *arena, const struct rule *rule)
{
    return PHRASE(arena, rule->is_stand_in ? "generated-rule" : "baseline-rule",
                  TEXT_ARGUMENT("dataKey", str_of(kinds[rule->kind].data_key)),
                  TEXT_ARGUMENT("rule", rule_shown(rule)), NUMBER_ARGUMENT("line", rule->loc.line));
}

struct phrase cite_placed_rule(struct arena *arena, const struct placed_rule *placed)
{
    if (!placed)
        return (struct phrase){0};
    const struct rule *rule = placed->rule;
    const struct layer *layer = placed->home->layer;
    if (layer->is_baseline)
        return cite_baseline_rule(arena, rule);
    return PHRASE(arena, "layer-rule", TEXT_ARGUMENT("dataKey", str_of(kinds[rule->kind].data_key)),
                  TEXT_ARGUMENT("rule", rule->text), TEXT_ARGUMENT("layer", layer->id));
}

enum proof_result problem_find_difference(index_vec *setting, struct arena *arena,
                                          struct problem *problem)
{
    struct comparison comparison = {.first_only = true, .arena = arena};
    struct pre_sync_difference difference = {0};
    compare_keys_under(&comparison, problem, STR(""));
    enum proof_result result = comparison_result(&comparison);
    if (result == PROOF_SAME)
        result = compare_pre_sync(&difference, arena, problem);
    *setting = comparison.differences.count ? comparison.differences.items[0].true_variables
                                            : difference.true_variables;
    return result;
}
