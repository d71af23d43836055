/* The files of a commit. Paths are walked one name at a time, since libgit2 says only "not found"
 * of a path through a symbolic link or a submodule. */
#include "git/git.h"

#include "base/file.h"
#include "input/caps.h"

#include <git2.h>

enum { MAX_LINK_COUNT = 40 };

struct object {
    const char *path;
    git_filemode_t mode; /* GIT_FILEMODE_UNREADABLE when it is absent */
    git_oid id;
    git_repository *handle; /* the revision's, or a submodule's */
    size_t top_len;         /* of the part of path that leads to that repository */
};

struct walk {
    struct arena *arena;
    const struct revision *revision;
    git_repository *handle;
    struct location loc;
    struct diags *diags;
    bool enters_submodules;
};

static struct walk start_walk(struct arena *arena, const struct revision *revision,
                              const char *path, struct diags *diags)
{
    return (struct walk){.arena = arena,
                         .revision = revision,
                         .handle = repo_handle(revision->repo),
                         .loc = {revision_label(arena, revision, path)},
                         .diags = diags};
}

static int refuse_object(const struct walk *walk, int status)
{
    if (status == GIT_ENOTFOUND) {
        diag_error(walk->diags, walk->loc, "not-fetched",
                   "its content was not fetched: this is a partial (blobless or treeless) clone");
        return diag_fix(walk->diags, "have git fetch it ('git show REV:PATH' does), or clone "
                                     "without --filter");
    }
    diag_error(walk->diags, walk->loc, "git-failed", "cannot read it: %s", repo_last_error());
    return diag_fix(walk->diags, "check the repository with 'git fsck'");
}

static int read_blob(struct str *out, const struct walk *walk, const struct object *file)
{
    const git_oid *id = &file->id;
    git_odb *odb = NULL;
    git_odb_object *blob = NULL;
    size_t len = 0;
    git_object_t type;
    int status = git_repository_odb(&odb, file->handle);
    if (status == 0)
        status = git_odb_read_header(&len, &type, odb, id);
    if (status == 0 && len <= LIMIT_FILE_LEN)
        status = git_odb_read(&blob, odb, id);
    *out = blob ? str_copy(walk->arena, (struct str){git_odb_object_data(blob), len}) : STR("");
    git_odb_object_free(blob);
    git_odb_free(odb);
    if (status < 0)
        return refuse_object(walk, status);
    if (len <= LIMIT_FILE_LEN)
        return 0;
    diag_error(walk->diags, walk->loc, "file-too-large", "larger than the limit of %zu MiB",
               LIMIT_FILE_LEN >> 20);
    return diag_fix(walk->diags, "check that this is the right file, or split it");
}

static int find_top(struct object *top, const struct walk *walk)
{
    *top = (struct object){.path = "", .mode = GIT_FILEMODE_TREE, .handle = walk->handle};
    git_commit *commit = NULL;
    int status = git_oid_fromstr(&top->id, walk->revision->commit);
    if (status == 0)
        status = git_commit_lookup(&commit, walk->handle, &top->id);
    if (status < 0)
        return refuse_object(walk, status);
    top->id = *git_commit_tree_id(commit);
    git_commit_free(commit);
    return 0;
}

static void close_repository(void *handle)
{
    git_repository_free(handle);
}

/* Turns a submodule into the top folder of its recorded commit. */
static int enter_submodule(struct object *child, const struct walk *walk)
{
    git_submodule *submodule = NULL;
    git_repository *handle = NULL;
    git_commit *commit = NULL;
    if (git_submodule_lookup(&submodule, child->handle, child->path + child->top_len) == 0 &&
        git_submodule_open(&handle, submodule) == 0)
        arena_defer(walk->arena, close_repository, handle);
    git_submodule_free(submodule);
    if (!handle || git_commit_lookup(&commit, handle, &child->id) < 0) {
        diag_error(walk->diags, walk->loc, "submodule",
                   "'%s' is a submodule, whose commit was not fetched", child->path);
        return diag_fix(walk->diags, "run 'git submodule update --init --recursive'");
    }
    child->mode = GIT_FILEMODE_TREE;
    child->id = *git_commit_tree_id(commit);
    child->handle = handle;
    child->top_len = strlen(child->path) + 1;
    git_commit_free(commit);
    return 0;
}

