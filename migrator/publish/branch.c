#include "publish/branch.h"

#include "git/settings.h"

#include <git2.h>
#include <strings.h>

#define HEADS "refs/heads/"
#define REMOTES "refs/remotes/"

/* Ends our message. A commit that someone has amended or rebased no longer fits it. */
#define TREE_TRAILER "Syncrules-tree: "

/* One branch's work. Each libgit2 object is freed with the arena. */
struct job {
    struct arena *arena;
    const struct branch *branch;
    git_repository *repo;
    struct location loc;
    struct diags *diags;
};

static struct job job_start(struct arena *arena, const struct branch *branch, struct diags *diags)
{
    return (struct job){.arena = arena,
                        .branch = branch,
                        .repo = repo_handle(branch->base.repo),
                        .loc = {branch->repo_name},
                        .diags = diags};
}

static int fail(struct job *job)
{
    const git_error *error = git_error_last();
    diag_error(job->diags, job->loc, "git-failed", "cannot make the branch '%s': %s",
               job->branch->name, error ? error->message : "unknown error");
    return diag_fix(job->diags, "check that you may write to the repository, then run this again");
}

static void free_object(void *object)
{
    git_object_free(object);
}

static void free_signature(void *signature)
{
    git_signature_free(signature);
}

/* NULL, with the error recorded, on failure. */
static void *find_object(struct job *job, const char *name, const char *type)
{
    git_object *object = NULL;
    const char *spec = str_printf(job->arena, "%s^{%s}", name, type).ptr;
    if (git_revparse_single(&object, job->repo, spec) < 0) {
        fail(job);
        return NULL;
    }
    arena_defer(job->arena, free_object, object);
    return object;
}

static void *object_of(struct job *job, const git_oid *id, const char *type)
{
    return find_object(job, git_oid_tostr_s(id), type);
}

/* GIT_FILEMODE_UNREADABLE when nothing is there. id may be NULL. */
static git_filemode_t find_entry(git_oid *id, const git_tree *tree, const char *path)
{
    git_tree_entry *entry = NULL;
    if (git_tree_entry_bypath(&entry, tree, path) < 0)
        return GIT_FILEMODE_UNREADABLE;
    git_filemode_t mode = git_tree_entry_filemode(entry);
    if (id)
        *id = *git_tree_entry_id(entry);
    git_tree_entry_free(entry);
    return mode;
}

static bool holds_files(const git_tree *tree, const out_file_vec *files)
{
    VEC_EACH (const struct file_content, file, files) {
        git_oid present, wanted;
        if (find_entry(&present, tree, file->path) == GIT_FILEMODE_UNREADABLE ||
            git_odb_hash(&wanted, file->content.ptr, file->content.len, GIT_OBJECT_BLOB) < 0 ||
            !git_oid_equal(&present, &wanted))
            return false;
    }
    return true;
}

static bool is_valid_name(struct str name)
{
    return name.len && !str_is(name, ".") && !str_is(name, "..") &&
           !(name.len == strlen(".git") && strncasecmp(name.ptr, ".git", name.len) == 0);
}

static int check_path(struct job *job, const git_tree *tree, const char *path)
{
    for (struct str name, rest = str_of(path); str_next(&name, &rest, '/');) {
        const char *part =
            str_copy(job->arena, (struct str){path, (size_t)(name.ptr - path) + name.len}).ptr;
        if (!is_valid_name(name)) {
            diag_error(job->diags, job->loc, "bad-path", "git cannot hold the path '%s'", path);
            return diag_fix(job->diags, "give a path from the top of the repository, without '..'");
        }
        git_filemode_t mode = find_entry(NULL, tree, part);
        bool is_file = mode == GIT_FILEMODE_BLOB || mode == GIT_FILEMODE_BLOB_EXECUTABLE;
        if (mode != GIT_FILEMODE_UNREADABLE && !(rest.len ? mode == GIT_FILEMODE_TREE : is_file)) {
            diag_error(job->diags, job->loc, "bad-path", "cannot commit '%s': '%s' is not a %s",
                       path, part, rest.len ? "folder" : "regular file");
            return diag_fix(job->diags, "choose another path");
        }
    }
    return 0;
}

