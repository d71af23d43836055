/* Tokens to trees, one document at a time: anchors, merge keys, and the caps on both. */
#pragma once

#include "input/node.h"
#include "input/stream.h"

struct tree_builder;

/* Tells JSON from YAML by looking ahead. Lives until the arena is released. */
struct tree_builder *tree_builder_create(struct arena *arena, struct stream *stream,
                                         struct diags *diags);

/* Takes each element of one list, a member of the document, as soon as it is read. The element is
 * freed afterwards and stays out of the tree (unless the list has an anchor), so that a List of any
 * length needs the memory of its largest item. */
struct item_sink {
    const char *member;
    void (*take)(void *context, const struct node *item);
    void *context;
};

/* Reads the next document into the arena; *out is NULL after the last. sink may be NULL. Repeated
 * keys are only noted in the tree. After a failure nothing more can be read. */
int tree_build(const struct node **out, struct arena *arena, struct tree_builder *builder,
               const struct item_sink *sink);
