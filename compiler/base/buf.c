#include "base/buf.h"

#include <stdio.h>

void buf_grow(struct buf *buf, size_t len)
{
    size_t capacity = 2 * buf->capacity + len + 16;
    buf->ptr = arena_grow(buf->arena, buf->ptr, buf->capacity, capacity);
    buf->capacity = capacity;
}

void buf_repeat(struct buf *buf, char byte, size_t count)
{
    memset(buf_extend(buf, count), byte, count);
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    char usual[512]; /* most texts fit, and are formatted once */
    int len = vsnprintf(usual, sizeof usual, format, args);
    if (len < 0)
        out_of_memory();
    char *end = buf_extend(buf, (size_t)len);
    if ((size_t)len < sizeof usual)
        memcpy(end, usual, (size_t)len + 1);
    else
        vsnprintf(end, (size_t)len + 1, format, again);
    va_end(again);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

struct str buf_str(struct buf *buf)
{
    *buf_extend(buf, 0) = '\0';
    return (struct str){buf->ptr, buf->len};
}

struct str str_printf(struct arena *arena, const char *format, ...)
{
    struct buf buf = {arena};
    va_list args;
    va_start(args, format);
    buf_vprintf(&buf, format, args);
    va_end(args);
    return buf_str(&buf);
}

struct str str_join(struct arena *arena, const str_vec *items, const char *separator)
{
    struct buf buf = {arena};
    for (size_t i = 0; i < items->count; i++) {
        buf_puts(&buf, i ? separator : "");
        buf_add(&buf, items->items[i]);
    }
    return buf_str(&buf);
}

struct str str_replace(struct arena *arena, struct str text, struct str old, struct str with)
{
    struct buf buf = {arena};
    for (size_t at; (at = str_find(text, old)) != STR_NOT_FOUND;) {
        buf_add(&buf, str_slice(text, 0, at));
        buf_add(&buf, with);
        text = str_from(text, at + old.len);
    }
    buf_add(&buf, text);
    return buf_str(&buf);
}
