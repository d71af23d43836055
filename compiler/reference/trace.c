#include "reference/trace.h"

struct tracer {
    struct arena *arena;
    struct reference *reference;
    unsigned reading;
    struct event event, fullest; /* the same event, unless the value is unknown */
    struct layer_answer answer, fullest_answer;
};

/* A value that holds the substring of every kvs rule that fits the key. */
static struct str fullest_value(struct arena *arena, const struct layer *layer, struct str key)
{
    struct buf value = {arena};
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            if (rule->substring.len && str_starts(key, rule->key))
                buf_add(&value, rule->substring);
    return buf_str(&value);
}

static bool is_filter(const struct rule *rule)
{
    return rule && kinds[rule->kind].role == ROLE_FILTER;
}

/* For a rule that matches, if perhaps only with the fullest value, in a layer that is asked. */
static enum effect effect_of(const struct tracer *tracer, const struct rule *rule)
{
    const struct layer_answer *answer = &tracer->answer;
    if (rule == answer->verdict.rule)
        return EFFECT_DECIDES;
    if (rule == answer->first)
        return EFFECT_FILTERED;
    if (!is_filter(rule))
        return answer->first ? EFFECT_SHADOWED : EFFECT_DEPENDS;
    if (is_filter(answer->verdict.rule))
        return EFFECT_SHADOWED;
    return is_filter(tracer->fullest_answer.verdict.rule) ? EFFECT_DEPENDS : EFFECT_IDLE;
}

static int add_matches(struct trace_step *step, const struct tracer *tracer, const rule_vec *rules)
{
    VEC_EACH (const struct rule, rule, rules) {
        int matches =
            reference_rule_matches(tracer->reference, rule, &tracer->fullest, tracer->reading);
        if (matches < 0)
            return -1;
        if (matches)
            VEC_PUSH(tracer->arena, &step->matches,
                     (struct trace_match){rule,
                                          step->asked ? effect_of(tracer, rule) : EFFECT_SHADOWED});
    }
    return 0;
}

static int trace_layer(struct trace_step *step, struct tracer *tracer)
{
    const struct layer *layer = step->layer;
    if (tracer->event.value_unknown)
        tracer->fullest.value = fullest_value(tracer->arena, layer, tracer->event.key);
    if (reference_ask_layer(&tracer->answer, tracer->reference, layer, &tracer->event,
                            tracer->reading) ||
        reference_ask_layer(&tracer->fullest_answer, tracer->reference, layer, &tracer->fullest,
                            tracer->reading))
        return -1;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        if (kinds[kind].applies[tracer->event.type] &&
            add_matches(step, tracer, &layer->rules[kind]))
            return -1;
    return 0;
}

int reference_trace(trace_step_vec *steps, struct arena *arena, struct reference *reference,
                    const struct ruleset *set, const struct event *event, unsigned reading)
{
    struct tracer tracer = {.arena = arena,
                            .reference = reference,
                            .reading = reading,
                            .event = *event,
                            .fullest = *event};
    if (event->value_unknown)
        tracer.event.value = STR("");
    *steps = (trace_step_vec){0};
    bool asked = true;
    VEC_EACH (const struct layer *const, layer, &set->layers) {
        struct trace_step step = {*layer, asked};
        if (trace_layer(&step, &tracer))
            return -1;
        VEC_PUSH(arena, steps, step);
        asked = asked && !tracer.answer.verdict.layer;
    }
    return 0;
}
