#include "audit/mend.h"

#include "base/utf8.h"

static const struct mend *keep(struct pair *pair, struct mend mend)
{
    /* A name may hold what a line cannot. */
    struct str line = mend.text;
    if (!mend.layer || !rule_line_trim(&line) || line.len != mend.text.len || !utf8_valid(line) ||
        str_find_byte(line, '\n') != STR_NOT_FOUND)
        return NULL;
    return arena_copy(pair->arena, &mend, 1, sizeof mend);
}

static const struct mend *add(struct pair *pair, const struct layer *layer, enum rule_kind kind,
                              struct str text)
{
    return keep(pair, (struct mend){.edit = MEND_ADD, .kind = kind, .layer = layer, .text = text});
}

static const struct mend *remove_rule(struct pair *pair, const struct verdict *verdict)
{
    return keep(pair, (struct mend){.edit = MEND_REMOVE,
                                    .kind = verdict->rule->kind,
                                    .layer = verdict->layer,
                                    .text = verdict->rule->text});
}

/* "/registry/secrets/", or with_ns "/registry/secrets/NAMESPACE/". */
static struct str folder_of(struct str key, bool with_ns)
{
    struct key_place place = key_place(key);
    if (!place.name.len)
        return key;
    return str_slice(key, 0,
                     with_ns ? key.len - place.name.len : place.root.len + place.resource.len + 1);
}

/* Would a prefix line of this kind overrule an ignore, or reach an object of the standby's own? */
static bool is_harmed(const struct item *item, enum rule_kind kind)
{
    if (item->verdict->action == ACTION_SYNC)
        return false;
    return kind == KIND_DELETE_PREFIX || item->role == STANDBY || item->verdict->rule;
}

/* A prefix covers tomorrow's objects too, so it is the better line wherever it does no harm. */
static const struct mend *add_prefix(struct pair *pair, const struct layer *layer,
                                     enum rule_kind kind, struct str prefix)
{
    const uint64_t identity[] = {(uintptr_t)layer, kind, str_hash(prefix)};
    bool added, harmless = true;
    size_t number =
        intern_add(&pair->mended_prefixes, INTERN_KEY(identity, COUNT_OF(identity)), &added);
    if (!added)
        return pair->prefix_mends.items[number];
    for (enum role role = 0; role < ROLE_COUNT && pair->clusters[role].store; role++) {
        const struct cluster *cluster = &pair->clusters[role];
        for (size_t i = record_lower_bound(&cluster->store->records, prefix);
             i < cluster->items.count && str_starts(cluster->items.items[i].record->key, prefix);
             i++)
            harmless &= !is_harmed(&cluster->items.items[i], kind);
    }
    VEC_PUSH(pair->arena, &pair->prefix_mends, harmless ? add(pair, layer, kind, prefix) : NULL);
    return *VEC_LAST(&pair->prefix_mends);
}

const struct mend *mend_by_ignoring(struct pair *pair, const struct item *copy)
{
    return item_is_copy(copy)
               ? add(pair, copy->verdict->layer, KIND_IGNORE_EQUAL, copy->record->key)
               : NULL;
}

static bool is_filtered(const struct layer *layer, const struct record *record)
{
    VEC_EACH (const struct rule, filter, &layer->rules[KIND_IGNORE_KVS])
        if (str_starts(record->key, filter->key) && str_contains(record->value, filter->substring))
            return true;
    return false;
}

const struct mend *mend_by_copying(struct pair *pair, const struct item *needed,
                                   const struct item *copy)
{
    if (!needed || needed->role != PRIMARY || needed->twin)
        return NULL;
    const struct verdict *verdict = needed->verdict;
    const struct layer *layer = verdict->layer ? verdict->layer : copy->verdict->layer;
    struct str key = needed->record->key;
    /* Someone named this very key, or its value: the dependent had better stay behind too. */
    if (!layer || (verdict->rule && verdict->rule->kind != KIND_IGNORE_PREFIX) ||
        is_filtered(layer, needed->record))
        return NULL;
    const struct mend *wide = !verdict->rule && key_place(key).is_custom
                                  ? add_prefix(pair, layer, KIND_SYNC_PREFIX, folder_of(key, true))
                                  : NULL;
    return wide ? wide : add(pair, layer, KIND_SYNC_EQUAL, key);
}

const struct mend *mend_by_deleting(struct pair *pair, struct str key,
                                    const struct verdict verdicts[EVENT_COUNT])
{
    const struct layer *layer = verdicts[EVENT_PUT].layer;
    const struct rule *rule = verdicts[EVENT_DELETE].rule;
    if (rule)
        return rule->kind == KIND_DELETE_IGNORE ? remove_rule(pair, &verdicts[EVENT_DELETE]) : NULL;
    const struct mend *mend = add_prefix(pair, layer, KIND_DELETE_PREFIX, folder_of(key, false));
    if (!mend)
        mend = add_prefix(pair, layer, KIND_DELETE_PREFIX, folder_of(key, true));
    return mend ? mend : add(pair, layer, KIND_SYNC_EQUAL, key);
}

const struct mend *mend_by_pre_syncing(struct pair *pair, struct str owner, struct str dependent,
                                       const struct layer *layer)
{
    struct str prefix = folder_of(owner, false);
    prefix = str_starts(dependent, prefix) ? owner : prefix;
    if (str_starts(dependent, prefix))
        return NULL;
    return keep(pair,
                (struct mend){
                    .edit = MEND_ADD_FIRST, .kind = KIND_PRE_SYNC, .layer = layer, .text = prefix});
}
