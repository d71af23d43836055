#include "evaluate/explanation.h"

static struct verdict find_pre_sync(const struct ruleset *set, struct str key)
{
    VEC_EACH (const struct layer *const, layer, &set->layers)
        VEC_EACH (const struct rule, rule, &(*layer)->rules[KIND_PRE_SYNC])
            if (str_starts(key, rule->key))
                return (struct verdict){.layer = *layer, .rule = rule};
    return (struct verdict){0};
}

int explanation_find(struct explanation *out, struct arena *arena, struct decider *decider,
                     const struct event *put, struct diags *diags)
{
    struct event events[EVENT_COUNT] = {*put, {EVENT_DELETE, put->key}};
    events[EVENT_PUT].value_unknown |= decider->opaque;
    struct reference *reference = reference_create(arena, diags);
    *out = (struct explanation){.key = put->key,
                                .opaque = decider->opaque,
                                .pre_sync = find_pre_sync(&decider->set, put->key)};
    for (enum event_type type = 0; type < EVENT_COUNT; type++) {
        out->verdicts[type] = decider_decide(decider, &events[type]);
        if (reference_trace(&out->steps[type], arena, reference, &decider->set, &events[type],
                            decider->reading))
            return -1;
    }
    return 0;
}
