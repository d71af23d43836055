#include "audit/pair.h"

#include <ctype.h>

enum { PROGRESS_STEP_COUNT = 1 << 13, MAX_KIND_NAME_LEN = 512 };

struct event record_put(const struct record *record)
{
    return (struct event){.type = EVENT_PUT,
                          .key = record->key,
                          .value = record->value,
                          .value_unknown = !record->value.ptr};
}

bool item_is_on_both(const struct item *item)
{
    if (!item->twin)
        return false;
    if (item->state == OBJECT_ENCRYPTED)
        return str_eq(item->record->value, item->twin->record->value);
    return item->uid.len && str_eq(item->uid, item->twin->uid);
}

struct object item_object(struct arena *arena, const struct pair *pair, const struct item *item)
{
    return object_read(arena, store_value(arena, pair->clusters[item->role].store, item->record));
}

size_t item_number(const struct pair *pair, const struct item *item)
{
    const struct cluster *primary = &pair->clusters[PRIMARY];
    if (item->role == STANDBY && !item->twin)
        return primary->items.count + (size_t)(item - pair->clusters[STANDBY].items.items);
    return (size_t)((item->role == PRIMARY ? item : item->twin) - primary->items.items);
}

struct item *cluster_find(const struct cluster *cluster, struct str key)
{
    const struct record *record =
        cluster->store ? record_find(&cluster->store->records, key) : NULL;
    return record ? &cluster->items.items[record - cluster->store->records.items] : NULL;
}

struct uid_slot {
    uint32_t hash;
    uint32_t number; /* of the item, plus one; 0 marks a free slot */
};

static struct uid_slot *uid_slot(const struct cluster *cluster, struct str uid)
{
    uint32_t hash = (uint32_t)str_hash(uid);
    for (size_t i = hash % cluster->slot_count;; i = (i + 1) % cluster->slot_count) {
        struct uid_slot *slot = &cluster->by_uid[i];
        if (!slot->number ||
            (slot->hash == hash && str_eq(cluster->items.items[slot->number - 1].uid, uid)))
            return slot;
    }
}

struct item *cluster_find_uid(const struct cluster *cluster, struct str uid)
{
    uint32_t number = cluster->store ? uid_slot(cluster, uid)->number : 0;
    return number ? &cluster->items.items[number - 1] : NULL;
}

struct item *pair_find_present(const struct pair *pair, struct str key)
{
    struct item *item = cluster_find(&pair->clusters[PRIMARY], key);
    if (!item)
        return cluster_find(&pair->clusters[STANDBY], key);
    return item->present ? item : item->twin;
}

static struct str kind_name(char name[MAX_KIND_NAME_LEN], struct str group, struct str kind)
{
    if (group.len + kind.len >= MAX_KIND_NAME_LEN)
        return STR("");
    memcpy(name, group.len ? group.ptr : "", group.len);
    name[group.len] = ' ';
    for (size_t i = 0; i < kind.len; i++)
        name[group.len + 1 + i] = (char)tolower((unsigned char)kind.ptr[i]);
    return (struct str){name, group.len + 1 + kind.len};
}

const struct kind_by_role *pair_find_kind(const struct pair *pair, struct str api_version,
                                          struct str kind)
{
    static const struct kind_by_role nowhere;
    char name[MAX_KIND_NAME_LEN];
    size_t number = intern_find(
        &pair->kind_names, kind_name(name, kind.len ? api_group(api_version) : api_version, kind));
    return number == INTERN_ABSENT ? &nowhere : &pair->kinds.items[number];
}

static void note_added_kind(struct pair *pair, const struct item *item)
{
    struct object object = item_object(pair->arena, pair, item);
    struct added_kind added = {item};
    struct str group = definition_read(&added.definition, &object)
                           ? added.definition.group
                           : aggregated_api_version(&object);
    if (!group.len)
        return;
    char name[MAX_KIND_NAME_LEN];
    size_t number =
        intern_add(&pair->kind_names, kind_name(name, group, added.definition.kind), NULL);
    if (number == pair->kinds.count)
        VEC_PUSH(pair->arena, &pair->kinds, (struct kind_by_role){0});
    pair->kinds.items[number].in[item->role] = added;
}

