#include "helm/locate.h"

#include "base/file.h"
#include "input/caps.h"

static bool is_named(struct str path, const char *name)
{
    if (!str_ends(path, str_of(name)))
        return false;
    path.len -= strlen(name);
    return !path.len || str_ends(path, STR("/"));
}

/* A template lies at any depth below the "templates" that stands beside a Chart.yaml. */
static void find_root(struct located *located, const char *path)
{
    const struct file_tree *place = &located->place;
    for (const char *folder = tree_parent(place, path); strlen(folder) > 1;
         folder = tree_parent(place, folder)) {
        const char *root = tree_parent(place, folder);
        if (!is_named(str_of(folder), "templates") || !(tree_has_file(place, root, "Chart.yaml") ||
                                                        tree_has_file(place, root, "values.yaml")))
            continue;
        located->root = place_find(place, root).path;
        located->inside = str_of(path + strlen(folder) - strlen("templates"));
        return;
    }
}

static int refuse_hidden_umbrella(const struct diags *unread, struct diags *diags)
{
    VEC_EACH (const struct diag, diag, &unread->list) {
        if (diag->severity != SEVERITY_ERROR)
            continue;
        int status = diag_risk(diags, diag->loc, "subchart",
                               "an umbrella with other values for the chart may be here, but %s",
                               diag->message.ptr);
        if (strcmp(diag->code, "not-fetched") == 0)
            diag_set_fix(diags, "check out the whole revision, or clone without --filter");
        else
            diag_set_fix(diags, "%.*s", STR_ARG(diag->fix));
        return status;
    }
    return 0;
}

static int choose_umbrella(const char **out, const struct located *located, struct str preferred,
                           struct diags *diags)
{
    struct arena *arena = located->place.arena;
    struct diags unread = {arena};
    str_vec tops =
        place_umbrellas(&located->place, located->named ? located->named : located->root, &unread);
    *out = tops.items[0].ptr;
    if (refuse_hidden_umbrella(&unread, diags) < 0)
        return -1;
    if (tops.count == 1)
        return 0;
    /* One of the two may start at the top of a repository, and the other at that of the disk. */
    VEC_EACH (const struct str, top, &tops)
        if (preferred.len && (is_named(*top, preferred.ptr) || is_named(preferred, top->ptr))) {
            *out = top->ptr;
            return 0;
        }
    diag_error(diags, (struct location){located->file}, "several-umbrellas",
               "this chart ships in %zu others, whose values may differ: %s", tops.count,
               str_join(arena, &tops, ", ").ptr);
    return diag_fix(diags, "name the folder of the one that your sites install");
}

/* As for a chart that is a submodule of its umbrella. */
static void warn_of_outer_umbrella(const struct located *located, const char *top,
                                   struct diags *diags)
{
    const struct revision *revision = located->place.revision;
    const char *work_tree = revision ? repo_work_tree(revision->repo) : NULL;
    struct file_tree disk = {located->place.arena};
    if (!work_tree)
        return;
    struct diags strangers = {disk.arena}; /* the folders around a repository may be anyone's */
    struct tree_entry chart = place_find(&disk, path_join(disk.arena, work_tree, top));
    struct str outer = chart.type == TREE_FOLDER
                           ? place_umbrellas(&disk, chart.path, &strangers).items[0]
                           : STR("");
    if (!outer.len || str_is(outer, chart.path))
        return;
    diag_risk(diags, (struct location){located->file}, "subchart",
              "on disk this chart ships in %s, which this revision does not hold, so its values "
              "are not read",
              outer.ptr);
    diag_set_fix(diags, "give that folder as FILE, or its values.yaml with --values");
}

