/* Writing the fields of runtime/format.h into a buffer. Space is added zeroed and filled in by
 * offset, since the buffer moves as it grows. */
#pragma once

#include "base/buf.h"
#include "runtime/format.h"

/* Appends len zero bytes and returns the offset of the first. */
static inline size_t image_add(struct buf *image, size_t len)
{
    size_t off = image->len;
    memset(buf_extend(image, len), 0, len);
    return off;
}

static inline void image_align(struct buf *image, size_t alignment)
{
    image_add(image, round_up(image->len, alignment) - image->len);
}

static inline void image_set(struct buf *image, size_t off, uint64_t value, size_t width)
{
    char *at = image->ptr + off;
#pragma GCC unroll 8
    for (size_t i = 0; i < width; i++)
        at[i] = (char)(value >> 8 * i);
}

static inline void image_set16(struct buf *image, size_t off, size_t value)
{
    image_set(image, off, value, 2);
}

static inline void image_set32(struct buf *image, size_t off, size_t value)
{
    image_set(image, off, value, 4);
}

static inline void image_set64(struct buf *image, size_t off, uint64_t value)
{
    image_set(image, off, value, 8);
}

static inline void image_set_text(struct buf *image, size_t off, size_t text_off, size_t text_len)
{
    image_set32(image, off + TEXT_OFF, text_off);
    image_set32(image, off + TEXT_LEN, text_len);
}
