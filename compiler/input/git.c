/* Opening a repository and naming a commit. Its files are read in git_tree.c. */
#include "input/git.h"

#include "base/buf.h"
#include "base/escape.h"

#include <ctype.h>
#include <errno.h>
#include <git2.h>

struct repo {
    git_repository *handle;
    const char *where, *prefix;
};

static void close_repo(void *context)
{
    git_repository_free(((struct repo *)context)->handle);
    git_libgit2_shutdown();
}

const char *repo_last_error(void)
{
    const git_error *error = git_error_last();
    return error ? error->message : "unknown error";
}

static const char *path_of_url(struct arena *arena, const char *url)
{
    const char *rest = url + strlen("file://");
    if (str_starts(str_of(rest), STR("localhost/")))
        rest += strlen("localhost");
    struct buf path = {arena};
    for (; *rest; rest++) {
        if (*rest == '%' && isxdigit((unsigned char)rest[1]) && isxdigit((unsigned char)rest[2])) {
            buf_putc(&path, (char)strtoul((char[]){rest[1], rest[2], 0}, NULL, 16));
            rest += 2;
        } else {
            buf_putc(&path, *rest);
        }
    }
    return buf_str(&path).ptr;
}

/* The absolute path of a folder, or NULL. */
static const char *find_folder(struct arena *arena, const char *where, struct diags *diags)
{
    bool is_url = str_starts(str_of(where), STR("file://"));
    char *real = realpath(is_url ? path_of_url(arena, where) : where, NULL);
    const char *reason = strerror(errno);
    if (real) {
        arena_defer(arena, free, real);
    } else if (!is_url && (strstr(where, "://") || (strchr(where, '@') && strchr(where, ':')))) {
        diag_error(diags, NO_LOCATION, "remote-repository",
                   "the repository is remote, and syncrules never uses the network");
        diag_set_fix(diags, "clone it, and give the clone's path");
    } else {
        diag_error(diags, (struct location){where}, "no-repository",
                   "cannot open the repository: %s", reason);
        diag_set_fix(diags, "give the path of a git repository, or a file:// URL");
    }
    return real;
}

/* libgit2 gives "not found" for several of these; only the class and the text tell them apart. */
static int refuse_open(const char *where, const char *folder, int status, struct diags *diags)
{
    struct location loc = {where};
    const git_error *error = git_error_last();
    struct str message = str_copy(diags->arena, str_of(repo_last_error()));
    if (status == GIT_EOWNER ||
        (error && error->klass == GIT_ERROR_CONFIG && status == GIT_ENOTFOUND)) {
        git_buf found = {0};
        struct str top =
            str_of(git_repository_discover(&found, folder, 0, NULL) == 0 ? found.ptr : folder);
        top.len -= str_ends(top, STR("/.git/")) ? strlen("/.git/") : str_ends(top, STR("/"));
        diag_error(diags, loc, "foreign-repository", "the repository is owned by another user");
        diag_set_fix(
            diags,
            "if you trust it, name its exact path: git config --global --add safe.directory %s",
            escaped(diags->arena, escape_shell, top));
        git_buf_dispose(&found);
        return -1;
    }
    if (str_contains(message, STR("objectformat"))) {
        diag_error(diags, loc, "unsupported-repository",
                   "this is a SHA-256 repository, which libgit2 cannot read");
        return diag_fix(diags, "give the file itself: git show REV:PATH > FILE");
    }
    if (status == GIT_ENOTFOUND) {
        diag_error(diags, loc, "no-repository", "not a git repository, nor inside one");
        return diag_fix(diags, "run this in a repository, or give a file instead");
    }
    diag_error(diags, loc, "unsupported-repository", "cannot open the repository: %s", message.ptr);
    return diag_fix(diags, "use a plain clone of it, or give the file itself");
}

static const char *prefix_of(git_repository *handle, const char *folder)
{
    struct str top = str_of(git_repository_workdir(handle)); /* it ends with '/' */
    return top.len && str_starts(str_of(folder), top) ? folder + top.len : "";
}

int repo_open(struct repo **out, struct arena *arena, const char *where, struct diags *diags)
{
    /* Neither changes how objects are stored, but libgit2 refuses any that it is not told of. */
    static const char *extensions[] = {"worktreeconfig", "partialclone"};
    *out = NULL;
    const char *folder = find_folder(arena, where, diags);
    if (!folder)
        return -1;
    if (git_libgit2_init() < 0)
        return diag_error(diags, NO_LOCATION, "git-failed", "cannot start libgit2: %s",
                          repo_last_error());
    struct repo *repo = ARENA_NEW(arena, struct repo);
    arena_defer(arena, close_repo, repo);
    int status = git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, COUNT_OF(extensions));
    if (status == 0)
        status = git_repository_open_ext(&repo->handle, folder, 0, NULL);
    if (status < 0)
        return refuse_open(where, folder, status, diags);
    repo->where = str_copy(arena, str_of(where)).ptr;
    repo->prefix = prefix_of(repo->handle, folder);
    *out = repo;
    return 0;
}

struct git_repository *repo_handle(const struct repo *repo)
{
    return repo->handle;
}

const char *repo_prefix(const struct repo *repo)
{
    return repo->prefix;
}

static int refuse_revision(const struct repo *repo, const char *name, int status,
                           struct diags *diags)
{
    struct location loc = {strcmp(repo->where, ".") ? repo->where : NULL};
    const char *reason = str_copy(diags->arena, str_of(repo_last_error())).ptr;
    if (git_repository_head_unborn(repo->handle) == 1 && str_starts(str_of(name), STR("HEAD"))) {
        diag_error(diags, loc, "unknown-revision",
                   "HEAD has no commits: the repository is empty, or its branch is unborn");
        return diag_fix(diags, "commit the files first, or name another revision");
    }
    if (status != GIT_ENOTFOUND) {
        diag_error(diags, loc, "unknown-revision", "revision '%s' does not name one commit: %s",
                   name, reason);
        return diag_fix(diags, "give a branch, a tag or a commit id");
    }
    diag_error(diags, loc, "unknown-revision", "the repository has no revision '%s'", name);
    if (git_repository_is_shallow(repo->handle) == 1)
        return diag_fix(diags,
                        "this is a shallow clone: fetch the revision (git fetch --unshallow)");
    return diag_fix(diags, "check the name (git branch --all), or fetch it");
}

int repo_resolve(struct revision *out, const struct repo *repo, const char *name,
                 struct diags *diags)
{
    *out = (struct revision){repo, name};
    git_object *object = NULL, *commit = NULL;
    int status = git_revparse_single(&object, repo->handle, name);
    if (status == GIT_ENOTFOUND) {
        /* A CI job's clone often has no local branch but the one that it builds. */
        const char *remote = str_printf(diags->arena, "refs/remotes/origin/%s", name).ptr;
        status = git_revparse_single(&object, repo->handle, remote) == 0 ? 0 : GIT_ENOTFOUND;
    }
    if (status == 0)
        status = git_object_peel(&commit, object, GIT_OBJECT_COMMIT);
    if (status == 0)
        git_oid_tostr(out->commit, sizeof out->commit, git_object_id(commit));
    git_object_free(commit);
    git_object_free(object);
    return status < 0 ? refuse_revision(repo, name, status, diags) : 0;
}

const char *revision_label(struct arena *arena, const struct revision *revision, const char *path)
{
    return str_printf(arena, "%s:%s", revision->name, path).ptr;
}