int locate_package(struct located *located, struct str preferred, struct diags *diags)
{
    struct package *package = &located->package;
    const char *top;
    if (package->charts.count)
        return 0;
    if (choose_umbrella(&top, located, preferred, diags) < 0 ||
        package_load(package, &located->place, top, located->root, diags) < 0)
        return -1;
    warn_of_outer_umbrella(located, top, diags);
    VEC_EACH (const struct packed_chart *const, chart, &package->charts)
        if ((*chart)->origin && strcmp((*chart)->origin, located->root) == 0) {
            located->inside =
                str_printf(located->place.arena, "%s%s", (*chart)->folder.ptr, located->inside.ptr);
            return 0;
        }
    if (located->named) { /* it only lies below that one */
        located->named = NULL;
        *package = (struct package){0};
        return locate_package(located, preferred, diags);
    }
    diag_error(diags, (struct location){located->file}, "baseline-not-shipped",
               "the chart in '%s' does not ship this one", top);
    return diag_fix(diags,
                    "make it a dependency there, in a folder that starts with no '_' or '.'");
}

/* Looks through a chart's dependencies too. Gives 1 if it has the template, or 0. */
static int search_package(struct located *out, const char *top, const char *name,
                          struct diags *diags)
{
    struct arena *arena = out->place.arena;
    struct package package;
    if (package_load(&package, &out->place, top, NULL, diags) < 0)
        return -1;
    VEC_EACH (const struct set_file, file, &package.files) {
        const struct packed_chart *chart = package_chart_of(&package, file->path);
        struct str inside = str_from(file->path, chart->folder.len);
        if (!is_named(inside, name) || !str_starts(inside, STR("templates/")))
            continue;
        if (file->problem)
            return diags_append(diags, file->problem);
        struct tree_entry entry = {TREE_ABSENT};
        if (chart->origin)
            entry = place_find(&out->place, path_join(arena, chart->origin, inside.ptr));
        out->file = package_label(&package, file->path);
        out->bytes = file->bytes;
        out->is_packed = entry.type != TREE_FILE;
        if (out->is_packed) {
            out->package = package;
            out->inside = file->path;
        } else {
            out->path = out->place.revision ? entry.path : NULL;
            out->named = place_find(&out->place, top).path;
            out->root = chart->origin;
            out->inside = inside;
        }
        return 1;
    }
    return 0;
}

static int require_in_package(struct located *out, const char *top, const char *name,
                              struct diags *diags)
{
    bool is_chart = place_find(&out->place, top).type == TREE_FILE ||
                    tree_has_file(&out->place, top, "Chart.yaml");
    int found = is_chart ? search_package(out, top, name, diags) : 0;
    if (found)
        return found < 0 ? -1 : 0;
    diag_error(diags, (struct location){tree_label(&out->place, top)}, "no-chart-file",
               "this %s has no templates/%s", is_chart ? "chart" : "folder", name);
    return diag_fix(diags, "name the file itself, or a git repository with --repo");
}

static bool is_archive(const char *path)
{
    return str_ends(str_of(path), STR(".tgz")) || str_ends(str_of(path), STR(".tar.gz"));
}

int locate_on_disk(struct located *out, struct arena *arena, const char *path, const char *name,
                   struct diags *diags)
{
    bool is_stdin = strcmp(path, "-") == 0;
    *out = (struct located){{arena}};
    enum tree_entry_type type = is_stdin ? TREE_ABSENT : place_find(&out->place, path).type;
    const char *usual = path_join(arena, path, path_join(arena, "templates", name));
    if (type == TREE_FOLDER && place_find(&out->place, usual).type == TREE_FILE)
        path = usual;
    else if (type == TREE_FOLDER || (type == TREE_FILE && is_archive(path)))
        return require_in_package(out, path, name, diags);
    out->file = is_stdin ? "<stdin>" : path;
    if (file_read(&out->bytes, arena, path, LIMIT_FILE_LEN, diags) < 0)
        return -1;
    if (is_stdin)
        return 0;
    /* A link belongs to the chart that it lies in, so the path as it was given comes first. */
    const char *slash = strrchr(path, '/');
    find_root(out, path_from(arena, place_find(&out->place, ".").path, path));
    if (!out->root)
        find_root(out, path_join(arena, place_find(&out->place, path_parent(arena, path)).path,
                                 slash ? slash + 1 : path));
    return 0;
}

