/* Turns the text that a template prints into the lines of an outline.
 *
 * Branches that span lines are written one after the other; between them, the pen remembers only
 * what any of them may have left on the current line. A branch inside one line instead splits that
 * line into drafts, one for each way through it. */
#pragma once

#include "chart/outline.h"

/* What may stand on the current line, apart from the drafts. */
struct margin {
    bool may_be_blank, may_have_text;
    uint32_t indent_min, indent_max; /* if it is blank */
};

struct draft {
    struct buf text; /* with its indentation */
    struct outline_line line;
    const char *origin;      /* just after the template's line break that started it, if one did */
    const char *start, *end; /* its source, without the indentation; NULL while it is blank */
};

typedef VEC(struct draft) draft_vec;

struct pen {
    struct arena *arena;
    const struct outline_input *input;
    outline_vec lines;
    struct margin margin;
    const struct scope *scope;
    draft_vec drafts; /* at least one */
    bool splitting;   /* inside a branch that lies within one line */
    size_t branch_count, written_len;
};

void pen_start(struct pen *pen, struct arena *arena, const struct outline_input *input);

/* Prints the template's own text, or else what an action gives. */
void pen_write_text(struct pen *pen, struct str text, bool from_values);
void pen_write_result(struct pen *pen, struct str result, struct str action, bool from_values);

/* Prints something unknown. */
void pen_write_doubt(struct pen *pen, enum doubt doubt, struct str action);

/* Passes an action that prints nothing, and so can leave with the rule that it follows. */
void pen_pass(struct pen *pen, const struct piece *silent);

/* Ends the drafts at the edge of a branch, and starts the next one in the given scope. */
void pen_enter(struct pen *pen, const struct scope *scope);

struct margin margin_either(struct margin a, struct margin b);
