/* Text under construction: struct buf buf = {arena}. */
#pragma once

#include "base/str.h"

#include <stdarg.h>

struct buf {
    struct arena *arena;
    char *ptr;
    size_t len, capacity; /* len may be lowered to drop the end */
};

/* Adds len bytes for the caller to fill, and returns the first. */
char *buf_extend(struct buf *buf, size_t len) __attribute__((returns_nonnull));

void buf_add(struct buf *buf, struct str s);
void buf_puts(struct buf *buf, const char *text);
void buf_putc(struct buf *buf, char byte);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2);
void buf_vprintf(struct buf *buf, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

/* The text so far, NUL-terminated; valid until the buffer next changes. */
struct str buf_str(struct buf *buf);

/* A new string, in one call. */
struct str str_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
struct str str_join(struct arena *arena, const str_vec *items, const char *separator);
struct str str_replace(struct arena *arena, struct str text, struct str old, struct str with);
