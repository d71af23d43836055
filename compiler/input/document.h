/* A whole YAML or JSON file, read into trees of nodes. */
#pragma once

#include "input/node.h"

/* Reads a file, in any encoding of text.h, that holds one document; an empty one gives NODE_NULL.
 * The tree borrows file but not bytes. After an error, out is the first document that parsed. */
int document_parse(const struct node **out, struct arena *arena, struct str bytes, const char *file,
                   struct diags *diags);

/* The same for any number of documents. Empty ones are left out. */
int documents_parse(node_vec *out, struct arena *arena, struct str bytes, const char *file,
                    struct diags *diags);
