#include "plan/states.h"

struct states states_create(struct family *family, const struct chart_switch *switches,
                            size_t switch_count)
{
    struct states states = {family, switches};
    for (size_t i = 0; i < switch_count; i++) {
        family_add_variable(family, 0);
        VEC_PUSH(family->arena, &states.meanings,
                 str_printf(family->arena, "%.*s is %s", STR_ARG(switches[i].name),
                            switches[i].value ? "false" : "true"));
    }
    return states;
}

size_t states_add_product(struct states *states, struct str name, const struct layer *const *layers,
                          size_t layer_count)
{
    struct arena *arena = states->family->arena;
    VEC_PUSH(arena, &states->meanings, str_printf(arena, "%.*s is cleaned up", STR_ARG(name)));
    for (size_t i = 0; i < layer_count; i++)
        VEC_PUSH(arena, &states->meanings, str_printf(arena, "%s is applied", layers[i]->id.ptr));
    return family_add_variable(states->family, layer_count);
}

condition states_and(const struct states *states, condition when, size_t variable, bool wanted)
{
    condition both = {0};
    VEC_EACH (const struct variable_test, test, &when)
        VEC_PUSH(states->family->arena, &both, *test);
    VEC_PUSH(states->family->arena, &both, (struct variable_test){variable, wanted});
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

struct str states_describe(struct arena *arena, const struct states *states,
                           const index_vec *true_variables)
{
    str_vec parts = {0};
    size_t cleaned = NO_INDEX;
    VEC_EACH (const size_t, variable, true_variables) {
        /* That a product is cleaned up already says that it is applied. */
        size_t leader = states->family->variables.items[*variable].leader;
        if (leader != cleaned)
            VEC_PUSH(arena, &parts, states->meanings.items[*variable]);
        if (leader == *variable)
            cleaned = leader;
    }
    return parts.count ? str_join(arena, &parts, " and ") : STR("nothing has been applied");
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

struct str describe_rule(struct arena *arena, const struct family_rule *placed)
{
    if (!placed)
        return STR("");
    const struct rule *rule = placed->rule;
    const struct layer *layer = placed->home->layer;
    struct str place =
        layer->is_baseline ? str_printf(arena, "baseline line %u", rule->loc.line) : layer->id;
    return str_printf(arena, "%s %.*s (%s)", kinds[rule->kind].data_key, STR_ARG(rule->text),
                      place.ptr);
}