/* Text borrows the value, unless it had to be decrypted or unescaped into the scratch arena. */
static struct str keep_text(struct pair *pair, const struct item *item, struct str text)
{
    struct str value = item->record->value;
    bool borrowed = (uintptr_t)text.ptr - (uintptr_t)value.ptr < value.len;
    return borrowed || !text.len ? text : str_copy(pair->arena, text);
}

/* The place for the one copy of something; *is_new says that it has yet to be filled. */
static void *share(struct shared *shared, const uint64_t identity[2], size_t size, bool *is_new)
{
    struct arena *arena = shared->identities.arena;
    size_t number = intern_add(&shared->identities, INTERN_KEY(identity, 2), is_new);
    if (*is_new)
        VEC_PUSH(arena, &shared->copies, arena_alloc(arena, 1, size));
    return shared->copies.items[number];
}

static const struct verdict *share_verdict(struct pair *pair, struct verdict verdict)
{
    bool is_new;
    const uint64_t identity[] = {verdict.action, (uintptr_t)verdict.rule};
    struct verdict *shared = share(&pair->verdicts, identity, sizeof verdict, &is_new);
    *shared = verdict;
    return shared;
}

static const struct type *share_type(struct pair *pair, struct str api_version, struct str kind)
{
    bool is_new;
    const uint64_t identity[] = {str_hash(api_version), str_hash(kind)};
    struct type *type = share(&pair->types, identity, sizeof *type, &is_new);
    if (is_new)
        *type = (struct type){str_copy(pair->arena, api_version), str_copy(pair->arena, kind)};
    return type;
}

/* No name or UID that Kubernetes allows is cut by it. */
static uint16_t short_len(struct str text)
{
    return text.len < UINT16_MAX ? (uint16_t)text.len : UINT16_MAX;
}

struct link link_create(struct pair *pair, struct item *dependent,
                        const struct owner_reference *reference)
{
    return (struct link){.type = share_type(pair, reference->api_version, reference->kind),
                         .name = keep_text(pair, dependent, reference->name).ptr,
                         .uid = keep_text(pair, dependent, reference->uid).ptr,
                         .name_len = short_len(reference->name),
                         .uid_len = short_len(reference->uid),
                         .dependent = dependent};
}

static void keep_owners(struct pair *pair, struct item *item, struct object *object)
{
    struct owner_reference account;
    bool is_token = token_account_read(&account, object);
    if (is_token)
        VEC_PUSH(object->decoder.arena, &object->owners, account);
    /* The collector never looks at Events. */
    if (!object->owners.count || str_is(pair_place(pair, item->record->key).resource, "events"))
        return;
    item->owner_count = (uint32_t)object->owners.count;
    item->owners = ARENA_ARRAY(pair->arena, struct link, item->owner_count);
    for (size_t i = 0; i < item->owner_count; i++)
        item->owners[i] = link_create(pair, item, &object->owners.items[i]);
    item->owners[item->owner_count - 1].is_account = is_token;
}

/* The primary's items come first. */
static void decide_item(struct pair *pair, struct item *item)
{
    struct event put = record_put(item->record);
    item->verdict = share_verdict(pair, decider_decide(pair->decider, &put));
    item->present = item->role == PRIMARY ? item->verdict->action == ACTION_SYNC
                                          : !item->twin || !item->twin->present;
    /* A key that is no object's has no owners to hide. */
    item->examined = item->verdict->action != ACTION_UNKNOWN &&
                     (item->state == OBJECT_READ ||
                      (item->state != OBJECT_ENCRYPTED && !pair_place(pair, put.key).name.len));
}

