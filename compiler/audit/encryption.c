/* What goes wrong with values that are copied as ciphertext. */
#include "audit/checks.h"

/* The first kvs rule that would change the item's verdict, if it could match. */
static struct verdict find_blind_rule(struct decider *decider, const struct item *item)
{
    struct event put = {.type = EVENT_PUT, .key = item->record->key, .value_unknown = true};
    if (decider->opaque || decider_decide(decider, &put).action != ACTION_UNKNOWN)
        return (struct verdict){0};
    put.value_unknown = false;
    VEC_EACH (const struct layer *const, layer, &decider->set.layers) {
        for (enum rule_kind kind = KIND_SYNC_KVS; kind <= KIND_IGNORE_KVS; kind++) {
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind]) {
                put.value = rule->substring;
                if (str_starts(put.key, rule->key) &&
                    decider_decide(decider, &put).action != item->verdict->action &&
                    !str_contains(item->record->value, rule->substring))
                    return (struct verdict){.layer = *layer, .rule = rule};
            }
        }
    }
    return (struct verdict){0};
}

/* What the standby's own API server writes. Its copies say nothing about that. */
struct own_writing {
    struct intern key_names;
    struct intern plain_resources;
};

static void note_own_writing(struct own_writing *own, const struct pair *pair, bool in_scope_too)
{
    VEC_EACH (const struct item, item, &pair->clusters[STANDBY].items) {
        if (item_is_on_both(item) || (item->verdict->action != ACTION_IGNORE && !in_scope_too))
            continue;
        if (item->state == OBJECT_ENCRYPTED)
            intern_add(&own->key_names, object_encryption_key(item->record->value), NULL);
        else if (item->state == OBJECT_READ)
            intern_add(&own->plain_resources, key_place(item->record->key).resource, NULL);
    }
}

static bool standby_lacks_key(const struct own_writing *own, const struct record *record)
{
    if (own->key_names.keys.count)
        return intern_find(&own->key_names, object_encryption_key(record->value)) == INTERN_ABSENT;
    return intern_find(&own->plain_resources, key_place(record->key).resource) != INTERN_ABSENT;
}

void check_encryption(struct findings *findings, struct pair *pair)
{
    struct arena scratch = {0};
    struct own_writing own = {{&scratch}, {&scratch}};
    /* A value that is in scope may be an old copy, so it counts only for want of better. */
    note_own_writing(&own, pair, false);
    if (!own.key_names.keys.count)
        note_own_writing(&own, pair, true);
    VEC_EACH (const struct item, item, &pair->clusters[PRIMARY].items) {
        if (item->state != OBJECT_ENCRYPTED)
            continue;
        const struct record *record = item->record;
        struct verdict blind = find_blind_rule(pair->decider, item);
        if (blind.rule)
            findings_add(findings,
                         (struct circumstances){CAUSE_KVS_ON_CIPHERTEXT, .verdict = blind},
                         (struct finding){&record->key});
        if (item->present && standby_lacks_key(&own, record))
            findings_add(findings,
                         (struct circumstances){.cause = CAUSE_OTHER_ENCRYPTION_KEY,
                                                .verdict = *item->verdict,
                                                .detail = object_encryption_key(record->value)},
                         (struct finding){&record->key});
    }
    arena_release(&scratch);
}
