/* A parsed piece of a regexp, with the measures by which Go refuses one as too big. Private to
 * this folder.
 *
 * A concatenation or alternation stays a linked list until something needs its node. Nested groups
 * then flatten in constant time, and leave no depth in the tree.
 *
 * Go measures after factoring out the common start of alternatives, and we do not factor, so the
 * two can disagree about an alternation that is close to a limit. */
#pragma once

#include "pattern/pattern.h"

#define REGEXP_MAX_REPEAT 1000

/* What the piece would be in Go's own tree, which merges neighbours of one shape. */
enum fragment_shape {
    SHAPE_OTHER,
    SHAPE_CHARACTER,
    SHAPE_STRING,
    SHAPE_CLASS,
    SHAPE_CONCAT,
    SHAPE_ALTERNATE,
};

/* Zero-initialised, it holds nothing yet, which is not the same as the empty string. */
struct fragment {
    struct fragment_link *first, *last;
    size_t count;
    enum pattern_op op; /* what joins the links, when there are several */
    enum fragment_shape shape;
    int height;
    int copies;    /* the largest product of nested repeat counts */
    uint64_t size; /* in instructions of Go's matcher */
};

struct fragment fragment_of(struct arena *arena, const struct pattern *node,
                            enum fragment_shape shape);

/* Appends to a concatenation or an alternation, using up the piece. Either may hold nothing. */
void fragment_join(struct fragment *whole, struct arena *arena, enum pattern_op op,
                   struct fragment piece);

void fragment_capture(struct fragment *fragment);
void fragment_repeat(struct fragment *fragment, struct arena *arena, int min, int max);

/* Why Go would refuse it, or NULL. */
const char *fragment_excess(const struct fragment *fragment);

const struct pattern *fragment_node(struct arena *arena, const struct fragment *fragment);
