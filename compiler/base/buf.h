/* Text under construction: struct buf buf = {arena}. */
#pragma once

#include "base/str.h"

#include <stdarg.h>

struct buf {
    struct arena *arena;
    char *ptr;
    size_t len, capacity; /* len may be lowered to drop the end */
};

/* For buf_extend(): makes room for len more bytes. */
void buf_grow(struct buf *buf, size_t len);

/* Adds len bytes for the caller to fill, and returns the first. */
static inline __attribute__((returns_nonnull)) char *buf_extend(struct buf *buf, size_t len)
{
    /* One byte is always spare, for the closing NUL. */
    if (!buf->ptr || len >= buf->capacity - buf->len)
        buf_grow(buf, len);
    buf->len += len;
    return buf->ptr + buf->len - len;
}

static inline void buf_add(struct buf *buf, struct str s)
{
    if (s.len)
        memcpy(buf_extend(buf, s.len), s.ptr, s.len);
}

static inline void buf_puts(struct buf *buf, const char *text)
{
    buf_add(buf, str_of(text));
}

static inline void buf_putc(struct buf *buf, char byte)
{
    *buf_extend(buf, 1) = byte;
}

void buf_repeat(struct buf *buf, char byte, size_t count);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2);
void buf_vprintf(struct buf *buf, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

/* The text so far, NUL-terminated; valid until the buffer next changes. */
struct str buf_str(struct buf *buf);

/* A new string, in one call. */
struct str str_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
struct str str_join(struct arena *arena, const str_vec *items, const char *separator);
struct str str_replace(struct arena *arena, struct str text, struct str old, struct str with);
