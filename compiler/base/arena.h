/* Memory that belongs to a phase and dies with it.
 *
 * A function that takes an arena puts its result there. Allocation never fails: out of memory, the
 * tool exits with status 2 and a message. Sanitizer builds give each object its own malloc. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zero-initialised, it is empty. */
struct arena {
    struct arena_block *blocks;
    struct arena_cleanup *cleanups;
    char *free_start;
    size_t free_len;
    size_t used_len; /* bytes handed out, for budgets */
};

/* Returns count zeroed objects of the given size. */
void *arena_alloc(struct arena *arena, size_t count, size_t size)
    __attribute__((returns_nonnull, malloc));
#define ARENA_NEW(arena, type) ((type *)arena_alloc((arena), 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))

void *arena_copy(struct arena *arena, const void *objects, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Like realloc, for NULL or an allocation of this arena of exactly old_len bytes. The added bytes
 * are not zeroed. */
void *arena_grow(struct arena *arena, void *old, size_t old_len, size_t new_len)
    __attribute__((returns_nonnull));

/* Has arena_release() call release(handle), latest first. For the objects of other libraries. */
void arena_defer(struct arena *arena, void (*release)(void *), void *handle);

/* Frees everything and leaves the arena empty, ready for more. */
void arena_release(struct arena *arena);

_Noreturn void out_of_memory(void);
