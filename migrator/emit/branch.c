#include "emit/branch.h"

#include "git/settings.h"

#include <git2.h>
#include <strings.h>

#define HEADS "refs/heads/"

/* One branch's work. Each libgit2 object is freed with the arena. */
struct job {
    struct arena arena;
    struct branch *branch;
    git_repository *repo;
    struct location loc;
    struct diags *diags;
};

static struct job job_start(struct branch *branch, struct diags *diags)
{
    return (struct job){.branch = branch,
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
    const char *spec = str_printf(&job->arena, "%s^{%s}", name, type).ptr;
    if (git_revparse_single(&object, job->repo, spec) < 0) {
        fail(job);
        return NULL;
    }
    arena_defer(&job->arena, free_object, object);
    return object;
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
            str_copy(&job->arena, (struct str){path, (size_t)(name.ptr - path) + name.len}).ptr;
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

/* Git keeps branches as files, so "a" and "a/b" cannot both exist. */
static int check_name_is_free(struct job *job, struct str wanted)
{
    git_strarray references = {0};
    if (git_reference_list(&references, job->repo) < 0)
        return fail(job);
    int status = 0;
    for (size_t i = 0; status == 0 && i < references.count; i++) {
        struct str other = str_of(references.strings[i]);
        struct str longer = other.len > wanted.len ? other : wanted;
        size_t len = other.len > wanted.len ? wanted.len : other.len;
        if (len == longer.len || str_common_len(other, wanted) < len || longer.ptr[len] != '/')
            continue;
        diag_error(job->diags, job->loc, "branch-exists",
                   "the branch '%s' cannot exist beside the branch '%s'", job->branch->name,
                   other.ptr + strlen(HEADS));
        status = diag_fix(job->diags, "rename that branch");
    }
    git_strarray_dispose(&references);
    return status;
}

static int check_existing(struct job *job, const char *reference)
{
    const git_tree *tree = find_object(job, reference, "tree");
    if (!tree)
        return -1;
    job->branch->outcome = BRANCH_UP_TO_DATE;
    if (holds_files(tree, &job->branch->files))
        return 0;
    diag_error(job->diags, job->loc, "branch-exists", "the branch '%s' exists, with other content",
               job->branch->name);
    return diag_fix(job->diags, "syncrules never moves a branch: rename it or delete it");
}

static int check(struct job *job)
{
    struct branch *branch = job->branch;
    int valid = 0;
    if (git_branch_name_is_valid(&valid, branch->name) < 0 || !valid) {
        diag_error(job->diags, job->loc, "bad-branch-name", "'%s' cannot be the name of a branch",
                   branch->name);
        return diag_fix(job->diags, "see 'git help check-ref-format'");
    }
    const git_tree *base = find_object(job, branch->base.commit, "tree");
    if (!base)
        return -1;
    VEC_EACH (const struct file_content, file, &branch->files)
        if (check_path(job, base, file->path) < 0)
            return -1;
    if (holds_files(base, &branch->files)) {
        branch->outcome = BRANCH_NEEDLESS;
        return 0;
    }
    struct str reference = str_printf(&job->arena, HEADS "%s", branch->name);
    git_oid tip;
    if (git_reference_name_to_id(&tip, job->repo, reference.ptr) == 0)
        return check_existing(job, reference.ptr);
    branch->outcome = BRANCH_NEW;
    return check_name_is_free(job, reference);
}

int branches_check(branch_vec *branches, struct diags *diags)
{
    int status = 0;
    VEC_EACH (struct branch, branch, branches) {
        struct job job = job_start(branch, diags);
        if (check(&job) < 0)
            status = -1;
        arena_release(&job.arena);
    }
    return status;
}

/* As git does it: the environment first, then the configuration. */
static const char *identity(struct job *job, const char *variable, const char *setting,
                            const char *fallback)
{
    const char *value = getenv(variable);
    if (value && *value)
        return value;
    str_vec values = git_setting(&job->arena, job->repo, setting);
    return values.count && VEC_LAST(&values)->len ? VEC_LAST(&values)->ptr : fallback;
}

static int sign(git_signature **out, struct job *job, const char *name_variable,
                const char *email_variable)
{
    if (git_signature_now(out, identity(job, name_variable, "user.name", "syncrules"),
                          identity(job, email_variable, "user.email", "syncrules@localhost")) < 0)
        return fail(job);
    arena_defer(&job->arena, free_signature, *out);
    return 0;
}

static git_tree *write_tree(struct job *job)
{
    const out_file_vec *files = &job->branch->files;
    git_tree *base = find_object(job, job->branch->base.commit, "tree");
    if (!base)
        return NULL;
    git_tree_update *updates = ARENA_ARRAY(&job->arena, git_tree_update, files->count);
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
    return find_object(job, git_oid_tostr_s(&id), "tree");
}

static int create(struct job *job)
{
    const struct branch *branch = job->branch;
    git_signature *author, *committer;
    const git_commit *parent = find_object(job, branch->base.commit, "commit");
    const git_tree *tree = parent ? write_tree(job) : NULL;
    if (!tree || sign(&author, job, "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL") < 0 ||
        sign(&committer, job, "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL") < 0)
        return -1;
    git_oid id;
    /* git_commit_create() takes its parents as another type in libgit2 1.8.0 and 1.8.1. */
    if (git_commit_create_v(&id, job->repo, NULL, author, committer, NULL, branch->message, tree, 1,
                            parent) < 0)
        return fail(job);
    const git_commit *commit = find_object(job, git_oid_tostr_s(&id), "commit");
    git_reference *reference = NULL;
    if (!commit)
        return -1;
    if (git_branch_create(&reference, job->repo, branch->name, commit, false) < 0)
        return fail(job);
    git_reference_free(reference);
    return 0;
}

int branches_create(branch_vec *branches, struct diags *diags)
{
    int status = branches_check(branches, diags);
    VEC_EACH (struct branch, branch, branches) {
        if (status < 0 || branch->outcome != BRANCH_NEW)
            continue;
        struct job job = job_start(branch, diags);
        status = create(&job);
        arena_release(&job.arena);
    }
    return status;
}

const char *branch_outcome_text(enum branch_outcome outcome)
{
    static const char *const texts[] = {
        [BRANCH_NEW] = "created",
        [BRANCH_UP_TO_DATE] = "already up to date",
        [BRANCH_NEEDLESS] = "not needed: its files are committed already",
    };
    return texts[outcome];
}
