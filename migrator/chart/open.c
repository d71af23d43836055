/* Finds the chart file and its values.yaml, in git or on disk. */
#include "base/file.h"
#include "chart/reader.h"
#include "input/caps.h"

#include <sys/stat.h>

/* The folder that holds a path of a tree, in which "" is the top. */
static struct str parent_of(struct str path)
{
    const char *slash = path.len ? memrchr(path.ptr, '/', path.len) : NULL;
    return str_slice(path, 0, slash ? (size_t)(slash - path.ptr) : 0);
}

static const char *child_of(struct arena *arena, struct str folder, const char *name)
{
    return str_printf(arena, "%.*s%s%s", STR_ARG(folder), folder.len ? "/" : "", name).ptr;
}

static bool is_on_disk(const char *path, mode_t type)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

/* 1 if the folder holds this file, or 0. */
static int has_file(const struct chart_home *home, struct arena *arena, struct str folder,
                    const char *name, struct diags *diags)
{
    struct tree_entry entry;
    const char *path = child_of(arena, folder, name);
    if (!home->revision)
        return is_on_disk(path, S_IFREG);
    if (revision_find(&entry, arena, home->revision, path, diags) < 0)
        return -1;
    return entry.type == TREE_FILE;
}

static int read_values(struct chart_source *source, struct arena *arena, struct diags *diags)
{
    const struct chart_home *home = &source->home;
    const char *path = child_of(arena, str_of(home->root), "values.yaml");
    int found = has_file(home, arena, str_of(home->root), "values.yaml", diags);
    if (found <= 0)
        return found;
    source->values_file = home->revision ? revision_label(arena, home->revision, path) : path;
    return home->revision ? revision_read(&source->values, arena, home->revision, path, diags)
                          : file_read(&source->values, arena, path, LIMIT_FILE_LEN, diags);
}

/* We read a chart as if it were installed alone, which a subchart is not. */
static int warn_of_parent(const struct chart_source *source, struct arena *arena,
                          struct diags *diags)
{
    struct str charts = parent_of(str_of(source->home.root));
    if (!(str_is(charts, "charts") || str_ends(charts, STR("/charts"))) ||
        !str_contains(source->bytes, STR(".Values")))
        return 0;
    int found = has_file(&source->home, arena, parent_of(charts), "Chart.yaml", diags);
    if (found <= 0)
        return found;
    diag_warning(diags, (struct location){source->file}, "subchart",
                 "this chart lies inside another, whose values are not read");
    diag_set_fix(diags, "give those that it sets for this chart with --values or --set");
    return 0;
}

/* A template lies at any depth below the "templates" that stands beside a Chart.yaml. */
static int find_home(struct chart_source *source, struct arena *arena, const char *path,
                     struct diags *diags)
{
    for (struct str folder = parent_of(str_of(path)); folder.len; folder = parent_of(folder)) {
        struct str root = parent_of(folder), inside = str_of(path + root.len + (root.len > 0));
        if (!str_starts(inside, STR("templates/")))
            continue;
        int found = has_file(&source->home, arena, root, "Chart.yaml", diags);
        if (found == 0)
            found = has_file(&source->home, arena, root, "values.yaml", diags);
        if (found < 0)
            return -1;
        if (!found)
            continue;
        source->home.root = str_copy(arena, root).ptr;
        source->home.inside = inside.ptr;
        if (warn_of_parent(source, arena, diags) < 0)
            return -1;
        /* A plain manifest must not fail for values that it does not use. */
        return str_contains(source->bytes, STR("{")) ? read_values(source, arena, diags) : 0;
    }
    return 0;
}

