/* What the YAML and JSON scanners have in common: a document as a flat run of tokens. */
#pragma once

#include "input/node.h"

enum token_type {
    TOKEN_END, /* of the stream; before it, each outermost value is a document */
    TOKEN_SCALAR,
    TOKEN_ALIAS,
    TOKEN_LIST,
    TOKEN_MAP, /* keys and values follow in turn */
    TOKEN_CLOSE,
};

/* Its strings last until the next token is read. */
struct token {
    enum token_type type;
    struct location loc;
    struct str anchor; /* the name that it defines or, for TOKEN_ALIAS, uses */

    /* TOKEN_SCALAR: as in struct node. */
    enum node_type scalar_type;
    enum scalar_style style;
    bool truth;
    bool is_merge_key;
    struct str text, source;
    size_t off;
};
