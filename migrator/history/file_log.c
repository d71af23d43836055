#include "history/file_log.h"

#include "base/file.h"

/* A commit, and the file in it. */
struct step {
    git_oid commit, file;
    const char *path;
};

typedef VEC(struct step) step_vec;

enum presence { FILE_UNKNOWN, FILE_ABSENT, FILE_PRESENT };

static git_tree *tree_of(git_repository *repo, const git_oid *id)
{
    git_commit *commit = NULL;
    git_tree *tree = NULL;
    if (git_commit_lookup(&commit, repo, id) != 0 || git_commit_tree(&tree, commit) != 0)
        tree = NULL;
    git_commit_free(commit);
    return tree;
}

static enum presence find_file(struct step *step, git_repository *repo)
{
    git_tree *tree = tree_of(repo, &step->commit);
    git_tree_entry *entry = NULL;
    enum presence presence = FILE_UNKNOWN;
    int result = tree ? git_tree_entry_bypath(&entry, tree, step->path) : GIT_ERROR;
    if (result == 0) {
        step->file = *git_tree_entry_id(entry);
        presence = git_tree_entry_type(entry) == GIT_OBJECT_BLOB ? FILE_PRESENT : FILE_ABSENT;
    } else if (result == GIT_ENOTFOUND && git_error_last() &&
               git_error_last()->klass == GIT_ERROR_TREE) {
        presence = FILE_ABSENT;
    }
    git_tree_entry_free(entry);
    git_tree_free(tree);
    return presence;
}

/* The file that the commit deleted and that had this content, or else the only one of this name,
 * or else the one that git finds similar. */
static const git_diff_file *find_origin(git_diff *diff, const struct step *child)
{
    const git_diff_file *namesake = NULL;
    size_t namesake_count = 0, deleted_count = 0;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        if (delta->status != GIT_DELTA_DELETED)
            continue;
        deleted_count++;
        if (git_oid_equal(&delta->old_file.id, &child->file))
            return &delta->old_file;
        if (strcmp(path_name(delta->old_file.path), path_name(child->path)) == 0) {
            namesake = &delta->old_file;
            namesake_count++;
        }
    }
    git_diff_find_options options = {.version = GIT_DIFF_FIND_OPTIONS_VERSION,
                                     .flags = GIT_DIFF_FIND_RENAMES};
    if (namesake_count == 1)
        return namesake;
    if (!deleted_count || git_diff_find_similar(diff, &options) != 0)
        return NULL;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        if (delta->status == GIT_DELTA_RENAMED && strcmp(delta->new_file.path, child->path) == 0)
            return &delta->old_file;
    }
    return NULL;
}

static enum presence follow_rename(struct step *parent, struct file_log *walk,
                                   const struct step *child)
{
    git_tree *old_tree = tree_of(walk->repo, &parent->commit);
    git_tree *new_tree = tree_of(walk->repo, &child->commit);
    git_diff *diff = NULL;
    enum presence presence = FILE_UNKNOWN;
    if (git_diff_tree_to_tree(&diff, walk->repo, old_tree, new_tree, NULL) == 0) {
        const git_diff_file *origin = find_origin(diff, child);
        presence = origin ? FILE_PRESENT : FILE_ABSENT;
        if (origin) {
            parent->path = str_copy(walk->seen.arena, str_of(origin->path)).ptr;
            parent->file = origin->id;
        }
    }
    git_diff_free(diff);
    git_tree_free(new_tree);
    git_tree_free(old_tree);
    return presence;
}

static void visit(step_vec *pending, struct file_log *walk, const git_commit *commit,
                  const struct step *step)
{
    size_t first = pending->count;
    /* Newer versions of libgit2 hide the parents that a shallow clone lacks. */
    bool is_blind = !git_commit_parentcount(commit) && git_repository_is_shallow(walk->repo) == 1 &&
                    str_contains(str_of(git_commit_raw_header(commit)), STR("\nparent "));
    for (unsigned i = 0; i < git_commit_parentcount(commit); i++) {
        struct step parent = {*git_commit_parent_id(commit, i), .path = step->path};
        enum presence presence = find_file(&parent, walk->repo);
        if (presence == FILE_ABSENT)
            presence = follow_rename(&parent, walk, step);
        is_blind |= presence == FILE_UNKNOWN;
        if (presence != FILE_PRESENT)
            continue;
        /* A parent with the same file explains all of it; the others' work was not taken. */
        bool is_same = git_oid_equal(&parent.file, &step->file);
        if (is_same)
            pending->count = first;
        VEC_PUSH(walk->seen.arena, pending, parent);
        if (is_same)
            return;
    }
    walk->cut |= is_blind;
    if (is_blind)
        return;
    size_t count = pending->count - first;
    git_oid *before = ARENA_ARRAY(walk->seen.arena, git_oid, count);
    for (size_t i = 0; i < count; i++)
        before[i] = pending->items[first + i].file;
    walk->on_change(walk->context, commit, &step->file, before, count);
}

void file_log_run(struct file_log *walk, const git_oid *start, const char *path)
{
    step_vec pending = {0};
    struct step top = {*start, .path = path};
    walk->since = INT64_MAX;
    if (find_file(&top, walk->repo) == FILE_PRESENT)
        VEC_PUSH(walk->seen.arena, &pending, top);
    while (pending.count) {
        struct step step = pending.items[--pending.count];
        git_commit *commit = NULL;
        bool added;
        intern_add(&walk->seen, INTERN_KEY(&step.commit, 1), &added);
        if (!added)
            continue;
        if (git_commit_lookup(&commit, walk->repo, &step.commit) != 0) {
            walk->cut = true;
            continue;
        }
        if (git_commit_author(commit)->when.time < walk->since)
            walk->since = git_commit_author(commit)->when.time;
        visit(&pending, walk, commit, &step);
        git_commit_free(commit);
    }
}