static int open_in_revision(struct located *out, const char *path, struct diags *diags)
{
    const struct file_tree *place = &out->place;
    if (revision_read(&out->bytes, place->arena, place->revision, path, diags) < 0)
        return -1;
    /* A link belongs to the chart that it lies in, but its target is what changes. */
    out->path = place_find(place, path).path;
    out->file = tree_label(place, out->path);
    find_root(out, path);
    return 0;
}

/* For a template that no commit holds as a file of its own. Gives 1 if it is found, or 0. */
static int search_packages(struct located *out, const struct tree_listing *listing,
                           const char *name, struct diags *diags)
{
    struct diags unheard = {out->place.arena};
    VEC_EACH (const struct str, file, &listing->files) {
        const char *folder = tree_parent(&out->place, file->ptr);
        const char *top = is_named(*file, "Chart.yaml")                                  ? folder
                          : is_archive(file->ptr) && !is_named(str_of(folder), "charts") ? file->ptr
                                                                                         : NULL;
        struct located trial = *out;
        if (top && search_package(&trial, top, name, &unheard) > 0)
            return search_package(out, top, name, diags);
    }
    return 0;
}

static int search(struct located *out, const char *folder, const char *name, bool or_anywhere,
                  struct diags *diags)
{
    const struct file_tree *place = &out->place;
    struct arena *arena = place->arena;
    struct tree_listing listing;
    str_vec found = {0};
    if (revision_list(&listing, arena, place->revision, folder, diags) < 0)
        return -1;
    VEC_EACH (const struct str, file, &listing.files)
        if (is_named(*file, name))
            VEC_PUSH(arena, &found, *file);
    bool is_chart = tree_has_file(place, folder, "Chart.yaml");
    if (found.count == 1) {
        out->named = is_chart ? folder : NULL;
        return open_in_revision(out, found.items[0].ptr, diags);
    }
    struct location loc = {*folder ? tree_label(place, folder) : place->revision->name};
    if (found.count) {
        diag_error(diags, loc, "several-chart-files", "%zu files are named %s: %s", found.count,
                   name, str_join(arena, &found, ", ").ptr);
        return diag_fix(diags, "name one of them with --path");
    }
    int packed = is_chart ? search_package(out, folder, name, diags)
                          : search_packages(out, &listing, name, diags);
    if (packed)
        return packed < 0 ? -1 : 0;
    if (*folder && or_anywhere)
        return search(out, "", name, false, diags);
    diag_error(diags, loc, "no-chart-file", "no file is named %s at this revision", name);
    if (listing.submodules.count)
        return diag_fix(
            diags, "name it with --path; or, if it is in a submodule (%s), name that with --repo",
            str_join(arena, &listing.submodules, ", ").ptr);
    return diag_fix(diags, "commit it, or name it with --path, or another revision with --rev");
}

int locate_in_revision(struct located *out, struct arena *arena, const struct revision *revision,
                       const char *path, const char *name, struct diags *diags)
{
    struct tree_entry entry;
    /* The package may be asked for a file's label long after the caller has returned. */
    *out = (struct located){{arena, arena_copy(arena, revision, 1, sizeof *revision)}};
    if (path ? revision_find_typed(&entry, arena, revision, path, diags) < 0
             : revision_find(&entry, arena, revision, repo_prefix(revision->repo), diags) < 0)
        return -1;
    if (!path || entry.type == TREE_FOLDER)
        return search(out, entry.type == TREE_FOLDER ? entry.path : "", name, !path, diags);
    if (entry.type == TREE_FILE)
        return is_archive(entry.path) ? require_in_package(out, entry.path, name, diags)
                                      : open_in_revision(out, entry.path, diags);
    diag_error(diags, (struct location){revision_label(arena, revision, path)}, "no-such-path",
               "there is no such file or folder at this revision");
    return diag_fix(diags,
                    "paths start at the top of the repository, and the file must be committed");
}
