/* Growable arrays in an arena.
 *
 *     VEC(int) local = {0};                      typedef VEC(struct str) str_vec;
 *     VEC_PUSH(arena, &local, 7);                VEC_EACH (int, n, &local) sum += *n;
 *
 * A push may move the items, and a vector must always grow in the same arena. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define VEC(type)               \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

#define VEC_EACH(type, item, vec) \
    for (type *item = (vec)->items; item && item < (vec)->items + (vec)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Variadic, so that the value can be a compound literal with commas. */
#define VEC_PUSH(arena, vec, ...)                                                        \
    do {                                                                                 \
        if ((vec)->count == (vec)->capacity)                                             \
            (vec)->items =                                                               \
                vec_grow((arena), (vec)->items, &(vec)->capacity, sizeof *(vec)->items); \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                      \
        (vec)->count++;                                                                  \
    } while (0)

/* Gives a copy of a vector items of its own. Growing would otherwise free those of the original. */
#define VEC_UNSHARE(arena, vec)                                                            \
    ((vec)->items = arena_copy((arena), (vec)->items, (vec)->count, sizeof *(vec)->items), \
     (vec)->capacity = (vec)->count)

#define VEC_LAST(vec) (&(vec)->items[(vec)->count - 1])

#define VEC_SORT(vec, compare) \
    sort_items((vec)->items, (vec)->count, sizeof *(vec)->items, (compare))

/* The sign of a - b, for sort callbacks. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef VEC(size_t) index_vec;

/* Orders two size_t, for qsort and bsearch. */
int compare_indexes(const void *a, const void *b);
void index_vec_sort_unique(index_vec *indexes);

bool index_vec_has(const index_vec *indexes, size_t index);

/* Like qsort. Most of our lists have a handful of items, where qsort's overhead would be most of
 * the work; those are sorted by insertion, with the comparison inlined. */
static inline void sort_items(void *items, size_t count, size_t size,
                              int (*compare)(const void *, const void *))
{
    enum { SHORT_COUNT = 24, SMALL_SIZE = 32 };
    _Alignas(max_align_t) char held[SMALL_SIZE];
    if (count > SHORT_COUNT || (count > 1 && size > sizeof held)) {
        qsort(items, count, size, compare);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        char *hole = (char *)items + i * size;
        memcpy(held, hole, size);
        for (; hole != items && compare(hole - size, held) > 0; hole -= size)
            memcpy(hole, hole - size, size);
        memcpy(hole, held, size);
    }
}

static inline __attribute__((returns_nonnull)) void *vec_grow(struct arena *arena, void *items,
                                                              size_t *capacity, size_t size)
{
    size_t old = *capacity;
    *capacity = old ? 2 * old : 4;
    return arena_grow(arena, items, old * size, *capacity * size);
}
