/* Go's regexps and globs, parsed to one small syntax tree.
 *
 * A tree is searched for anywhere in a key, so a glob's tree carries its own anchors. Its alphabet
 * is what utf8_next() gives: code points, and UTF8_BAD_BYTE for a byte that is not UTF-8. A class
 * lists UTF8_BAD_BYTE exactly when it matches such a byte. Flags, case folding, groups and
 * greediness are gone: they cannot change whether a key matches. Nodes may be shared. A range may
 * span surrogates, which no key holds.
 *
 * Go's limits carry over: a tree is at most PATTERN_MAX_DEPTH deep, so it is safe to recurse on,
 * and nested repeat counts multiply to at most 1000. */
#pragma once

#include "base/utf8.h"

struct symbol_range {
    uint32_t first, last;
};

enum pattern_op {
    PATTERN_CLASS,     /* one symbol of ranges: sorted, apart, and possibly none */
    PATTERN_ASSERT,    /* no symbol, where the assertion holds */
    PATTERN_CONCAT,    /* the children in turn; with none, the empty string */
    PATTERN_ALTERNATE, /* one of two or more children */
    PATTERN_REPEAT,    /* children[0], from min to max times */
};

/* Word characters are ASCII letters, digits and '_'; a line ends at '\n'. */
enum pattern_assertion {
    ASSERT_BEGIN_TEXT,
    ASSERT_END_TEXT,
    ASSERT_BEGIN_LINE,
    ASSERT_END_LINE,
    ASSERT_WORD_BOUNDARY,
    ASSERT_NO_WORD_BOUNDARY,
};

#define PATTERN_UNBOUNDED (-1)
#define PATTERN_MAX_DEPTH 1002

struct pattern {
    enum pattern_op op;
    enum pattern_assertion assertion;
    int min, max; /* max may be PATTERN_UNBOUNDED */
    const struct symbol_range *ranges;
    size_t range_count;
    const struct pattern *const *children;
    size_t child_count;
};

struct pattern_error {
    struct str message;
    size_t off; /* in the pattern's text */
};

/* Each returns NULL, and fills *error, for text that Go refuses. */
const struct pattern *regexp_parse(struct pattern_error *error, struct arena *arena,
                                   struct str text);
const struct pattern *glob_parse(struct pattern_error *error, struct arena *arena, struct str text,
                                 bool crosses_slash);

/* Must every match touch that edge of the key, ASSERT_BEGIN_TEXT or ASSERT_END_TEXT? It may miss
 * odd cases. */
bool pattern_is_anchored(const struct pattern *node, enum pattern_assertion edge);

/* Valid UTF-8 that every matching key starts with; empty for a pattern that is not anchored. */
struct str pattern_literal_start(struct arena *arena, const struct pattern *pattern);
