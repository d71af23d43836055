#include "rollout/outranked.h"

#include "snapshot/compile.h"
#include "snapshot/open.h"

static void try_rule(struct outranked *found, const sr_snapshot *snapshot,
                     const struct ruleset *set, size_t position, const struct rule *rule)
{
    bool opaque = kvs_is_opaque(str_of_text(sr_snapshot_info(snapshot).kvs_separator));
    sr_event_type put = opaque ? SR_PUT_KEY_ONLY : SR_PUT;
    const struct kind_info *kind = &kinds[rule->kind];
    if (rule->pattern || rule_is_opaque(rule) ||
        (kind->role != ROLE_IGNORE && kind->role != ROLE_CANDIDATE))
        return;
    for (enum event_type event = 0; event < EVENT_COUNT; event++) {
        sr_event question = {.type = event == EVENT_PUT ? put : SR_DELETE,
                             .key = rule->key.ptr,
                             .key_len = rule->key.len,
                             .value = rule->substring.ptr,
                             .value_len = rule->substring.len};
        sr_verdict answer = sr_decide(snapshot, &question);
        bool ignored = answer.action == SR_ACTION_IGNORE;
        if (!kind->applies[event] || answer.layer >= position ||
            ignored == (kind->role == ROLE_IGNORE))
            continue;
        if (found->rule_count++ == 0) {
            found->rule = rule;
            found->winner = set->layers.items[answer.layer];
            found->action = ignored ? ACTION_IGNORE : action_replicating(event);
        }
        return;
    }
}

int outranked_find(outranked_vec *out, struct arena *arena, const struct ruleset *set,
                   unsigned reading, struct str kvs_separator, struct diags *diags)
{
    struct str bytes;
    const sr_snapshot *snapshot;
    if (snapshot_compile(&bytes, arena, set, reading, kvs_separator, diags) < 0 ||
        snapshot_open_bytes(&snapshot, arena, bytes, NULL, diags) < 0)
        return -1;
    for (size_t position = 0; position < set->layers.count; position++) {
        struct outranked found = {set->layers.items[position]};
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &found.layer->rules[kind])
                try_rule(&found, snapshot, set, position, rule);
        if (found.rule_count)
            VEC_PUSH(arena, out, found);
    }
    return 0;
}
