/* Opening a repository and naming a commit. Its files are read in tree.c. */
#include "git/git.h"

#include "base/buf.h"
#include "base/escape.h"
#include "base/file.h"
#include "git/settings.h"

#include <ctype.h>
#include <errno.h>
#include <git2.h>
#include <limits.h>
#include <strings.h>
#include <unistd.h>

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

/* A linked work tree names the folder that holds the repository's own settings. */
static const char *settings_file(struct arena *arena, const char *git_folder)
{
    struct diags aside = {arena};
    struct str text, common = STR(".");
    if (file_read(&text, arena, path_join(arena, git_folder, "commondir"), PATH_MAX, &aside) == 0)
        str_next(&common, &text, '\n');
    const char *path = str_copy(arena, str_trim(common)).ptr;
    return path_join(arena, path_from(arena, git_folder, path), "config");
}

/* Asks the settings, since each version of libgit2 words its own refusal differently. */
static int check_storage(struct arena *arena, const char *where, const char *folder,
                         struct diags *diags)
{
    struct location loc = {where};
    git_buf found = {0};
    if (git_repository_discover(&found, folder, false, NULL) < 0) {
        git_buf_dispose(&found);
        diag_error(diags, loc, "no-repository", "not a git repository, nor inside one");
        return diag_fix(diags, "run this in a repository, or give a file instead");
    }
    const char *file = settings_file(arena, found.ptr);
    git_buf_dispose(&found);
    struct str objects = git_file_setting(arena, file, "extensions.objectformat");
    struct str refs = git_file_setting(arena, file, "extensions.refstorage");
    if (objects.len && strcasecmp(objects.ptr, "sha1") != 0) {
        diag_error(diags, loc, "unsupported-repository",
                   "this is a %s repository, which libgit2 cannot read",
                   strcasecmp(objects.ptr, "sha256") == 0 ? "SHA-256" : objects.ptr);
        return diag_fix(diags, "give the file itself: git show REV:PATH > FILE");
    }
    if (refs.len && strcasecmp(refs.ptr, "files") != 0) {
        diag_error(diags, loc, "unsupported-repository",
                   "this repository keeps its refs as %s, which libgit2 cannot read", refs.ptr);
        return diag_fix(diags, "clone it with --ref-format=files, or convert it: "
                               "git refs migrate --ref-format=files");
    }
    return 0;
}

static int open_handle(git_repository **handle, const char *folder)
{
    /* libgit2 refuses any that it is not told of. check_storage() has seen to the last two, and the
     * others do not change how objects or refs are stored. */
    static const char *extensions[] = {"worktreeconfig",    "partialclone", "preciousobjects",
                                       "relativeworktrees", "objectformat", "refstorage"};
    if (git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, COUNT_OF(extensions)) < 0 ||
        git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, false) < 0) /* git_is_trusted() does it */
        return -1;
    /* git would not read these files, so a mistake in them must not stop us. */
    static const git_config_level_t levels[] = {GIT_CONFIG_LEVEL_XDG, GIT_CONFIG_LEVEL_GLOBAL};
    const char *home = getenv("HOME");
    bool is_unread = getenv("GIT_CONFIG_GLOBAL") || (home && access(home, X_OK) < 0);
    for (size_t i = 0; i < COUNT_OF(levels) && is_unread; i++)
        git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, levels[i], "");
    int status = git_repository_open_ext(handle, folder, 0, NULL);
    for (size_t i = 0; i < COUNT_OF(levels) && status == 0 && (!home || access(home, X_OK) == 0);
         i++)
        git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, levels[i], NULL);
    return status;
}

static const char *prefix_of(git_repository *handle, const char *folder)
{
    struct str top = str_of(git_repository_workdir(handle)); /* it ends with '/' */
    return top.len && str_starts(str_of(folder), top) ? folder + top.len : "";
}

int repo_open(struct repo **out, struct arena *arena, const char *where, struct diags *diags)
{
    *out = NULL;
    const char *folder = find_folder(arena, where, diags);
    if (!folder)
        return -1;
    if (git_libgit2_init() < 0)
        return diag_error(diags, NO_LOCATION, "git-failed", "cannot start libgit2: %s",
                          repo_last_error());
    struct repo *repo = ARENA_NEW(arena, struct repo);
    arena_defer(arena, close_repo, repo);
    struct location loc = {where};
    if (check_storage(arena, where, folder, diags) < 0)
        return -1;
    if (open_handle(&repo->handle, folder) < 0) {
        diag_error(diags, loc, "unsupported-repository", "cannot open the repository: %s",
                   repo_last_error());
        return diag_fix(diags, "use a plain clone of it, or give the file itself");
    }
    const char *top;
    if (!git_is_trusted(&top, arena, repo->handle)) {
        diag_error(diags, loc, "foreign-repository", "the repository is owned by another user");
        return diag_fix(diags, "if you trust it: git config --global --add safe.directory %s",
                        escaped(arena, escape_shell, str_of(top)));
    }
    repo->where = str_copy(arena, str_of(where)).ptr;
    repo->prefix = prefix_of(repo->handle, folder);
    *out = repo;
    return 0;
}

struct git_repository *repo_handle(const struct repo *repo)
{
    return repo->handle;
}

const char *repo_work_tree(const struct repo *repo)
{
    return git_repository_workdir(repo->handle);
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
    bool is_at = name[0] == '@' && strchr("~^", name[1]); /* libgit2 1.5 lacks this name of HEAD */
    int status = git_revparse_single(
        &object, repo->handle, is_at ? str_printf(diags->arena, "HEAD%s", name + 1).ptr : name);
    if (status == GIT_ENOTFOUND) {
        /* A CI job's clone often has no local branch but the one that it builds. */
        const char *remote = str_printf(diags->arena, "refs/remotes/origin/%s", name).ptr;
        status = git_revparse_single(&object, repo->handle, remote) == 0 ? 0 : GIT_ENOTFOUND;
    }
    if (status == 0)
        status = git_object_peel(&commit, object, GIT_OBJECT_COMMIT);
    if (status == 0) {
        git_oid_tostr(out->commit, sizeof out->commit, git_object_id(commit));
        out->committed_at = git_commit_time((const git_commit *)commit);
    }
    git_object_free(commit);
    git_object_free(object);
    return status < 0 ? refuse_revision(repo, name, status, diags) : 0;
}

const char *revision_label(struct arena *arena, const struct revision *revision, const char *path)
{
    return str_printf(arena, "%s:%s", revision->name, path).ptr;
}
