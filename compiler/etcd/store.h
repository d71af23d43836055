/* What an etcd holds: the last value of each key. It borrows the bytes of the values. */
#pragma once

#include "base/str.h"

struct record {
    struct str key;
    struct str value; /* ptr is NULL if the dump left it out */
    int64_t revision; /* of its last change; 0 if the dump left it out */
};

typedef VEC(struct record) record_vec;

struct store {
    record_vec records;
    record_vec deleted; /* since the last compaction, and not put again; without values */
    bool hash_verified;
    bool is_backup;
    struct str cluster_id;         /* if a response of etcdctl's names it */
    struct str root;               /* as from store_root() in kube/layout.h */
    const struct keyring *keyring; /* as in kube/keyring.h; may be NULL */
};

/* For whoever goes through the records in order: their values lie all over a large file, and
 * waiting for each would take longer than reading it. Unless it is inlined first, gcc drops it
 * as a function without effect. */
static inline __attribute__((always_inline)) void record_prefetch(const record_vec *records,
                                                                  size_t current)
{
    enum { AHEAD_COUNT = 8, CACHE_LINE_LEN = 64, HEAD_LEN = 256 };
    if (current + AHEAD_COUNT >= records->count)
        return;
    const struct record *record = &records->items[current + AHEAD_COUNT];
    __builtin_prefetch(record->key.ptr);
    for (size_t off = 0; off < record->value.len && off < HEAD_LEN; off += CACHE_LINE_LEN)
        __builtin_prefetch(record->value.ptr + off);
}

/* By key, as etcdctl gives them. The searches below need that. */
void store_sort(struct store *store);

/* The place of the first record whose key is not less than this one. */
size_t record_lower_bound(const record_vec *records, struct str key);

/* NULL when there is none. */
const struct record *record_find(const record_vec *records, struct str key);

/* Are they two states of one etcd? Then what the later has from before the earlier's end is the
 * same there, at the same revision. Never true of a list of events that names no cluster. */
bool stores_share_history(const struct store *a, const struct store *b);
