/* A position in a pattern's text, and what the parsers report about it. Private to this folder. */
#pragma once

#include "pattern/pattern.h"
#include "pattern/quirk.h"

struct scanner {
    struct arena *arena;
    struct str text, rest;
    struct pattern_error *error;
    struct quirks quirks;
};

/* Fails unless the text is UTF-8. */
int scan_start(struct scanner *scanner, struct pattern_error *error, struct arena *arena,
               struct str text);

static inline size_t scan_off(const struct scanner *scanner)
{
    return scanner->text.len - scanner->rest.len;
}

/* The text from start to the current position. */
static inline struct str scan_since(const struct scanner *scanner, size_t start)
{
    return str_slice(scanner->text, start, scan_off(scanner));
}

/* A byte that has not been read yet, or -1 past the end. */
static inline int scan_peek(const struct scanner *scanner, size_t ahead)
{
    return ahead < scanner->rest.len ? (unsigned char)scanner->rest.ptr[ahead] : -1;
}

static inline void scan_skip(struct scanner *scanner, size_t len)
{
    scanner->rest = str_from(scanner->rest, len);
}

/* Skips the text if it comes next. */
static inline bool scan_take(struct scanner *scanner, const char *text)
{
    bool next = str_starts(scanner->rest, str_of(text));
    scan_skip(scanner, next ? strlen(text) : 0);
    return next;
}

void scan_quirk(struct scanner *scanner, enum quirk_kind kind, struct str text);

/* Records the error and gives -1. */
#define scan_fail(scanner, start, ...)                                               \
    (*(scanner)->error =                                                             \
         (struct pattern_error){str_printf((scanner)->arena, __VA_ARGS__), (start)}, \
     -1)