static int find_child(struct object *child, const struct walk *walk, const struct object *folder,
                      const char *name)
{
    *child = (struct object){.path = path_join(walk->arena, folder->path, name),
                             .handle = folder->handle,
                             .top_len = folder->top_len};
    if (folder->mode != GIT_FILEMODE_TREE)
        return 0;
    git_tree *tree;
    int status = git_tree_lookup(&tree, folder->handle, &folder->id);
    if (status < 0)
        return refuse_object(walk, status);
    const git_tree_entry *entry = git_tree_entry_byname(tree, name);
    if (entry) {
        child->mode = git_tree_entry_filemode(entry);
        child->id = *git_tree_entry_id(entry);
    }
    git_tree_free(tree);
    if (child->mode != GIT_FILEMODE_COMMIT)
        return 0;
    if (walk->enters_submodules)
        return enter_submodule(child, walk);
    diag_error(walk->diags, walk->loc, "submodule",
               "'%s' is a submodule, whose files are in another repository", child->path);
    return diag_fix(walk->diags, "run this on the submodule's own folder");
}

static int refuse_escape(const struct walk *walk, size_t link_count)
{
    diag_error(walk->diags, walk->loc, "outside-repository", "%s",
               link_count > MAX_LINK_COUNT ? "symbolic links lead in a circle"
               : link_count                ? "a symbolic link leads out of the repository"
                                           : "the path leads out of the repository");
    return diag_fix(walk->diags, "give the file's own path, from the top of the repository");
}

static int resolve(struct object *out, const struct walk *walk, const char *path)
{
    VEC(struct object) trail = {0};
    if (find_top(out, walk) < 0)
        return -1;
    VEC_PUSH(walk->arena, &trail, *out);
    size_t link_count = 0;
    for (struct str rest = str_of(path), name; str_next(&name, &rest, '/');) {
        if (!name.len || str_is(name, "."))
            continue;
        if (str_is(name, "..")) {
            if (--trail.count == 0)
                return refuse_escape(walk, link_count);
            continue;
        }
        if (find_child(out, walk, VEC_LAST(&trail), str_copy(walk->arena, name).ptr) < 0)
            return -1;
        if (out->mode != GIT_FILEMODE_LINK) {
            VEC_PUSH(walk->arena, &trail, *out);
            continue;
        }
        struct str target;
        if (read_blob(&target, walk, out) < 0)
            return -1;
        if (++link_count > MAX_LINK_COUNT || str_starts(target, STR("/")))
            return refuse_escape(walk, link_count);
        rest = str_printf(walk->arena, "%s/%.*s", target.ptr, STR_ARG(rest));
    }
    *out = *VEC_LAST(&trail);
    return 0;
}

int revision_find(struct tree_entry *out, struct arena *arena, const struct revision *revision,
                  const char *path, struct diags *diags)
{
    struct walk walk = start_walk(arena, revision, path, diags);
    struct object object;
    *out = (struct tree_entry){TREE_ABSENT, path};
    if (resolve(&object, &walk, path) < 0)
        return -1;
    out->path = object.path;
    if (object.mode != GIT_FILEMODE_UNREADABLE)
        out->type = object.mode == GIT_FILEMODE_TREE ? TREE_FOLDER : TREE_FILE;
    return 0;
}

int revision_find_typed(struct tree_entry *out, struct arena *arena,
                        const struct revision *revision, const char *path, struct diags *diags)
{
    const char *prefix = repo_prefix(revision->repo);
    struct str first = {0}, rest = str_of(path);
    str_next(&first, &rest, '/');
    if (!str_is(first, ".") && !str_is(first, "..")) {
        if (revision_find(out, arena, revision, path, diags) < 0)
            return -1;
        if (out->type != TREE_ABSENT || !*prefix)
            return 0;
    }
    return revision_find(out, arena, revision, path_join(arena, prefix, path), diags);
}

static int resolve_as(struct object *out, const struct walk *walk, const char *path, bool folder)
{
    if (resolve(out, walk, path) < 0)
        return -1;
    if (out->mode != GIT_FILEMODE_UNREADABLE && (out->mode == GIT_FILEMODE_TREE) == folder)
        return 0;
    diag_error(walk->diags, walk->loc, "no-such-path", "revision '%s' has no %s '%s'",
               walk->revision->name, folder ? "folder" : "file", path);
    return diag_fix(walk->diags, "give a committed path, from the top of the repository");
}

static int read_file(struct str *out, const struct walk *walk, const struct object *file)
{
    if (read_blob(out, walk, file) < 0)
        return -1;
    if (!str_starts(*out, STR("version https://git-lfs.")))
        return 0;
    diag_error(walk->diags, walk->loc, "lfs-pointer",
               "git holds only a Git LFS pointer to this file");
    return diag_fix(walk->diags, "give the checked-out file instead, or take it out of LFS");
}

int revision_read(struct str *out, struct arena *arena, const struct revision *revision,
                  const char *path, struct diags *diags)
{
    struct walk walk = start_walk(arena, revision, path, diags);
    struct object file;
    *out = STR("");
    return resolve_as(&file, &walk, path, false) < 0 ? -1 : read_file(out, &walk, &file);
}

