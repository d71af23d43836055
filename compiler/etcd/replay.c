#include "etcd/replay.h"

enum { FIRST_SLOT_COUNT = 16, KEY_BLOCK_LEN = 1 << 16 };

/* Its address stands for the value of a deleted key. */
static const char tombstone;

struct replay_slot {
    uint32_t hash;
    uint32_t number; /* plus one; 0 marks a free slot */
};

static void grow(struct replay *replay)
{
    struct arena table = {0};
    size_t count = replay->slot_count ? 2 * replay->slot_count : FIRST_SLOT_COUNT;
    struct replay_slot *slots = ARENA_ARRAY(&table, struct replay_slot, count);
    for (size_t old = 0; old < replay->slot_count; old++) {
        if (!replay->slots[old].number)
            continue;
        size_t i = replay->slots[old].hash;
        while (slots[i & (count - 1)].number)
            i++;
        slots[i & (count - 1)] = replay->slots[old];
    }
    arena_release(&replay->table);
    replay->table = table;
    replay->slots = slots;
    replay->slot_count = count;
}

static struct str copy_key(struct replay *replay, struct str key)
{
    if (key.len >= replay->free_len) {
        replay->free_len = key.len + KEY_BLOCK_LEN;
        replay->free_start = ARENA_ARRAY(replay->arena, char, replay->free_len);
    }
    struct str copy = {key.len ? memcpy(replay->free_start, key.ptr, key.len) : "", key.len};
    replay->free_start += key.len;
    replay->free_len -= key.len;
    return copy;
}

void replay_put(struct replay *replay, struct record record)
{
    if (2 * replay->records.count >= replay->slot_count)
        grow(replay);
    uint32_t hash = (uint32_t)str_hash(record.key);
    for (size_t i = hash;; i++) {
        struct replay_slot *slot = &replay->slots[i & (replay->slot_count - 1)];
        if (!slot->number) {
            record.key = copy_key(replay, record.key);
            VEC_PUSH(replay->arena, &replay->records, record);
            *slot = (struct replay_slot){hash, (uint32_t)replay->records.count};
            return;
        }
        struct record *known = &replay->records.items[slot->number - 1];
        if (slot->hash == hash && str_eq(known->key, record.key)) {
            known->value = record.value;
            known->revision = record.revision;
            return;
        }
    }
}

void replay_delete(struct replay *replay, struct str key, int64_t revision)
{
    replay_put(replay, (struct record){.key = key, .value = {&tombstone}, .revision = revision});
}

struct store replay_finish(struct replay *replay)
{
    struct store store = {replay->records};
    store.records.count = 0;
    VEC_EACH (const struct record, record, &replay->records) {
        if (record->value.ptr == &tombstone)
            VEC_PUSH(replay->arena, &store.deleted,
                     (struct record){.key = record->key, .revision = record->revision});
        else
            store.records.items[store.records.count++] = *record;
    }
    arena_release(&replay->table);
    return store;
}
