/* What goes wrong with values that are copied as ciphertext. */
#include "audit/checks.h"

/* The first kvs rule that would change the item's verdict, if it could see the plaintext. */
static struct verdict find_blind_rule(struct arena *scratch, const struct pair *pair,
                                      const struct item *item)
{
    struct decider *decider = pair->decider;
    struct event put = {.type = EVENT_PUT, .key = item->record->key, .value_unknown = true};
    if (decider->opaque || decider_decide(decider, &put).action != ACTION_UNKNOWN)
        return (struct verdict){0};
    struct str plain = store_value(scratch, pair->clusters[PRIMARY].store, item->record);
    put.value_unknown = false;
    VEC_EACH (const struct layer *const, layer, &decider->set.layers) {
        for (enum rule_kind kind = KIND_SYNC_KVS; kind <= KIND_IGNORE_KVS; kind++) {
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind]) {
                put.value = rule->substring;
                if (str_starts(put.key, rule->key) &&
                    (item->state == OBJECT_ENCRYPTED || str_contains(plain, rule->substring)) &&
                    decider_decide(decider, &put).action != item->verdict->action &&
                    !str_contains(item->record->value, rule->substring))
                    return (struct verdict){.layer = *layer, .rule = rule};
            }
        }
    }
    return (struct verdict){0};
}

void check_kvs_on_ciphertext(struct findings *findings, struct pair *pair)
{
    VEC_EACH (struct item, item, &pair->clusters[PRIMARY].items) {
        if (!item->is_ciphertext)
            continue;
        struct arena scratch = {0};
        struct verdict blind = find_blind_rule(&scratch, pair, item);
        if (blind.rule)
            findings_add(findings,
                         (struct circumstances){CAUSE_KVS_ON_CIPHERTEXT, .verdict = blind},
                         (struct finding){&item->record->key, item});
        arena_release(&scratch);
    }
}

/* What the standby's own API server writes. Its copies say nothing about that. */
struct own_writing {
    struct intern key_names;
    struct intern unopened_key_names; /* of values that none of the given keys opens */
    struct intern plain_resources;
};

static void note_own_writing(struct own_writing *own, const struct pair *pair, bool in_scope_too)
{
    VEC_EACH (const struct item, item, &pair->clusters[STANDBY].items) {
        if (item_is_on_both(item) || (item->verdict->action != ACTION_IGNORE && !in_scope_too))
            continue;
        if (item->state == OBJECT_ENCRYPTED)
            intern_add(&own->unopened_key_names, object_encryption_key(item->record->value), NULL);
        if (item->is_ciphertext)
            intern_add(&own->key_names, object_encryption_key(item->record->value), NULL);
        else if (item->state == OBJECT_READ)
            intern_add(&own->plain_resources, pair_place(pair, item->record->key).resource, NULL);
    }
}

/* Why the standby cannot read a copy, as far as its own values show; or CAUSE_COUNT. */
static enum cause judge_by_values(const struct own_writing *own, const struct pair *pair,
                                  const struct item *copy)
{
    if (!copy->is_ciphertext)
        return CAUSE_COUNT;
    struct str name = object_encryption_key(copy->record->value);
    struct str resource = pair_place(pair, copy->record->key).resource;
    if (copy->state != OBJECT_ENCRYPTED &&
        intern_find(&own->unopened_key_names, name) != INTERN_ABSENT)
        return CAUSE_WRONG_KEY;
    bool lacks_key = own->key_names.keys.count
                         ? intern_find(&own->key_names, name) == INTERN_ABSENT
                         : intern_find(&own->plain_resources, resource) != INTERN_ABSENT;
    return lacks_key ? CAUSE_OTHER_ENCRYPTION_KEY : CAUSE_COUNT;
}

/* The same, by its own file. Without identity among its providers, it cannot read plaintext. */
static enum cause judge_by_keys(const struct pair *pair, const struct item *copy)
{
    struct key_place place = pair_place(pair, copy->record->key);
    /* An aggregated API server has a file of its own. */
    if (!place.name.len || copy->state == OBJECT_NO_VALUE ||
        pair_find_kind(pair, copy->type->api_version, STR(""))->in[PRIMARY].item)
        return CAUSE_COUNT;
    enum opening opening = keyring_serve(pair->standby_keys, place, copy->record);
    return opening == OPENING_NO_KEY      ? CAUSE_NO_PROVIDER
           : opening == OPENING_WRONG_KEY ? CAUSE_WRONG_KEY
                                          : CAUSE_COUNT;
}

void check_encryption(struct findings *findings, struct pair *pair)
{
    struct arena scratch = {0};
    struct own_writing own = {{&scratch}, {&scratch}, {&scratch}};
    /* A value that is in scope may be an old copy, so it counts only for want of better. */
    note_own_writing(&own, pair, false);
    if (!own.key_names.keys.count)
        note_own_writing(&own, pair, true);
    VEC_EACH (struct item, copy, &pair->clusters[PRIMARY].items) {
        if (!copy->present)
            continue;
        enum cause cause =
            pair->standby_keys ? judge_by_keys(pair, copy) : judge_by_values(&own, pair, copy);
        if (cause == CAUSE_COUNT)
            continue;
        struct str name =
            copy->is_ciphertext ? object_encryption_key(copy->record->value) : STR("identity");
        findings_add(findings,
                     (struct circumstances){cause, .verdict = *copy->verdict, .detail = name},
                     (struct finding){&copy->record->key, copy});
    }
    arena_release(&scratch);
}
