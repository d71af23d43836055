#include "evaluate/decider.h"

#include "snapshot/compile.h"
#include "snapshot/open.h"

#include <assert.h>

static void number_rules(struct decider *decider, struct arena *arena)
{
    size_t count = ruleset_rule_count(&decider->set), number = 0;
    decider->rules = ARENA_ARRAY(arena, const struct rule *, count);
    decider->decided = ARENA_ARRAY(arena, bool, count);
    for (size_t i = 0; i < decider->set.layers.count; i++)
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &decider->set.layers.items[i]->rules[kind])
                decider->rules[number++] = rule;
}

int decider_compile(struct decider *out, struct arena *arena, const struct ruleset *set,
                    unsigned reading, struct str kvs_separator, struct diags *diags)
{
    *out =
        (struct decider){.reading = reading, .opaque = kvs_is_opaque(kvs_separator), .set = *set};
    number_rules(out, arena);
    struct str bytes;
    if (snapshot_compile(&bytes, arena, &out->set, reading, kvs_separator, diags) < 0)
        return -1;
    return snapshot_open_bytes(&out->snapshot, arena, bytes, NULL, diags);
}

static int recover_layer(struct decider *decider, struct arena *arena, const sr_layer *stored,
                         struct str kvs_separator, struct diags *diags)
{
    struct str name = str_of_text(stored->source), ns = {0};
    str_next(&ns, &name, '/');
    struct layer *layer = layer_create(arena, ns, name, stored->weight);
    layer->is_baseline = stored->is_baseline;
    VEC_PUSH(arena, &decider->set.layers, layer);
    sr_rule rule;
    for (uint32_t i = 0; i < stored->rule_count; i++) {
        if (!sr_rule_get(decider->snapshot, stored->first_rule + i, &rule))
            return -1;
        enum rule_kind kind = kind_of_data_key(str_of(rule.data_key));
        if (kind == KIND_COUNT ||
            layer_add_rule(layer, arena, kind, str_copy(arena, str_of_text(rule.text)), NO_LOCATION,
                           kvs_separator, diags) < 0)
            return -1;
    }
    return 0;
}

int decider_recover_rules(struct decider *decider, struct arena *arena, const char *path,
                          struct diags *diags)
{
    sr_info info = sr_snapshot_info(decider->snapshot);
    sr_layer layer;
    struct str separator = decider->opaque ? STR(KVS_OPAQUE) : str_of_text(info.kvs_separator);
    int status = 0;
    for (uint32_t i = 0; status == 0 && sr_layer_get(decider->snapshot, i, &layer); i++)
        status = recover_layer(decider, arena, &layer, separator, diags);
    number_rules(decider, arena);
    if (status == 0 && ruleset_rule_count(&decider->set) == info.rule_count)
        return 0;
    diag_error(diags, (struct location){path}, "damaged-snapshot",
               "the snapshot's rules are damaged");
    return diag_fix(diags, "restore the snapshot, or compile it again");
}

sr_event decider_event(const struct event *event)
{
    sr_event_type put = event->value_unknown ? SR_PUT_KEY_ONLY : SR_PUT;
    return (sr_event){.type = event->type == EVENT_DELETE ? SR_DELETE : put,
                      .key = event->key.ptr,
                      .key_len = event->key.len,
                      .value = event->value.ptr,
                      .value_len = event->value.len};
}

sr_verdict decider_ask(const struct decider *decider, const struct event *event)
{
    sr_event question = decider_event(event);
    if (decider->opaque && question.type == SR_PUT)
        question.type = SR_PUT_KEY_ONLY;
    return sr_decide(decider->snapshot, &question);
}

enum action decider_action(sr_action action)
{
    static const enum action actions[] = {
        [SR_ACTION_UNKNOWN] = ACTION_UNKNOWN,
        [SR_ACTION_IGNORE] = ACTION_IGNORE,
        [SR_ACTION_SYNC] = ACTION_SYNC,
        [SR_ACTION_DELETE] = ACTION_DELETE,
    };
    return actions[action];
}

struct verdict decider_verdict(struct decider *decider, sr_verdict answer)
{
    struct verdict verdict = {decider_action(answer.action)};
    if (answer.rule == SR_NONE)
        return verdict;
    assert(decider->rules && answer.layer < decider->set.layers.count);
    decider->decided[answer.rule] = true;
    verdict.layer = decider->set.layers.items[answer.layer];
    verdict.rule = decider->rules[answer.rule];
    return verdict;
}

struct verdict decider_decide(struct decider *decider, const struct event *event)
{
    return decider_verdict(decider, decider_ask(decider, event));
}

struct coverage decider_coverage(struct arena *arena, const struct decider *decider)
{
    struct coverage coverage = {0};
    size_t number = 0;
    for (size_t i = 0; i < decider->set.layers.count; i++) {
        const struct layer *layer = decider->set.layers.items[i];
        for (size_t end = number + layer_rule_count(layer); number < end; number++) {
            const struct rule *rule = decider->rules[number];
            if (kinds[rule->kind].role == ROLE_SCOPE)
                continue;
            coverage.rule_count++;
            if (!decider->decided[number])
                VEC_PUSH(arena, &coverage.unused, (struct verdict){.layer = layer, .rule = rule});
        }
    }
    return coverage;
}
