/* A template's output under every setting of its switches at once: each line that it can print,
 * with the branches in which it does. Any one setting prints these lines, less those whose branches
 * it does not take. */
#pragma once

#include "render/answers.h"
#include "render/lines.h"
#include "render/switches.h"

struct outline_input {
    const struct template_tree *tree;

    const struct answers *answers; /* NULL if Helm was not asked */
    const struct json_t *values;   /* NULL if they are not known */
    struct str release_ns;
    const assumption_vec *assumptions;
    bool only_taken; /* leave out the branches that are off, of which there may be too many */
};

/* An action, or a test, whose result is not known. */
struct unanswered_piece {
    const struct piece *piece;
    bool is_reached;       /* under the values given */
    bool is_missing_value; /* it prints a value that is not there */
};

struct outline {
    outline_line_vec lines;
    struct switch_table switches;
    struct str rendering; /* for the values given, byte for byte, less what is not known */
    VEC(struct unanswered_piece) open_questions;
};

/* False if the output would be too large. */
bool outline_expand(struct outline *out, struct arena *arena, const struct outline_input *input);