/* As git does it: the environment first, then the configuration. */
static const char *identity(struct job *job, const char *variable, const char *setting,
                            const char *fallback)
{
    const char *value = getenv(variable);
    if (value && *value)
        return value;
    str_vec values = git_setting(job->arena, job->repo, setting);
    return values.count && VEC_LAST(&values)->len ? VEC_LAST(&values)->ptr : fallback;
}

static int sign(git_signature **out, struct job *job, const char *name_variable,
                const char *email_variable)
{
    if (git_signature_now(out, identity(job, name_variable, "user.name", "syncrules"),
                          identity(job, email_variable, "user.email", "syncrules@localhost")) < 0)
        return fail(job);
    arena_defer(job->arena, free_signature, *out);
    return 0;
}

static git_tree *write_tree(struct job *job)
{
    const out_file_vec *files = &job->branch->files;
    git_tree *base = find_object(job, job->branch->base.commit, "tree");
    if (!base)
        return NULL;
    git_tree_update *updates = ARENA_ARRAY(job->arena, git_tree_update, files->count);
    int error = 0;
    for (size_t i = 0; !error && i < files->count; i++) {
        const struct file_content *file = &files->items[i];
        git_filemode_t mode = find_entry(NULL, base, file->path);
        updates[i] = (git_tree_update){
            .action = GIT_TREE_UPDATE_UPSERT,
            .filemode = mode == GIT_FILEMODE_UNREADABLE ? GIT_FILEMODE_BLOB : mode,
            .path = file->path,
        };
        error = git_blob_create_from_buffer(&updates[i].id, job->repo, file->content.ptr,
                                            file->content.len);
    }
    git_oid id;
    if (error || git_tree_create_updated(&id, job->repo, base, files->count, updates) < 0) {
        fail(job);
        return NULL;
    }
    return object_of(job, &id, "tree");
}

/* The second parent may be NULL. */
static const git_commit *write_commit(struct job *job, const char *message, const git_tree *tree,
                                      const git_commit *first, const git_commit *second)
{
    git_signature *author, *committer;
    git_oid id;
    if (sign(&author, job, "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL") < 0 ||
        sign(&committer, job, "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL") < 0)
        return NULL;
    /* git_commit_create() takes its parents as another type in libgit2 1.8.0 and 1.8.1. */
    if (git_commit_create_v(&id, job->repo, NULL, author, committer, NULL, message, tree,
                            second ? 2 : 1, first, second) == 0)
        return object_of(job, &id, "commit");
    fail(job);
    return NULL;
}

static bool has_commit(const struct job *job, const git_commit *tip, const git_commit *commit)
{
    return git_oid_equal(git_commit_id(tip), git_commit_id(commit)) ||
           git_graph_descendant_of(job->repo, git_commit_id(tip), git_commit_id(commit)) == 1;
}

static int refuse_branch(struct job *job, const char *name, const char *why, const char *fix)
{
    diag_error(job->diags, job->loc, "branch-exists", "the branch '%s' %s", name, why);
    return diag_fix(job->diags, "%s", fix);
}

/* Takes one reference into account. *tip is the furthest that the base lacks. */
static int meet_reference(const git_commit **tip, struct branch *branch, struct job *job,
                          const git_commit *base, struct str reference)
{
    bool is_local = str_starts(reference, STR(HEADS));
    struct str shown = str_from(reference, strlen(is_local ? HEADS : REMOTES)), name = shown,
               remote;
    if (!is_local)
        str_next(&remote, &name, '/');
    /* Git keeps branches as files, so "a" and "a/b" cannot both exist. */
    if (is_local && (str_starts(name, str_printf(job->arena, "%s/", branch->name)) ||
                     str_starts(str_of(branch->name), str_printf(job->arena, "%s/", name.ptr))))
        return refuse_branch(job, name.ptr,
                             str_printf(job->arena, "leaves no room for '%s'", branch->name).ptr,
                             "rename it");
    if (!str_is(name, branch->name))
        return 0;
    const git_commit *commit = find_object(job, reference.ptr, "commit");
    if (!commit)
        return -1;
    if (is_local)
        branch->local_commit =
            str_copy(job->arena, str_of(git_oid_tostr_s(git_commit_id(commit)))).ptr;
    if (has_commit(job, base, commit) || (*tip && has_commit(job, *tip, commit)))
        return 0;
    if (*tip && !has_commit(job, commit, *tip))
        return refuse_branch(
            job, shown.ptr,
            str_printf(job->arena, "has gone another way than '%s'", branch->earlier).ptr,
            "merge the two, and run this again");
    *tip = commit;
    branch->earlier = str_copy(job->arena, shown).ptr;
    return 0;
}

