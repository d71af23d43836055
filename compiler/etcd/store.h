/* What an etcd holds: the last value of each key. It borrows the bytes of keys and values. */
#pragma once

#include "base/intern.h"

struct record {
    struct str key;
    struct str value; /* ptr is NULL if the dump left it out */
    int64_t revision; /* of its last change; 0 if the dump left it out */
};

typedef VEC(struct record) record_vec;

/* Each list is sorted by key, as etcdctl gives them. */
struct store {
    record_vec records;
    record_vec deleted; /* since the last compaction, and not put again; without values */
    bool hash_verified;
};

/* The place of the first record whose key is not less than this one. */
size_t record_lower_bound(const record_vec *records, struct str key);

/* NULL when there is none. */
const struct record *record_find(const record_vec *records, struct str key);

/* Replays a history, in the memory of its distinct keys: struct replay replay = {scratch}. */
struct replay {
    struct arena *scratch;
    struct intern numbers;
    VEC(struct replay_key) keys; /* by number */
};

void replay_put(struct replay *replay, struct record record);
void replay_delete(struct replay *replay, struct str key, int64_t revision);
struct store replay_finish(struct arena *arena, struct replay *replay);
