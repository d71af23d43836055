#include "etcd/store.h"

size_t record_lower_bound(const record_vec *records, struct str key)
{
    size_t low = 0, high = records->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (str_compare(records->items[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct record *record_find(const record_vec *records, struct str key)
{
    size_t place = record_lower_bound(records, key);
    return place < records->count && str_eq(records->items[place].key, key) ? &records->items[place]
                                                                            : NULL;
}

struct replay_key {
    struct record record;
    bool deleted;
};

static void replay_add(struct replay *replay, struct replay_key last)
{
    replay->numbers.arena = replay->scratch;
    bool added;
    size_t number = intern_add(&replay->numbers, last.record.key, &added);
    if (added)
        VEC_PUSH(replay->scratch, &replay->keys, last);
    else
        replay->keys.items[number] = last;
}

void replay_put(struct replay *replay, struct record record)
{
    replay_add(replay, (struct replay_key){record});
}

void replay_delete(struct replay *replay, struct str key, int64_t revision)
{
    replay_add(replay, (struct replay_key){{.key = key, .revision = revision}, true});
}

static int compare_keys(const void *a, const void *b)
{
    return str_compare(**(const struct str *const *)a, **(const struct str *const *)b);
}

struct store replay_finish(struct arena *arena, struct replay *replay)
{
    /* The table's copies of the keys lie close together, so sorting them stays in the cache. */
    const str_vec *keys = &replay->numbers.keys;
    VEC(const struct str *) order = {0};
    VEC_EACH (const struct str, key, keys)
        VEC_PUSH(replay->scratch, &order, key);
    VEC_SORT(&order, compare_keys);
    struct store store = {0};
    for (size_t i = 0; i < order.count; i++) {
        const struct replay_key *last = &replay->keys.items[order.items[i] - keys->items];
        VEC_PUSH(arena, last->deleted ? &store.deleted : &store.records, last->record);
    }
    return store;
}