int chart_open_file(struct chart_source *out, struct arena *arena, const char *path,
                    struct diags *diags)
{
    bool is_stdin = strcmp(path, "-") == 0;
    if (!is_stdin && is_on_disk(path, S_IFDIR)) {
        const char *folder = path;
        path = path_join(arena, folder, "templates/" CHART_FILE_NAME);
        if (!is_on_disk(path, S_IFREG)) {
            diag_error(diags, (struct location){folder}, "no-chart-file",
                       "this folder has no templates/" CHART_FILE_NAME);
            return diag_fix(diags, "name the file itself, or a git repository with --repo");
        }
    }
    *out = (struct chart_source){.file = is_stdin ? "<stdin>" : path};
    if (file_read(&out->bytes, arena, path, LIMIT_FILE_LEN, diags) < 0)
        return -1;
    if (is_stdin)
        return 0;
    char *absolute = realpath(path_parent(arena, path), NULL);
    const char *slash = strrchr(path, '/');
    if (absolute)
        path = path_join(arena, absolute, slash ? slash + 1 : path);
    free(absolute);
    return find_home(out, arena, path, diags);
}

static int list_chart_files(str_vec *out, struct tree_listing *listing, struct arena *arena,
                            const struct revision *revision, const char *folder,
                            struct diags *diags)
{
    if (revision_list(listing, arena, revision, folder, diags) < 0)
        return -1;
    VEC_EACH (const struct str, file, &listing->files)
        if (str_is(*file, CHART_FILE_NAME) || str_ends(*file, STR("/" CHART_FILE_NAME)))
            VEC_PUSH(arena, out, *file);
    return 0;
}

static int search(const char **out, struct arena *arena, const struct revision *revision,
                  const char *folder, bool or_anywhere, struct diags *diags)
{
    str_vec found = {0};
    struct tree_listing listing = {0};
    if (list_chart_files(&found, &listing, arena, revision, folder, diags) < 0)
        return -1;
    if (!found.count && *folder && or_anywhere)
        return search(out, arena, revision, "", false, diags);
    if (found.count == 1) {
        *out = found.items[0].ptr;
        return 0;
    }
    struct location loc = {*folder ? revision_label(arena, revision, folder) : revision->name};
    if (found.count) {
        diag_error(diags, loc, "several-chart-files", "%zu files are named " CHART_FILE_NAME ": %s",
                   found.count, str_join(arena, &found, ", ").ptr);
        return diag_fix(diags, "name one of them with --path");
    }
    diag_error(diags, loc, "no-chart-file",
               "no file is named " CHART_FILE_NAME " at this revision");
    if (listing.submodules.count)
        return diag_fix(
            diags, "name it with --path; or, if it is in a submodule (%s), name that with --repo",
            str_join(arena, &listing.submodules, ", ").ptr);
    return diag_fix(diags, "commit it, or name it with --path, or another revision with --rev");
}

static int find_in_revision(const char **out, struct arena *arena, const struct revision *revision,
                            const char *typed, struct diags *diags)
{
    struct tree_entry entry;
    if (!typed) {
        if (revision_find(&entry, arena, revision, repo_prefix(revision->repo), diags) < 0)
            return -1;
        return search(out, arena, revision, entry.type == TREE_FOLDER ? entry.path : "", true,
                      diags);
    }
    if (revision_find_typed(&entry, arena, revision, typed, diags) < 0)
        return -1;
    if (entry.type == TREE_FOLDER)
        return search(out, arena, revision, entry.path, false, diags);
    *out = entry.path;
    if (entry.type == TREE_FILE)
        return 0;
    diag_error(diags, (struct location){revision_label(arena, revision, typed)}, "no-such-path",
               "there is no such file or folder at this revision");
    return diag_fix(diags,
                    "paths start at the top of the repository, and the file must be committed");
}

int chart_open_revision(struct chart_source *out, struct arena *arena,
                        const struct revision *revision, const char *path, struct diags *diags)
{
    struct tree_entry target;
    *out = (struct chart_source){.home = {revision}};
    if (find_in_revision(&path, arena, revision, path, diags) < 0 ||
        revision_read(&out->bytes, arena, revision, path, diags) < 0 ||
        revision_find(&target, arena, revision, path, diags) < 0)
        return -1;
    /* A link belongs to the chart that it lies in, but its target is what changes. */
    out->path = target.path;
    out->file = revision_label(arena, revision, target.path);
    return find_home(out, arena, path, diags);
}
