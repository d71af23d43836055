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
    struct str whole; /* of a block: its source up to its "end" */
    /* A range with "break" or "continue". It is a PIECE_PRINT, whose source is the whole block. */
    bool is_whole_block;
    bool ends_line;      /* whatever is printed from here on starts with a line break */
    bool precedes_break; /* the same for what comes after it */
};

/* Is this action a whole segment of a key, as in /a/{{ .Values.x }}/? If it prints nothing, the
 * rule is wider or matches no key. With a "" in the action that is taken as meant. */
static inline bool piece_is_key_segment(const struct piece *piece)
{
    return piece->line > 1 && !piece->is_whole_block && piece->source.ptr[-1] == '/' &&
           strchr("/\"'\\ \r\n", piece->source.ptr[piece->source.len]) &&
           !str_contains(piece->words, STR("\"\""));
}

struct named_template {
    struct str name;
    struct str source; /* from "define" to "end"; empty for a "block" */
    piece_vec body;
};

struct template_tree {
    piece_vec pieces;
    VEC(struct named_template) definitions;
    VEC(const struct expr *) calls; /* wherever they stand */
    index_vec line_starts;
    /* By line number: deleting the line would take more than its own text away, because a block, a
     * declaration or a trim mark has a part in it. */
    bool *is_shared;
};

/* Fails where Go would too. The result borrows the text. If values_may_change, as through "set",
 * every value is taken for a local one. */
int template_parse(struct template_tree *out, struct arena *arena, const struct text *text,
                   bool values_may_change, struct diags *diags);

/* The number of the line that holds a byte of text. */
uint32_t template_line_of(const struct template_tree *tree, const struct text *text,
                          const char *byte);

/* The first call of one of these functions, as word_is_among() takes them; or NULL. */
const struct expr *template_find_call(const struct template_tree *tree, const char *functions);

/* The name of a function, such as "set", that may write to the values; or nothing. */
struct str template_changing_function(const struct template_tree *tree);