void pair_decide(struct pair *pair, struct decider *decider)
{
    pair->decider = decider;
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        VEC_EACH (struct item, item, &pair->clusters[role].items) {
            decide_item(pair, item);
            item->fate = FATE_KEPT;
            item->arrives_early = false;
            item->hold_count = 0;
            item->dependents = NULL;
            item->taken_by = NULL;
            item->root = NULL;
        }
    }
}

static void read_item(struct pair *pair, struct item *item)
{
    struct cluster *cluster = &pair->clusters[item->role];
    struct arena scratch = {0};
    struct object object = item_object(&scratch, pair, item);
    item->state = (uint8_t)object.state;
    item->is_ciphertext = value_is_encrypted(item->record->value);
    decide_item(pair, item);
    item->uid = keep_text(pair, item, object.uid);
    item->type = share_type(pair, object.api_version, object.kind);
    item->created_at = object.created_at;
    item->terminating = object.terminating;
    item->finalizers = (uint8_t)object.finalizers;
    keep_owners(pair, item, &object);
    if (item->uid.len)
        *uid_slot(cluster, item->uid) = (struct uid_slot){
            (uint32_t)str_hash(item->uid), (uint32_t)(item - cluster->items.items) + 1};
    if (str_is(object.kind, "CustomResourceDefinition") || str_is(object.kind, "APIService"))
        note_added_kind(pair, item);

    /* A living cluster renews some Lease every few seconds. */
    int64_t time = str_is(object.kind, "Lease") ? object_written_at(&object, NULL) : 0;
    time = time > object.created_at ? time : object.created_at;
    if (time > cluster->latest_time)
        cluster->latest_time = time;
    arena_release(&scratch);
}

static struct cluster cluster_create(struct arena *arena, const struct store *store, enum role role)
{
    size_t count = store->records.count;
    struct cluster cluster = {.store = store, .slot_count = 2 * count + 1};
    cluster.by_uid = ARENA_ARRAY(arena, struct uid_slot, cluster.slot_count);
    cluster.items.items = ARENA_ARRAY(arena, struct item, count);
    cluster.items.count = count;
    for (size_t i = 0; i < count; i++)
        cluster.items.items[i] =
            (struct item){.record = &store->records.items[i], .role = (uint8_t)role};
    return cluster;
}

static void join_twins(struct cluster *primary, struct cluster *standby)
{
    for (size_t i = 0, k = 0; i < primary->items.count && k < standby->items.count;) {
        struct item *a = &primary->items.items[i], *b = &standby->items.items[k];
        int order = str_compare(a->record->key, b->record->key);
        if (order == 0) {
            a->twin = b;
            b->twin = a;
        }
        i += order <= 0;
        k += order >= 0;
    }
}

struct pair *pair_read(struct arena *arena, struct decider *decider, const struct store *primary,
                       const struct store *standby, struct audit_progress progress)
{
    struct pair *pair = ARENA_NEW(arena, struct pair);
    *pair = (struct pair){.arena = arena,
                          .decider = decider,
                          .verdicts = {{arena}},
                          .types = {{arena}},
                          .kind_names = {arena}};
    struct cluster *clusters = pair->clusters;
    clusters[PRIMARY] = cluster_create(arena, primary, PRIMARY);
    if (standby)
        clusters[STANDBY] = cluster_create(arena, standby, STANDBY);
    join_twins(&clusters[PRIMARY], &clusters[STANDBY]);
    size_t done_count = 0, count = pair_item_count(pair);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        VEC_EACH (struct item, item, &clusters[role].items) {
            record_prefetch(&clusters[role].store->records,
                            (size_t)(item - clusters[role].items.items));
            read_item(pair, item);
            if (++done_count % PROGRESS_STEP_COUNT == 0 && progress.report)
                progress.report(progress.context, done_count, count);
        }
    }
    return pair;
}
