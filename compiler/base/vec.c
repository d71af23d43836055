#include "base/vec.h"

int compare_indexes(const void *a, const void *b)
{
    return COMPARE(*(const size_t *)a, *(const size_t *)b);
}

void index_vec_sort_unique(index_vec *indexes)
{
    VEC_SORT(indexes, compare_indexes);
    size_t kept = 0;
    VEC_EACH (const size_t, index, indexes)
        if (!kept || indexes->items[kept - 1] != *index)
            indexes->items[kept++] = *index;
    indexes->count = kept;
}

bool index_vec_has(const index_vec *indexes, size_t index)
{
    VEC_EACH (const size_t, each, indexes)
        if (*each == index)
            return true;
    return false;
}
