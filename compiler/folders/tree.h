/* One way to the files on disk and to those of a commit. */
#pragma once

#include "git/git.h"

struct file_tree {
    struct arena *arena;
    const struct revision *revision; /* NULL on disk */
};

/* out->path is the same however the place is reached: it has no "..", and no symbolic link. */
int tree_find(struct tree_entry *out, const struct file_tree *tree, const char *path,
              struct diags *diags);

/* Is a file there? Whatever hides it counts as "no". */
bool tree_has_file(const struct file_tree *tree, const char *folder, const char *name);

int tree_read(struct str *out, struct arena *arena, const struct file_tree *tree, const char *path,
              struct diags *diags);

/* As diagnostics name the file. */
const char *tree_label(const struct file_tree *tree, const char *path);

/* The folder that holds path. In a commit the top is "". */
const char *tree_parent(const struct file_tree *tree, const char *path);
