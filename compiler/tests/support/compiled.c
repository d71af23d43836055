#include "support/compiled.h"

#include "base/escape.h"
#include "snapshot/compile.h"
#include "snapshot/open.h"
#include "support/random_rules.h"

struct compiled compiled_create(struct arena *arena, struct ruleset set, unsigned reading)
{
    struct compiled compiled = {set, reading, .reference = reference_create(arena, test_diags)};
    assert_ok(snapshot_compile(&compiled.bytes, arena, &set, reading, STR(""), test_diags));
    const sr_snapshot *snapshot;
    assert_ok(snapshot_open_bytes(&snapshot, arena, compiled.bytes, "snapshot.bin", test_diags));
    compiled.snapshot = (sr_snapshot *)snapshot;
    return compiled;
}

struct compiled compiled_from_text(const char *text)
{
    return compiled_create(test_arena, ruleset_from_text(test_arena, text), 0);
}

sr_event event_for_library(const struct event *event)
{
    sr_event_type put = event->value_unknown ? SR_PUT_KEY_ONLY : SR_PUT;
    return (sr_event){event->type == EVENT_PUT ? put : SR_DELETE, event->key.ptr, event->key.len,
                      event->value.ptr, event->value.len};
}

static sr_verdict verdict_for_library(const struct ruleset *set, const struct verdict *verdict)
{
    static const sr_action actions[] = {
        [ACTION_UNKNOWN] = SR_ACTION_UNKNOWN,
        [ACTION_IGNORE] = SR_ACTION_IGNORE,
        [ACTION_SYNC] = SR_ACTION_SYNC,
        [ACTION_DELETE] = SR_ACTION_DELETE,
    };
    if (!verdict->layer)
        return (sr_verdict){actions[verdict->action], SR_NONE, SR_NONE};
    uint32_t layer = 0;
    size_t rule = (size_t)(verdict->rule - verdict->layer->rules[verdict->rule->kind].items);
    for (; set->layers.items[layer] != verdict->layer; layer++)
        rule += layer_rule_count(set->layers.items[layer]);
    for (enum rule_kind kind = 0; kind < verdict->rule->kind; kind++)
        rule += verdict->layer->rules[kind].count;
    return (sr_verdict){actions[verdict->action], layer, (uint32_t)rule};
}

static bool same_verdict(sr_verdict a, sr_verdict b)
{
    return a.action == b.action && a.layer == b.layer && a.rule == b.rule;
}

/* The name of a call that disagrees, or NULL. */
static const char *dissenter(const sr_snapshot *snapshot, const sr_event *event,
                             sr_verdict expected)
{
    sr_verdict verdict;
    sr_action action;
    sr_decide_batch(snapshot, event, 1, &verdict);
    sr_action_batch(snapshot, event, 1, &action);
    if (!same_verdict(sr_decide(snapshot, event), expected))
        return "sr_decide";
    if (!same_verdict(verdict, expected))
        return "sr_decide_batch";
    if (action != expected.action)
        return "sr_action_batch";
    if (event->type == SR_PUT &&
        sr_should_sync_put(snapshot, event->key, event->key_len, event->value, event->value_len) !=
            (action == SR_ACTION_SYNC))
        return "sr_should_sync_put";
    if (event->type == SR_DELETE &&
        sr_should_sync_delete(snapshot, event->key, event->key_len) != (action == SR_ACTION_DELETE))
        return "sr_should_sync_delete";
    return NULL;
}

/* A copy with nothing on either side, so that a sanitizer sees any read outside it. */
static char *exact_copy(struct str s)
{
    char *copy = s.len ? malloc(s.len) : NULL;
    return copy ? memcpy(copy, s.ptr, s.len) : NULL;
}

enum action compiled_check(const struct compiled *compiled, const struct event *event)
{
    struct verdict verdict;
    assert_ok(
        reference_decide(&verdict, compiled->reference, &compiled->set, event, compiled->reading));
    sr_verdict expected = verdict_for_library(&compiled->set, &verdict);

    char *key = exact_copy(event->key), *value = exact_copy(event->value);
    sr_event asked = event_for_library(event);
    asked.key = key;
    asked.value = value;
    sr_snapshot portable = *compiled->snapshot;
    portable.use_vectors = false;
    const char *call = dissenter(compiled->snapshot, &asked, expected);
    call = call ? call : dissenter(&portable, &asked, expected);
    free(key);
    free(value);
    if (call)
        test_fail("%s should say %s by rule %u\nreading %u, %s '%s', value '%s'%s\n%s", call,
                  action_name(verdict.action), expected.rule, compiled->reading,
                  event_name(event->type), escaped(test_arena, escape_terminal, event->key),
                  escaped(test_arena, escape_terminal, event->value),
                  event->value_unknown ? " (unknown)" : "",
                  ruleset_to_text(test_arena, &compiled->set).ptr);
    return verdict.action;
}

bool compiled_check_key(const struct compiled *compiled, struct str key)
{
    return compiled_check(compiled, &(struct event){EVENT_PUT, key}) == ACTION_SYNC;
}

size_t compiled_group_count(const struct compiled *compiled, enum group_type type)
{
    struct bytes groups = section_at(compiled->snapshot, SECTION_AUTOMATA);
    size_t count = 0;
    for (size_t off = 0; off < groups.len; off += load32(groups.ptr + off + GROUP_LEN))
        count += load32(groups.ptr + off + GROUP_TYPE) == type;
    return count;
}
