#include "audit/edits.h"

#include "base/utf8.h"

/* "/registry/secrets/", or with_ns "/registry/secrets/NAMESPACE/". */
static struct str folder_of(const struct pair *pair, struct str key, bool with_ns)
{
    struct key_place place = pair_place(pair, key);
    if (!place.name.len)
        return key;
    return str_slice(key, 0,
                     with_ns ? key.len - place.name.len : place.root.len + place.resource.len + 1);
}

/* Would a prefix line of this kind overrule an ignore, reach an object of the standby's own, or
 * send an object that may not survive the way? */
static bool is_harmed(const struct item *item, enum rule_kind kind)
{
    if (kind == KIND_PRE_SYNC)
        return item->role == PRIMARY && item->owner_count;
    if (item->verdict->action == ACTION_SYNC)
        return false;
    return kind == KIND_DELETE_PREFIX || item->role == STANDBY || item->verdict->rule ||
           item->owner_count || item->terminating || !item->examined;
}

static bool prefix_does_harm(const struct pair *pair, enum rule_kind kind, struct str prefix)
{
    for (enum role role = 0; role < ROLE_COUNT && pair->clusters[role].store; role++) {
        const struct cluster *cluster = &pair->clusters[role];
        for (size_t i = record_lower_bound(&cluster->store->records, prefix);
             i < cluster->items.count && str_starts(cluster->items.items[i].record->key, prefix);
             i++)
            if (is_harmed(&cluster->items.items[i], kind))
                return true;
    }
    return false;
}

/* A name may hold what a line cannot. */
static bool fits_a_line(struct str text)
{
    struct str line = text;
    return rule_line_trim(&line) && line.len == text.len && utf8_valid(line) &&
           str_find_byte(line, '\n') == STR_NOT_FOUND;
}

static struct edit *make(struct edits *edits, struct edit edit)
{
    const uint64_t identity[] = {(uintptr_t)edit.layer, edit.type * KIND_COUNT + edit.kind,
                                 str_hash(edit.text)};
    bool added;
    size_t number =
        intern_add(&edits->identities, INTERN_KEY(identity, COUNT_OF(identity)), &added);
    if (added) {
        bool adds_prefix = edit.type != EDIT_REMOVE && kinds[edit.kind].match == MATCH_PREFIX;
        edit.is_barred = !edit.layer || !fits_a_line(edit.text) ||
                         (adds_prefix && prefix_does_harm(edits->pair, edit.kind, edit.text));
        VEC_PUSH(edits->identities.arena, &edits->all,
                 arena_copy(edits->pair->arena, &edit, 1, sizeof edit));
    }
    return edits->all.items[number]->is_barred ? NULL : edits->all.items[number];
}

static struct edit *add(struct edits *edits, const struct item *target, const struct layer *layer,
                        enum rule_kind kind, struct str text)
{
    return make(edits, (struct edit){.type = kind == KIND_PRE_SYNC ? EDIT_ADD_FIRST : EDIT_ADD,
                                     .kind = kind,
                                     .layer = layer,
                                     .text = text,
                                     .target = target});
}

static struct edit *remove_rule(struct edits *edits, const struct item *target,
                                const struct verdict *verdict)
{
    return make(edits, (struct edit){.type = EDIT_REMOVE,
                                     .kind = verdict->rule->kind,
                                     .layer = verdict->layer,
                                     .text = verdict->rule->text,
                                     .target = target});
}

struct edit *edit_to_ignore(struct edits *edits, const struct item *copy)
{
    return add(edits, copy, copy->verdict->layer, KIND_IGNORE_EQUAL, copy->record->key);
}

/* Of a prefix or a kvs list. */
static bool list_matches(const struct layer *layer, enum rule_kind kind,
                         const struct record *record)
{
    VEC_EACH (const struct rule, rule, &layer->rules[kind])
        if (str_starts(record->key, rule->key) && str_contains(record->value, rule->substring))
            return true;
    return false;
}

struct edit *edit_to_copy(struct edit **second, struct edits *edits, const struct item *item,
                          const struct layer *layer)
{
    const struct verdict *verdict = item->verdict;
    const struct record *record = item->record;
    *second = NULL;
    layer = verdict->layer ? verdict->layer : layer;
    if (!layer || list_matches(layer, KIND_IGNORE_KVS, record))
        return NULL;
    if (verdict->rule && verdict->rule->kind == KIND_IGNORE_EQUAL) {
        /* Such a line mostly protects an object of the standby's own, which we must rule out. */
        if (!pair_has_standby(edits->pair))
            return NULL;
        if (!list_matches(layer, KIND_SYNC_PREFIX, record) ||
            list_matches(layer, KIND_IGNORE_PREFIX, record)) {
            *second = add(edits, item, layer, KIND_SYNC_EQUAL, record->key);
            if (!*second)
                return NULL;
        }
        return remove_rule(edits, item, verdict);
    }
    /* A prefix covers tomorrow's objects too, so it is the better line wherever it does no harm. */
    struct key_place place = pair_place(edits->pair, record->key);
    struct edit *wide =
        !verdict->rule && place.is_custom
            ? add(edits, item, layer, KIND_SYNC_PREFIX, folder_of(edits->pair, record->key, true))
            : NULL;
    return wide ? wide : add(edits, item, layer, KIND_SYNC_EQUAL, record->key);
}

struct edit *edit_to_delete(struct edits *edits, const struct finding *surplus)
{
    const struct layer *layer = surplus->common->verdict.layer;
    const struct verdict *filter = &surplus->common->related_verdict;
    struct str key = *surplus->key;
    if (filter->rule)
        return filter->rule->kind == KIND_DELETE_IGNORE ? remove_rule(edits, NULL, filter) : NULL;
    struct edit *edit =
        add(edits, NULL, layer, KIND_DELETE_PREFIX, folder_of(edits->pair, key, false));
    if (!edit)
        edit = add(edits, NULL, layer, KIND_DELETE_PREFIX, folder_of(edits->pair, key, true));
    return edit ? edit : add(edits, NULL, layer, KIND_SYNC_EQUAL, key);
}

struct edit *edit_to_pre_sync(struct edits *edits, const struct item *owner, struct str dependent,
                              const struct layer *layer)
{
    const struct str prefixes[] = {folder_of(edits->pair, owner->record->key, false),
                                   owner->record->key};
    struct edit *edit = NULL;
    for (size_t i = 0; i < COUNT_OF(prefixes) && !edit; i++)
        if (!str_starts(dependent, prefixes[i]))
            edit = add(edits, owner, layer, KIND_PRE_SYNC, prefixes[i]);
    return edit;
}
