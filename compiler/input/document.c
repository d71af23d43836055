#include "input/document.h"

#include "input/tree_builder.h"

int documents_parse(node_vec *out, struct arena *arena, struct str bytes, const char *file,
                    struct diags *diags)
{
    struct arena scratch = {0};
    struct tree_builder *builder =
        tree_builder_create(&scratch, stream_of_bytes(&scratch, bytes, file), diags);
    const struct node *root;
    bool repeats = false;
    int status;
    while ((status = tree_build(&root, arena, builder, NULL)) == 0 && root) {
        repeats |= node_check_tree(root, diags) < 0;
        if (root->type != NODE_NULL)
            VEC_PUSH(arena, out, root);
    }
    arena_release(&scratch);
    return repeats ? -1 : status;
}

int document_parse(const struct node **out, struct arena *arena, struct str bytes, const char *file,
                   struct diags *diags)
{
    struct node *empty = ARENA_NEW(arena, struct node);
    *empty = (struct node){.loc = {.file = file, .line = 1, .column = 1}, .text = STR("")};
    node_vec documents = {0};
    int status = documents_parse(&documents, arena, bytes, file, diags);
    *out = documents.count ? documents.items[0] : empty;
    if (documents.count < 2)
        return status;
    diag_error(diags, documents.items[1]->loc, "several-documents",
               "a second document starts here, but this file must hold one");
    return diag_fix(diags, "join the two, and remove the '---' between them");
}