static int find_tip(const git_commit **tip, struct branch *branch, struct job *job,
                    const git_commit *base)
{
    git_strarray references = {0};
    int status = git_reference_list(&references, job->repo) < 0 ? fail(job) : 0;
    for (size_t i = 0; status == 0 && i < references.count; i++)
        if (str_starts(str_of(references.strings[i]), STR(HEADS)) ||
            str_starts(str_of(references.strings[i]), STR(REMOTES)))
            status = meet_reference(tip, branch, job, base, str_of(references.strings[i]));
    git_strarray_dispose(&references);
    return status;
}

static const char *trailer_of(struct job *job, const git_oid *tree)
{
    return str_printf(job->arena, TREE_TRAILER "%s\n", git_oid_tostr_s(tree)).ptr;
}

/* The latest commit of an earlier run that the base lacks, or NULL. */
static const git_commit *find_own_commit(struct job *job, const git_commit *tip,
                                         const git_commit *base)
{
    git_revwalk *walk = NULL;
    const git_commit *found = NULL;
    git_oid id;
    bool walks = git_revwalk_new(&walk, job->repo) == 0 &&
                 git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL) == 0 &&
                 git_revwalk_push(walk, git_commit_id(tip)) == 0 &&
                 git_revwalk_hide(walk, git_commit_id(base)) == 0;
    while (walks && !found && git_revwalk_next(&id, walk) == 0) {
        const git_commit *commit = object_of(job, &id, "commit");
        if (commit &&
            strstr(git_commit_message(commit), trailer_of(job, git_commit_tree_id(commit))))
            found = commit;
    }
    git_revwalk_free(walk);
    return found;
}

static const git_commit *merge(struct job *job, const git_commit *tip, const git_commit *own)
{
    git_index *index = NULL;
    git_oid id;
    const git_tree *tree = NULL;
    if (git_merge_commits(&index, job->repo, tip, own, NULL) == 0 && git_index_has_conflicts(index))
        refuse_branch(job, job->branch->earlier,
                      "has commits by others, which clash with the new rules",
                      "merge it first, and plan again; or rename it, here and on its remote");
    else if (!index || git_index_write_tree_to(&id, index, job->repo) < 0)
        fail(job);
    else
        tree = object_of(job, &id, "tree");
    git_index_free(index);
    return tree ? write_commit(job, "Merge the new etcd-sync rules\n", tree, tip, own) : NULL;
}

static struct revision revision_of(const struct branch *branch, const git_commit *commit)
{
    struct revision revision = {branch->base.repo, branch->name};
    git_oid_tostr(revision.commit, sizeof revision.commit, git_commit_id(commit));
    return revision;
}

static int write_commits(struct branch *branch, struct job *job, const git_commit *base,
                         const git_commit *tip)
{
    const git_tree *tree = write_tree(job);
    const git_tree *present = tip ? object_of(job, git_commit_id(tip), "tree") : NULL;
    if (!tree || (tip && !present))
        return -1;
    const git_commit *last = tip ? find_own_commit(job, tip, base) : NULL, *own = last;
    bool is_current = last ? git_oid_equal(git_commit_tree_id(last), git_tree_id(tree))
                           : tip && holds_files(present, &branch->files);
    if (tip && !is_current && !branch->may_update)
        return refuse_branch(job, branch->earlier, "exists, with other content",
                             "name another, or delete it");
    if (!last || !is_current) {
        const char *message =
            str_printf(job->arena, "%s%s", branch->message, trailer_of(job, git_tree_id(tree))).ptr;
        own = write_commit(job, message, tree, last ? last : base,
                           last && !has_commit(job, last, base) ? base : NULL);
    }
    if (own && !is_current)
        tip = !tip || has_commit(job, own, tip) ? own : merge(job, tip, own);
    if (!own || !tip)
        return -1;
    branch->own = revision_of(branch, own);
    branch->tip = revision_of(branch, tip);
    branch->outcome = str_is(str_of(branch->local_commit), branch->tip.commit) ? BRANCH_UP_TO_DATE
                      : branch->earlier                                        ? BRANCH_UPDATED
                                                                               : BRANCH_NEW;
    return 0;
}

