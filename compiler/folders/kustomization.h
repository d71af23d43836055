/* A kustomization, with all that it draws on. It is read only to learn which files take part; what
 * it does to them is kustomize's to say. */
#pragma once

#include "base/intern.h"
#include "folders/tree.h"
#include "input/node.h"

enum part_role {
    PART_KUSTOMIZATION,
    PART_RESOURCE, /* a manifest that is listed */
    PART_OTHER,    /* a patch, a generator's file, a transformer's settings... */
};

struct part {
    enum part_role role;
    const char *path; /* as short as the user's own */
    const char *real; /* see tree_find() */
    struct str bytes;
    const struct node *document; /* of a PART_KUSTOMIZATION */
};

/* A name that leads through a symbolic link. */
struct part_link {
    const char *name, *real;
};

struct kustomization {
    const char *folder, *real_folder;
    struct location loc;
    VEC(struct part) parts;
    VEC(struct part_link) links;
    struct intern places; /* the real paths of the parts, and of their kustomizations' folders */
    bool only_lists;      /* it and its bases deploy their resources just as they are */
    bool is_component;    /* which is never deployed by itself */
};

/* Does the path end in one of the three names that kustomize looks for? */
bool is_kustomization_path(const char *path);

bool folder_has_kustomization(const struct file_tree *tree, const char *folder);

/* A base that is remote or missing is an error. *out then holds what could be read. */
int kustomization_read(struct kustomization *out, const struct file_tree *tree, const char *folder,
                       struct diags *diags);
