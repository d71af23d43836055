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

static int compare_records(const void *a, const void *b)
{
    return str_compare(((const struct record *)a)->key, ((const struct record *)b)->key);
}

void store_sort(struct store *store)
{
    VEC_SORT(&store->records, compare_records);
    VEC_SORT(&store->deleted, compare_records);
}

static int64_t last_revision(const struct store *store)
{
    int64_t last = 0;
    VEC_EACH (const struct record, record, &store->records)
        last = record->revision > last ? record->revision : last;
    return last;
}

bool stores_share_history(const struct store *a, const struct store *b)
{
    if (!(a->is_backup || a->cluster_id.len) || !(b->is_backup || b->cluster_id.len) ||
        (a->cluster_id.len && b->cluster_id.len && !str_eq(a->cluster_id, b->cluster_id)))
        return false;
    int64_t a_end = last_revision(a), b_end = last_revision(b), end = a_end < b_end ? a_end : b_end;
    const struct store *earlier = a_end < b_end ? a : b, *later = a_end < b_end ? b : a;
    bool shares = false;
    VEC_EACH (const struct record, record, &later->records) {
        const struct record *then =
            record->revision > end ? NULL : record_find(&earlier->records, record->key);
        if (!then)
            continue;
        if (then->revision != record->revision || !str_eq(then->value, record->value))
            return false;
        shares = true;
    }
    return shares;
}