static const char *name_of_start(struct job *job)
{
    const struct revision *base = &job->branch->base;
    git_reference *head = NULL;
    const char *name = base->name;
    if (strcmp(name, "HEAD") == 0)
        name = git_repository_head(&head, job->repo) == 0 && git_reference_is_branch(head)
                   ? git_reference_shorthand(head)
                   : base->commit;
    name = str_copy(job->arena, str_of(name)).ptr;
    git_reference_free(head);
    return name;
}

static bool is_checked_out(struct job *job)
{
    git_reference *local = NULL;
    bool is = git_branch_lookup(&local, job->repo, job->branch->name, GIT_BRANCH_LOCAL) == 0 &&
              git_branch_is_checked_out(local) == 1;
    git_reference_free(local);
    return is;
}

int branch_prepare(struct branch *branch, struct arena *arena, struct diags *diags)
{
    struct job job = job_start(arena, branch, diags);
    int valid = 0;
    if (git_branch_name_is_valid(&valid, branch->name) < 0 || !valid) {
        diag_error(diags, job.loc, "bad-branch-name", "'%s' cannot be the name of a branch",
                   branch->name);
        return diag_fix(diags, "see 'git help check-ref-format'");
    }
    const git_commit *base = find_object(&job, branch->base.commit, "commit"), *tip = NULL;
    const git_tree *tree = base ? find_object(&job, branch->base.commit, "tree") : NULL;
    if (!tree)
        return -1;
    VEC_EACH (const struct file_content, file, &branch->files)
        if (check_path(&job, tree, file->path) < 0)
            return -1;
    branch->start = name_of_start(&job);
    branch->own = branch->tip = branch->base;
    branch->outcome = BRANCH_NEEDLESS;
    if (holds_files(tree, &branch->files))
        return 0;
    if (find_tip(&tip, branch, &job, base) < 0 || write_commits(branch, &job, base, tip) < 0)
        return -1;
    if (branch->outcome != BRANCH_UP_TO_DATE && is_checked_out(&job))
        return refuse_branch(&job, branch->name, "is checked out, and would have to move",
                             "check out the branch that it starts from");
    return 0;
}

int branch_publish(const struct branch *branch, struct diags *diags)
{
    if (branch->outcome != BRANCH_NEW && branch->outcome != BRANCH_UPDATED)
        return 0;
    struct arena scratch = {0};
    struct job job = job_start(&scratch, branch, diags);
    git_reference *reference = NULL;
    git_oid id, old;
    const char *name = str_printf(&scratch, HEADS "%s", branch->name).ptr,
               *was = branch->local_commit;
    bool moved = git_oid_fromstr(&id, branch->tip.commit) == 0 &&
                 (!was || git_oid_fromstr(&old, was) == 0) &&
                 git_reference_create_matching(&reference, job.repo, name, &id, was != NULL,
                                               was ? &old : NULL, "syncrules") == 0;
    int status = moved ? 0 : fail(&job);
    git_reference_free(reference);
    arena_release(&scratch);
    return status;
}

struct str branch_outcome_text(struct arena *arena, const struct branch *branch)
{
    switch (branch->outcome) {
    case BRANCH_NEW:
        return str_printf(arena, "created, from %s", branch->start);
    case BRANCH_UPDATED:
        return str_printf(arena, "updated, on top of %s, from %s", branch->earlier, branch->start);
    case BRANCH_UP_TO_DATE:
        return str_printf(arena, "already up to date, from %s", branch->start);
    default:
        return str_printf(arena, "not needed: %s has its files already", branch->start);
    }
}
