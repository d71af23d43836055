/* Byte strings that carry their length. A str borrows its bytes and may hold NUL. It is not
 * NUL-terminated, except that everything here that allocates adds a NUL after the end. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct str {
    const char *ptr; /* may be NULL when len is 0 */
    size_t len;
};

typedef VEC(struct str) str_vec;

#define STR(literal) ((struct str){"" literal, sizeof(literal) - 1})
/* For printf's "%.*s". */
#define STR_ARG(s) (int)(s).len, ((s).ptr ? (s).ptr : "")
#define STR_NOT_FOUND SIZE_MAX
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

static inline struct str str_of(const char *text)
{
    return (struct str){text, text ? strlen(text) : 0};
}

/* Bytes start to end, which must lie inside s. */
static inline struct str str_slice(struct str s, size_t start, size_t end)
{
    return s.ptr ? (struct str){s.ptr + start, end - start} : (struct str){0};
}

static inline struct str str_from(struct str s, size_t start)
{
    return str_slice(s, start, s.len);
}

static inline bool str_starts(struct str s, struct str prefix)
{
    return s.len >= prefix.len && (prefix.len == 0 || memcmp(s.ptr, prefix.ptr, prefix.len) == 0);
}

static inline bool str_ends(struct str s, struct str suffix)
{
    return s.len >= suffix.len && str_starts(str_from(s, s.len - suffix.len), suffix);
}

static inline bool str_eq(struct str a, struct str b)
{
    return a.len == b.len && str_starts(a, b);
}

static inline bool str_is(struct str s, const char *text)
{
    return str_eq(s, str_of(text));
}

/* Orders by unsigned bytes; a prefix comes first. */
int str_compare(struct str a, struct str b);
/* The same, for VEC_SORT on a str_vec. */
int str_compare_items(const void *a, const void *b);
size_t str_common_len(struct str a, struct str b);

/* The offset of the first occurrence, or STR_NOT_FOUND. */
size_t str_find(struct str s, struct str needle);
size_t str_find_byte(struct str s, char byte);
bool str_contains(struct str s, struct str needle);

/* Drops spaces, tabs and CRs from both ends. */
struct str str_trim(struct str s);

/* Moves the text before the next separator from *rest to *piece. False once *rest is empty, so a
 * final separator gives no empty last piece. */
bool str_next(struct str *piece, struct str *rest, char separator);

/* ASCII digits alone, at most INT64_MAX. */
bool str_to_int64(int64_t *out, struct str digits);

uint64_t str_hash(struct str s);

struct str str_copy(struct arena *arena, struct str s);

/* one if count is 1, otherwise many. */
static inline const char *plural(size_t count, const char *one, const char *many)
{
    return count == 1 ? one : many;
}

/* Whatever the case of its ASCII letters. */
bool str_is_any_case(struct str text, const char *word);

/* Is the word one of these, which each have a space on both sides? */
bool word_is_among(struct str word, const char *words);
