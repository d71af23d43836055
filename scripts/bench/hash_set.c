/* Open addressing, at most half full. A slot keeps the hash, so a miss reads no key. */
#include "hash_set.h"

#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>

struct hash_slot {
    uint32_t hash, len;
    const char *text; /* NULL in an empty slot */
};

static struct hash_slot *find_slot(const struct hash_set *set, struct line key, uint64_t hash)
{
    for (size_t i = hash >> 32;; i++) {
        struct hash_slot *slot = &set->slots[i & set->mask];
        if (!slot->text || (slot->hash == (uint32_t)hash && slot->len == key.len &&
                            memcmp(slot->text, key.text, key.len) == 0))
            return slot;
    }
}

struct hash_set hash_set_create(const struct workload *workload)
{
    size_t slot_count = 2, count = 0;
    while (slot_count < 2 * workload->rule_count)
        slot_count *= 2;
    struct hash_set set = {allocate(slot_count, sizeof *set.slots), slot_count - 1};
    for (size_t i = 0; count < workload->rule_count; i++) {
        if (i == workload->key_count)
            die("the workload has fewer distinct keys than rules");
        /* A large prime scatters the members among the keys that are looked up. */
        struct line key = workload->keys[i * 1000003 % workload->key_count];
        uint64_t hash = XXH3_64bits(key.text, key.len);
        struct hash_slot *slot = find_slot(&set, key, hash);
        if (slot->text)
            continue;
        *slot = (struct hash_slot){.hash = (uint32_t)hash,
                                   .len = (uint32_t)key.len,
                                   .text = memcpy(allocate(key.len + 1, 1), key.text, key.len)};
        count++;
    }
    return set;
}

bool hash_set_holds(const struct hash_set *set, struct line key)
{
    return find_slot(set, key, XXH3_64bits(key.text, key.len))->text != NULL;
}
