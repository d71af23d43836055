#include "cli/chart_change.h"

#include "base/escape.h"
#include "base/file.h"
#include "emit/branch.h"
#include "emit/patch.h"
#include "input/caps.h"

const struct option chart_change_options[] = {
    {"repo", "PATH", "the chart's git repository, a path or a file:// URL (default: .)"},
    {"rev", "REV", "the revision that holds the chart as it is now (default: HEAD)"},
    {"path", "PATH", "the chart file, or its folder, in the repository (default: the plan's)"},
    {"rendered", "FILE", "the output of 'helm template', for a template that needs Helm"},
    {"branch", "NAME", "commit the change to the chart on this new branch, not as a patch"},
    {0},
};

static bool names_git(const struct invocation *run)
{
    return option_given(run, "repo") || option_given(run, "rev") || option_given(run, "path") ||
           option_given(run, "branch");
}

bool current_chart_is_named(const struct invocation *run)
{
    return run->operands.count || names_git(run);
}

static const char *repo_name(const struct invocation *run)
{
    return option_given(run, "repo") ? option_value(run, "repo") : ".";
}

static const char *real_path(struct arena *arena, const char *path)
{
    char *resolved = realpath(path, NULL);
    const char *copy = str_copy(arena, str_of(resolved ? resolved : path)).ptr;
    free(resolved);
    return copy;
}

/* Run in a folder of a work tree, git apply skips the files outside that folder without a word. */
static const char *work_tree_top(struct arena *arena, const char *folder, const struct repo *repo)
{
    struct str name, prefix = str_of(repo_prefix(repo));
    if (str_starts(str_of(folder), STR("file://")))
        folder += strlen("file://");
    if (prefix.len)
        folder = real_path(arena, folder);
    while (str_next(&name, &prefix, '/'))
        folder = path_parent(arena, folder);
    return folder;
}

/* A patch names a FILE from the top of its work tree, or else from here, or else by itself. */
static void locate_file(struct current_chart *current, struct arena *arena)
{
    const char *file = real_path(arena, current->chart.file), *slash = strrchr(file, '/');
    struct str here = str_printf(arena, "%s/", real_path(arena, "."));
    struct diags unheard = {arena};
    struct repo *repo;
    current->top = path_parent(arena, file);
    current->path = slash ? slash + 1 : CHART_FILE_NAME;
    if (slash && repo_open(&repo, arena, current->top, &unheard) == 0) {
        if (*repo_prefix(repo))
            current->path = path_join(arena, repo_prefix(repo), current->path);
        current->top = work_tree_top(arena, current->top, repo);
    } else if (str_starts(str_of(file), here)) {
        current->top = ".";
        current->path = file + here.len;
    }
}

static int read_from_file(struct current_chart *out, struct invocation *run,
                          const struct chart_options *options)
{
    if (names_git(run)) {
        diag_error(run->diags, NO_LOCATION, "usage",
                   "--repo, --rev, --path and --branch work on git, but a FILE is given too");
        return diag_fix(run->diags, "leave out either them or '%s'", run->operands.items[0]);
    }
    int status =
        chart_read_file(&out->chart, run->arena, run->operands.items[0], options, run->diags);
    if (status == 0)
        locate_file(out, run->arena);
    return status;
}

static struct str without_carriage_returns(struct arena *arena, struct str text)
{
    struct buf kept = {arena};
    for (struct str piece; str_next(&piece, &text, '\r');)
        buf_add(&kept, piece);
    return buf_str(&kept);
}

/* A clean-up that was applied and not committed would otherwise go unseen. git may convert line
 * ends on checkout, and a bare repository has no such file. */
static void warn_if_uncommitted(const struct current_chart *current, struct invocation *run)
{
    struct arena *arena = run->arena;
    const char *path = path_join(arena, current->top, current->path);
    struct str on_disk;
    if (file_read(&on_disk, arena, path, LIMIT_FILE_LEN, &(struct diags){arena}) < 0 ||
        str_eq(without_carriage_returns(arena, on_disk),
               without_carriage_returns(arena, current->chart.bytes)))
        return;
    diag_warning(run->diags, (struct location){path}, "uncommitted",
                 "this file has changes that are not committed, and they are not looked at");
    diag_set_fix(run->diags, "commit them, or give the file itself as FILE");
}

static int read_from_git(struct current_chart *out, struct invocation *run,
                         const struct migration *migration, const struct chart_options *options)
{
    const char *rev = option_value(run, "rev"), *path = option_value(run, "path");
    struct tree_entry planned = {TREE_ABSENT};
    struct repo *repo;
    if (repo_open(&repo, run->arena, repo_name(run), run->diags) < 0 ||
        repo_resolve(&out->revision, repo, rev ? rev : "HEAD", run->diags) < 0 ||
        (!path && migration->path.len &&
         revision_find(&planned, run->arena, &out->revision, migration->path.ptr, run->diags) < 0))
        return -1;
    if (planned.type == TREE_FILE)
        path = planned.path;
    int status =
        chart_read_revision(&out->chart, run->arena, &out->revision, path, options, run->diags);
    if (status < 0)
        return status;
    out->top = work_tree_top(run->arena, repo_name(run), repo);
    out->path = out->chart.path.ptr;
    if (!rev)
        warn_if_uncommitted(out, run);
    return 0;
}

int current_chart_read(struct current_chart *out, struct invocation *run,
                       const struct migration *migration)
{
    struct chart_options options = migration_chart_options(run->arena, migration);
    options.rendered = option_value(run, "rendered");
    *out = (struct current_chart){0};
    if (!migration->commit.len && !current_chart_is_named(run)) {
        diag_error(run->diags, NO_LOCATION, "usage", "the plan was made from the file '%.*s'",
                   STR_ARG(migration->file));
        return diag_fix(run->diags, "give that file as it is now, or its repository with --repo");
    }
    return run->operands.count ? read_from_file(out, run, &options)
                               : read_from_git(out, run, migration, &options);
}

int current_chart_patch(struct str *out, struct invocation *run,
                        const struct current_chart *current, struct str bytes)
{
    return emit_patch(out, run->arena, current->path, current->chart.bytes, bytes, run->diags);
}

struct str current_chart_apply_command(struct arena *arena, const struct current_chart *current)
{
    return str_printf(arena, "git -C %s apply", escaped(arena, escape_shell, str_of(current->top)));
}

int current_chart_commit(struct invocation *run, const struct current_chart *current,
                         struct str bytes, const char *message)
{
    struct branch branch = {current->revision, repo_name(run), option_value(run, "branch"),
                            message};
    VEC_PUSH(run->arena, &branch.files, (struct file_content){current->path, bytes});
    if (branches_create(&(branch_vec){&branch, 1}, run->diags) < 0)
        return -1;
    diag_note(run->diags, (struct location){branch.repo_name}, "branch", "branch %s: %s",
              branch.name, branch_outcome_text(branch.outcome));
    return 0;
}
