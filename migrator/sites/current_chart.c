#include "sites/current_chart.h"

#include "base/escape.h"
#include "base/file.h"
#include "input/caps.h"
#include "load/baseline.h"
#include "publish/branch.h"
#include "publish/patch.h"

#include <unistd.h>

static bool names_git(const struct rollout_request *request)
{
    return request->input.repo || request->input.rev || request->input.path || request->branch;
}

bool current_chart_is_named(const struct rollout_request *request)
{
    return request->file || names_git(request);
}

/* Run in a folder of a work tree, git apply skips the files outside that folder without a word. */
static const char *work_tree_top(struct arena *arena, const char *folder, const struct repo *repo)
{
    struct str name, prefix = str_of(repo_prefix(repo));
    if (str_starts(str_of(folder), STR("file://")))
        folder += strlen("file://");
    if (prefix.len)
        folder = path_real(arena, folder);
    while (str_next(&name, &prefix, '/'))
        folder = path_parent(arena, folder);
    return folder;
}

/* A patch names a FILE from the top of its work tree, or else from here, or else by itself. */
static void locate_file(struct current_chart *current, struct arena *arena)
{
    const char *file = path_real(arena, current->chart.file), *slash = strrchr(file, '/');
    struct str here = str_printf(arena, "%s/", path_real(arena, "."));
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

static int read_from_file(struct current_chart *out, struct arena *arena,
                          const struct rollout_request *request,
                          const struct chart_options *options, struct diags *diags)
{
    if (names_git(request)) {
        diag_error(diags, NO_LOCATION, "usage",
                   "--repo, --rev, --path and --branch work on git, but a FILE is given too");
        return diag_fix(diags, "leave out either them or '%s'", request->file);
    }
    int status = chart_read_file(&out->chart, arena, request->file, options, diags);
    if (status == 0)
        locate_file(out, arena);
    return status;
}

/* git may convert line ends on checkout, and a bare repository has no such file. */
void warn_if_uncommitted(const struct chart *chart, const char *top, struct diags *diags)
{
    struct arena *arena = diags->arena;
    const char *path = path_join(arena, top, chart->path.ptr);
    struct str on_disk;
    if (access(path, F_OK) != 0 || file_read(&on_disk, arena, path, LIMIT_FILE_LEN, diags) < 0 ||
        str_eq(str_replace(arena, on_disk, STR("\r"), STR("")),
               str_replace(arena, chart->bytes, STR("\r"), STR(""))))
        return;
    diag_warning(diags, (struct location){path}, "uncommitted",
                 "this file has changes that are not committed, and they are not looked at");
    diag_set_fix(diags, "commit them, or give the file itself as FILE");
}

static int read_from_git(struct current_chart *out, struct arena *arena,
                         const struct rollout_request *request, const struct migration *migration,
                         const struct chart_options *options, struct diags *diags)
{
    const char *rev = request->input.rev, *path = request->input.path;
    struct tree_entry planned = {TREE_ABSENT};
    struct repo *repo;
    if (repo_open(&repo, arena, input_repo(&request->input), diags) < 0 ||
        repo_resolve(&out->revision, repo, input_rev(&request->input), diags) < 0 ||
        (!path && migration->path.len &&
         revision_find(&planned, arena, &out->revision, migration->path.ptr, diags) < 0))
        return -1;
    if (planned.type == TREE_FILE)
        path = planned.path;
    int status = chart_read_revision(&out->chart, arena, &out->revision, path, options, diags);
    if (status < 0)
        return status;
    out->top = work_tree_top(arena, input_repo(&request->input), repo);
    out->path = out->chart.path.ptr;
    if (!rev)
        warn_if_uncommitted(&out->chart, out->top, diags);
    return 0;
}

static bool is_one_sites(const struct migration *migration, struct str file)
{
    VEC_EACH (const struct planned_site, site, &migration->sites)
        VEC_EACH (const struct str, own, &site->value_files)
            if (str_eq(*own, file))
                return true;
    return false;
}

/* The plan's options, under those that are given now. Its values files only say how it is rendered
 * where a site's own are not known, so one that has gone is done without. */
static int find_options(struct chart_options *out, struct arena *arena,
                        const struct rollout_request *request, const struct migration *migration,
                        struct diags *diags)
{
    struct chart_options given, planned = migration_chart_options(arena, migration);
    if (chart_options_read(&given, arena, &request->input, diags) < 0)
        return -1;
    *out = planned;
    out->rendering_file = given.rendering_file;
    out->value_files = out->sets = out->set_strings = (str_vec){0};
    const struct chart_options *layers[] = {&planned, &given};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        VEC_EACH (const struct str, file, &layers[i]->value_files)
            if (access(file->ptr, F_OK) == 0 && !is_one_sites(migration, *file) &&
                values_add_file(&out->files_read, arena, *file, diags) < 0)
                return -1;
        VEC_EACH (const struct set_file, file, &layers[i]->files_read)
            VEC_PUSH(arena, &out->files_read, *file);
        VEC_EACH (const struct str, setting, &layers[i]->sets)
            VEC_PUSH(arena, &out->sets, *setting);
        VEC_EACH (const struct str, setting, &layers[i]->set_strings)
            VEC_PUSH(arena, &out->set_strings, *setting);
    }
    return 0;
}

int current_chart_read(struct current_chart *out, struct arena *arena,
                       const struct rollout_request *request, const struct migration *migration,
                       struct diags *diags)
{
    struct chart_options options;
    *out = (struct current_chart){0};
    if (find_options(&options, arena, request, migration, diags) < 0)
        return -1;
    if (!migration->commit.len && !current_chart_is_named(request)) {
        diag_error(diags, NO_LOCATION, "usage", "the plan was made from the file '%.*s'",
                   STR_ARG(migration->file));
        return diag_fix(diags, "give that file as it is now, or its repository with --repo");
    }
    return request->file ? read_from_file(out, arena, request, &options, diags)
                         : read_from_git(out, arena, request, migration, &options, diags);
}

int current_chart_require_file(const struct current_chart *current, struct diags *diags)
{
    if (!current->chart.is_packed)
        return 0;
    diag_error(diags, (struct location){current->chart.file}, "packed-chart",
               "this file lies in an archive or a submodule, which no patch can change");
    return diag_fix(diags, "give the chart's own folder as FILE, or its repository with --repo");
}

int current_chart_patch(struct str *out, struct arena *arena, const struct current_chart *current,
                        struct str bytes, struct diags *diags)
{
    return emit_patch(out, arena, current->path, current->chart.bytes, bytes, diags);
}

struct str current_chart_apply_command(struct arena *arena, const struct current_chart *current)
{
    return str_printf(arena, "git -C %s apply", escaped(arena, escape_shell, str_of(current->top)));
}

int current_chart_commit(struct arena *arena, const struct rollout_request *request,
                         const struct current_chart *current, struct str bytes, const char *message,
                         struct diags *diags)
{
    struct branch branch = {.base = current->revision,
                            .repo_name = input_repo(&request->input),
                            .name = request->branch,
                            .message = str_printf(arena, "%s\n", message).ptr};
    VEC_PUSH(arena, &branch.files, (struct file_content){current->path, bytes});
    if (branch_prepare(&branch, arena, diags) < 0 || branch_publish(&branch, diags) < 0)
        return -1;
    diag_note(diags, (struct location){branch.repo_name}, "branch", "branch %s: %s", branch.name,
              branch_outcome_text(arena, &branch).ptr);
    return 0;
}
