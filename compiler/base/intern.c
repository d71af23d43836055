#include "base/intern.h"

struct intern_slot {
    uint32_t hash;
    uint32_t number; /* plus one; 0 marks a free slot */
};

static struct intern_slot *probe(const struct intern *table, struct str key, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct intern_slot *slot = &table->slots[i & (table->slot_count - 1)];
        if (!slot->number ||
            (slot->hash == hash && str_eq(table->keys.items[slot->number - 1], key)))
            return slot;
    }
}

static void grow(struct intern *table)
{
    const struct intern_slot *old = table->slots;
    size_t old_count = table->slot_count;
    table->slot_count = old_count ? 2 * old_count : 16;
    table->slots = ARENA_ARRAY(table->arena, struct intern_slot, table->slot_count);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].number)
            *probe(table, table->keys.items[old[i].number - 1], old[i].hash) = old[i];
}

size_t intern_add(struct intern *table, struct str key, bool *added)
{
    if (2 * table->keys.count >= table->slot_count)
        grow(table);
    uint32_t hash = (uint32_t)str_hash(key);
    struct intern_slot *slot = probe(table, key, hash);
    if (added)
        *added = !slot->number;
    if (!slot->number) {
        VEC_PUSH(table->arena, &table->keys, str_copy(table->arena, key));
        *slot = (struct intern_slot){hash, (uint32_t)table->keys.count};
    }
    return slot->number - 1;
}

size_t intern_find(const struct intern *table, struct str key)
{
    uint32_t number = table->slot_count ? probe(table, key, (uint32_t)str_hash(key))->number : 0;
    return number ? number - 1 : INTERN_ABSENT;
}
