#include "folders/tree.h"

#include "base/file.h"
#include "input/caps.h"

#include <errno.h>
#include <sys/stat.h>

int tree_find(struct tree_entry *out, const struct file_tree *tree, const char *path,
              struct diags *diags)
{
    if (tree->revision)
        return revision_find(out, tree->arena, tree->revision, path, diags);
    *out = (struct tree_entry){TREE_ABSENT, path};
    char *real = realpath(path, NULL);
    if (!real && (errno == ENOENT || errno == ENOTDIR))
        return 0;
    if (!real) {
        diag_error(diags, (struct location){path}, "unreadable-file", "cannot read: %s",
                   strerror(errno));
        return diag_fix(diags, "check the path and its permissions");
    }
    arena_defer(tree->arena, free, real);
    struct stat info;
    if (stat(real, &info) == 0 && (S_ISDIR(info.st_mode) || S_ISREG(info.st_mode)))
        *out = (struct tree_entry){S_ISDIR(info.st_mode) ? TREE_FOLDER : TREE_FILE, real};
    return 0;
}

bool tree_has_file(const struct file_tree *tree, const char *folder, const char *name)
{
    struct diags aside = {tree->arena};
    struct tree_entry entry;
    return tree_find(&entry, tree, path_join(tree->arena, folder, name), &aside) == 0 &&
           entry.type == TREE_FILE;
}

int tree_read(struct str *out, struct arena *arena, const struct file_tree *tree, const char *path,
              struct diags *diags)
{
    return tree->revision ? revision_read(out, arena, tree->revision, path, diags)
                          : file_read(out, arena, path, LIMIT_FILE_LEN, diags);
}

const char *tree_label(const struct file_tree *tree, const char *path)
{
    return tree->revision ? revision_label(tree->arena, tree->revision, path) : path;
}

const char *tree_parent(const struct file_tree *tree, const char *path)
{
    return tree->revision && !strchr(path, '/') ? "" : path_parent(tree->arena, path);
}
