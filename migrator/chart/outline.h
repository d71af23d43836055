/* A template's output under every setting of its switches at once: each line that it can print,
 * once, with the conditions under which it does. Private to this folder.
 *
 * Any one setting prints these lines, less those whose conditions fail, with some blank lines
 * between them. That cannot be said of a line that may join another, or that carries a doubt. */
#pragma once

#include "chart/template.h"
#include "chart/values.h"

/* A branch, inside its parent. NULL is the top, which is always printed. */
struct scope {
    const struct scope *parent;
    struct chart_switch tested; /* no name in the body of an empty range, or of an opaque block */
    bool wanted;
    bool active;       /* it and its parents hold under the values given */
    bool ghost;        /* inside a range over nothing */
    struct str opaque; /* the action of the outermost opaque block around it, if there is one */
};

/* Stands in a line's text for what could not be worked out. */
#define UNKNOWN_TEXT "{{?}}"

enum doubt { DOUBT_NONE, DOUBT_MISSING_VALUE, DOUBT_OPAQUE };

struct outline_line {
    struct str text; /* without its indentation; empty for a blank line */
    uint32_t indent_min, indent_max;
    const struct scope *scope;
    uint32_t source_line;
    size_t branch_count; /* grows from one line to a later one if a branch lies between them */
    bool own_line;       /* it is its source line, which can go without changing another */
    bool from_values;
    bool may_join; /* under some setting it continues the line before it */
    enum doubt doubt;
    struct str cause; /* of the doubt, in the template */

    /* Added by skeleton_read(). */
    bool in_data, absent;
    bool key_repeated; /* a data key that another branch has too */
};

typedef VEC(struct outline_line) outline_vec;

struct outline_input {
    const struct text *text;
    const index_vec *line_starts;
    const json_t *values;
    struct str release_ns;
    const struct chart_switch *assumed;
    size_t assumed_count;
    bool one_setting; /* follow only the branches that hold, as Helm does */
};

/* Fails only when the output would be too large. */
int outline_expand(outline_vec *out, struct arena *arena, const struct template_tree *tree,
                   const struct outline_input *input, struct diags *diags);

/* The line that holds a byte of the template. */
uint32_t outline_line_of(const struct outline_input *input, const char *byte);

static inline bool scope_is_active(const struct scope *scope)
{
    return !scope || scope->active;
}

/* Is inner that branch, or written inside it? */
bool scope_is_within(const struct scope *inner, const struct scope *outer);

/* Does outer hold wherever inner does? */
bool scope_implies(const struct scope *inner, const struct scope *outer);

/* Is there no setting in which both hold? */
bool scopes_exclude(const struct scope *a, const struct scope *b);
