#include "base/arena.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Objects of at least OWN_BLOCK_LEN bytes get a block to themselves, which realloc can grow. */
#ifdef SYNCRULES_SANITIZED
#define OWN_BLOCK_LEN 1
#else
#define OWN_BLOCK_LEN 4096
#endif
#define FIRST_BLOCK_LEN 4096
#define SHARED_BLOCK_LEN 32768

struct arena_block {
    struct arena_block *next, *previous;

    alignas(max_align_t) char bytes[];
};

struct arena_cleanup {
    struct arena_cleanup *next;
    void (*release)(void *);
    void *handle;
};

void out_of_memory(void)
{
    fputs("syncrules: error: out of memory [out-of-memory]\n", stderr);
    _Exit(2);
}

static char *add_block(struct arena *arena, struct arena_block *block)
{
    if (!block)
        out_of_memory();
    block->next = arena->blocks;
    block->previous = NULL;

    if (block->next)
        block->next->previous = block;
    arena->blocks = block;
    return block->bytes;
}

static size_t checked_len(size_t count, size_t size)
{
    size_t len;
    if (__builtin_mul_overflow(count, size, &len) || len > SIZE_MAX / 2)
        out_of_memory();
    return len;
}

static void add_shared_block(struct arena *arena)
{
    /* Most arenas are scratch that holds little. */
    arena->free_len = arena->used_len < SHARED_BLOCK_LEN / 2 ? FIRST_BLOCK_LEN : SHARED_BLOCK_LEN;
    arena->free_start = add_block(arena, malloc(sizeof(struct arena_block) + arena->free_len));
}

/* The bytes are not zeroed. */
static inline void *take(struct arena *arena, size_t len)
{
    arena->used_len += len;
    if (len >= OWN_BLOCK_LEN)
        return add_block(arena, malloc(sizeof(struct arena_block) + len));

    len = (len + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->free_start || len > arena->free_len)
        add_shared_block(arena);
    char *object = arena->free_start;
    arena->free_start += len;
    arena->free_len -= len;
    return object;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t len = checked_len(count, size);
    if (len < OWN_BLOCK_LEN)
        return memset(take(arena, len), 0, len);
    arena->used_len += len;
    return add_block(arena, calloc(1, sizeof(struct arena_block) + len));
}

void *arena_copy(struct arena *arena, const void *objects, size_t count, size_t size)
{
    void *copy = take(arena, checked_len(count, size));
    return count ? memcpy(copy, objects, count * size) : copy;
}

void *arena_grow(struct arena *arena, void *old, size_t old_len, size_t new_len)
{
    if (old_len < OWN_BLOCK_LEN) {
        void *moved = take(arena, checked_len(1, new_len));
        return old_len ? memcpy(moved, old, old_len) : moved;
    }
    void *start = (char *)old - offsetof(struct arena_block, bytes);
    struct arena_block *block = realloc(start, sizeof *block + new_len);
    if (!block)
        out_of_memory();
    if (block->next)
        block->next->previous = block;
    *(block->previous ? &block->previous->next : &arena->blocks) = block;
    arena->used_len += new_len - old_len;
    return block->bytes;
}

void arena_defer(struct arena *arena, void (*release)(void *), void *handle)
{
    struct arena_cleanup *cleanup = ARENA_NEW(arena, struct arena_cleanup);
    *cleanup =
        (struct arena_cleanup){.next = arena->cleanups, .release = release, .handle = handle};
    arena->cleanups = cleanup;
}

void arena_release(struct arena *arena)
{
    for (struct arena_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        cleanup->release(cleanup->handle);
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (struct arena){0};
}
