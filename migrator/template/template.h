/* A Go template as a tree of text, actions and blocks. Nothing is evaluated here. */
#pragma once

#include "base/intern.h"
#include "input/text.h"
#include "template/expression.h"

enum piece_type {
    PIECE_TEXT,
    PIECE_PRINT,
    PIECE_STATEMENT, /* prints nothing: "$x := ...", "$x = ...", "fail ..." or "break" */
    PIECE_IF,        /* an "else if" is an "if" inside otherwise */
    PIECE_WITH,
    PIECE_RANGE,
};

typedef VEC(struct piece) piece_vec;

struct piece {
    enum piece_type type;
    struct str source; /* text after trimming, or an action with its braces */
    uint32_t line;
    struct str words;    /* of an action, without braces and trim marks */
    struct str pipeline; /* their end, after any keyword and variables */
    struct expr *expr;
    struct str variable; /* that it declares and nothing assigns to; a range's is its item */
    struct str key;      /* of a print or a range: names what Helm says of it */
    piece_vec body, otherwise;
    /* A range with "break" or "continue". It is a PIECE_PRINT, whose source is the whole block. */
    bool is_whole_block;
    bool ends_line;      /* whatever is printed from here on starts with a line break */
    bool precedes_break; /* the same for what comes after it */
};

struct definition {
    struct str name;
    struct str source; /* from "define" to "end"; empty for a "block" */
    piece_vec body;
};

struct template_tree {
    piece_vec pieces;
    VEC(struct definition) definitions;
    index_vec line_starts;
    /* By line number: deleting the line would take more than its own text away, because a block, a
     * declaration or a trim mark has a part in it. */
    bool *is_entangled;
};

/* Fails where Go would too. The result borrows the text. If values_may_change, as through "set",
 * every value is taken for a local one. */
int template_parse(struct template_tree *out, struct arena *arena, const struct text *text,
                   bool values_may_change, struct diags *diags);

/* Sets ends_line again, knowing that the actions with these keys print a line break first. */
void template_mark_line_ends(struct template_tree *tree, const struct intern *breaking);

/* The number of the line that holds a byte of text. */
uint32_t template_line_of(const struct template_tree *tree, const struct text *text,
                          const char *byte);
