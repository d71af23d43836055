/* From a history of PUTs and DELETEs to a store, in the memory of its distinct keys:
 * struct replay replay = {arena}. Keys are copied, side by side, so that sorting and searching stay
 * in the cache. base/intern.h would take twice the memory, and there may be millions. */
#pragma once

#include "etcd/store.h"

struct replay {
    struct arena *arena;
    record_vec records;
    char *free_start; /* for keys */
    size_t free_len;

    struct arena table;
    struct replay_slot *slots;
    size_t slot_count;
};

void replay_put(struct replay *replay, struct record record);
void replay_delete(struct replay *replay, struct str key, int64_t revision);

/* It must be called, since it frees the table. The keys are in the order of their first record. */
struct store replay_finish(struct replay *replay);
