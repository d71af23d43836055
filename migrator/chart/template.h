/* A Go template as a tree. Any template parses; what lies outside our subset is left opaque. */
#pragma once

#include "input/text.h"

enum term_root {
    TERM_OPAQUE,   /* anything but a plain chain of fields */
    TERM_DOT,      /* .a.b */
    TERM_TOP,      /* $.a.b */
    TERM_VARIABLE, /* $x.a.b */
};

struct term {
    enum term_root root;
    struct str variable; /* "$x" */
    struct str path;     /* "a.b" */
    bool negated;
};

enum piece_type {
    PIECE_TEXT,
    PIECE_PRINT,
    PIECE_SILENT, /* a comment, a definition, a new variable, or a block with nothing in it */
    PIECE_IF,
    PIECE_RANGE,
    PIECE_WITH, /* or "block": the dot is unknown inside */
};

typedef VEC(struct piece) piece_vec;

struct piece {
    enum piece_type type;
    struct str source; /* in the template: text after trimming, or an action with its braces */
    struct term term;
    struct str variable;       /* that a range or a silent piece declares */
    piece_vec body, otherwise; /* an "else if" is an "if" inside otherwise */
    bool spans_lines;          /* text in it holds a line break */
    bool is_comment, trims_right;
};

struct template_tree {
    piece_vec pieces;
    struct str mutation; /* the first action that may change .Values; empty without one */
};

/* Fails only where Go would too. The result borrows the text. */
int template_parse(struct template_tree *out, struct arena *arena, const struct text *text,
                   struct diags *diags);