/* The folders on the way down, to notice a link that leads back to one of them. */
struct ancestry {
    const struct object *folder;
    const struct ancestry *parent;
    size_t depth;
};

static int read_tree(file_set *out, const struct walk *walk, const struct ancestry *ancestry,
                     const char *inside);

static int read_child(file_set *out, const struct walk *walk, const struct ancestry *ancestry,
                      const char *name, const char *inside)
{
    struct object child;
    if (find_child(&child, walk, ancestry->folder, name) < 0 ||
        (child.mode == GIT_FILEMODE_LINK && resolve(&child, walk, child.path) < 0))
        return -1;
    if (child.mode == GIT_FILEMODE_UNREADABLE) {
        diag_error(walk->diags, walk->loc, "no-such-path", "this link leads to nothing");
        return diag_fix(walk->diags, "commit '%s', or remove the link", child.path);
    }
    if (child.mode != GIT_FILEMODE_TREE) {
        struct set_file file = {str_of(inside)};
        if (read_file(&file.bytes, walk, &child) < 0)
            return -1;
        VEC_PUSH(walk->arena, out, file);
        return 0;
    }
    for (const struct ancestry *above = ancestry; above; above = above->parent)
        if (strcmp(above->folder->path, child.path) == 0 || above->depth > LIMIT_DEPTH)
            return refuse_escape(walk, MAX_LINK_COUNT + 1);
    struct ancestry below = {.folder = &child, .parent = ancestry, .depth = ancestry->depth + 1};
    return read_tree(out, walk, &below, inside);
}

static int read_tree(file_set *out, const struct walk *walk, const struct ancestry *ancestry,
                     const char *inside)
{
    struct arena *arena = walk->arena;
    const struct object *folder = ancestry->folder;
    git_tree *tree;
    int status = git_tree_lookup(&tree, folder->handle, &folder->id);
    if (status < 0)
        return refuse_object(walk, status);
    for (size_t i = 0; i < git_tree_entrycount(tree); i++) {
        const char *name = git_tree_entry_name(git_tree_entry_byindex(tree, i));
        const char *path = path_join(arena, inside, name);
        struct diags *problem = ARENA_NEW(arena, struct diags);
        problem->arena = arena;
        struct walk own =
            start_walk(arena, walk->revision, path_join(arena, folder->path, name), problem);
        own.enters_submodules = true;
        if (read_child(out, &own, ancestry, name, path) < 0)
            VEC_PUSH(arena, out, (struct set_file){.path = str_of(path), .problem = problem});
    }
    git_tree_free(tree);
    return 0;
}

int revision_read_folder(file_set *out, struct arena *arena, const struct revision *revision,
                         const char *folder, struct diags *diags)
{
    struct walk walk = start_walk(arena, revision, folder, diags);
    struct object top;
    walk.enters_submodules = true;
    *out = (file_set){0};
    if (resolve_as(&top, &walk, folder, true) < 0)
        return -1;
    return read_tree(out, &walk, &(struct ancestry){&top}, "");
}

static int list_tree(struct tree_listing *out, const struct walk *walk, const char *folder,
                     const git_oid *id, size_t depth)
{
    if (depth > LIMIT_DEPTH)
        return diag_error(walk->diags, walk->loc, "nested-too-deeply",
                          "folders are nested deeper than the limit of %d levels", LIMIT_DEPTH);
    git_tree *tree;
    int status = git_tree_lookup(&tree, walk->handle, id);
    if (status < 0)
        return refuse_object(walk, status);
    for (size_t i = 0; status == 0 && i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        const char *path = path_join(walk->arena, folder, git_tree_entry_name(entry));
        if (git_tree_entry_type(entry) == GIT_OBJECT_TREE)
            status = list_tree(out, walk, path, git_tree_entry_id(entry), depth + 1);
        else if (git_tree_entry_type(entry) == GIT_OBJECT_COMMIT)
            VEC_PUSH(walk->arena, &out->submodules, str_of(path));
        else
            VEC_PUSH(walk->arena, &out->files, str_of(path));
        if (git_tree_entry_filemode(entry) == GIT_FILEMODE_LINK)
            VEC_PUSH(walk->arena, &out->links, str_of(path));
    }
    git_tree_free(tree);
    return status;
}

int revision_list(struct tree_listing *out, struct arena *arena, const struct revision *revision,
                  const char *folder, struct diags *diags)
{
    struct walk walk = start_walk(arena, revision, folder, diags);
    struct object top;
    *out = (struct tree_listing){0};
    if (resolve_as(&top, &walk, folder, true) < 0)
        return -1;
    return list_tree(out, &walk, top.path, &top.id, 0);
}
