#include "helm/package.h"

#include "base/file.h"
#include "input/archive.h"

enum { MAX_CHART_DEPTH = 12 };

/* Ends the name of an archive's folder, which Helm would otherwise try to unpack. */
#define UNPACKED "-unpacked"

struct loader {
    struct package *package;
    struct arena *arena;
    const char *wanted;
    struct diags *diags;
};

/* A chart's files, before they are added. */
struct bundle {
    struct str name; /* of its folder in "charts" */
    const char *origin;
    file_set files;
    struct chart_metadata metadata;
};

typedef VEC(struct bundle) bundle_vec;

static struct str bytes_of(const file_set *files, struct str path)
{
    const struct set_file *file = file_set_find(files, path);
    return file ? file->bytes : STR("");
}

static void read_metadata(struct bundle *bundle, struct arena *arena)
{
    bundle->metadata = chart_metadata_parse(arena, bytes_of(&bundle->files, STR("Chart.yaml")),
                                            bytes_of(&bundle->files, STR("requirements.yaml")));
}

static int unpack(struct bundle *out, struct loader *loader, struct str bytes, const char *label)
{
    file_set stored;
    *out = (struct bundle){0};
    if (archive_unpack(&stored, loader->arena, bytes, label, loader->diags) < 0)
        return -1;
    VEC_EACH (struct set_file, file, &stored) {
        struct str folder;
        str_next(&folder, &file->path, '/');
        struct set_file *earlier = file_set_find(&out->files, file->path);
        if (earlier) /* Helm takes the last */
            *earlier = *file;
        else if (file->path.len && !str_is(file->path, ".helmignore")) /* it has done its work */
            VEC_PUSH(loader->arena, &out->files, *file);
    }
    read_metadata(out, loader->arena);
    return 0;
}

static int read_bundle(struct bundle *out, struct loader *loader, const struct file_tree *place,
                       const char *path)
{
    struct arena *arena = loader->arena;
    struct tree_entry entry = place_find(place, path);
    struct str bytes;
    if (entry.type == TREE_FILE)
        return tree_read(&bytes, arena, place, path, loader->diags) < 0
                   ? -1
                   : unpack(out, loader, bytes, tree_label(place, path));
    *out = (struct bundle){.origin = entry.path};
    if (!place->revision)
        folder_read(&out->files, arena, entry.path);
    else if (revision_read_folder(&out->files, arena, place->revision, path, loader->diags) < 0)
        return -1;
    read_metadata(out, arena);
    return 0;
}

/* Moves what lies in "charts" from bundle to the result. */
static int take_subcharts(bundle_vec *out, struct loader *loader, struct bundle *bundle)
{
    struct arena *arena = loader->arena;
    file_set own = {0};
    VEC_EACH (const struct set_file, file, &bundle->files) {
        struct str rest = file->path, charts, name;
        if (!str_next(&charts, &rest, '/') || !str_is(charts, "charts") ||
            !str_next(&name, &rest, '/') || strchr("_.", name.ptr[0]) ||
            (!rest.len && (file->problem || !str_ends(name, STR(".tgz"))))) {
            VEC_PUSH(arena, &own, *file);
            continue;
        }
        if (!rest.len || !out->count || !str_eq(VEC_LAST(out)->name, name))
            VEC_PUSH(arena, out, (struct bundle){name});
        struct bundle *last = VEC_LAST(out);
        if (rest.len) {
            VEC_PUSH(
                arena, &last->files,
                (struct set_file){.path = rest, .bytes = file->bytes, .problem = file->problem});
        } else {
            if (unpack(last, loader, file->bytes, file->path.ptr) < 0)
                return -1;
            last->name = str_printf(arena, "%.*s" UNPACKED, STR_ARG(name));
        }
        if (rest.len && bundle->origin && !last->origin)
            last->origin =
                place_find(&loader->package->place,
                           path_join(arena, bundle->origin,
                                     str_printf(arena, "charts/%.*s", STR_ARG(name)).ptr))
                    .path;
    }
    VEC_EACH (struct bundle, each, out)
        read_metadata(each, arena);
    bundle->files = own;
    return 0;
}

/* A template or the values of one, which the other lacks or has otherwise; or NULL. */
static const char *file_not_in(const struct bundle *one, const struct bundle *other)
{
    VEC_EACH (const struct set_file, file, &one->files)
        if ((str_starts(file->path, STR("templates/")) || str_is(file->path, "values.yaml")) &&
            !str_eq(file->bytes, bytes_of(&other->files, file->path)))
            return file->path.ptr;
    return NULL;
}

/* Which copy of any other chart is shipped cannot matter. */
static bool may_shape_rules(const struct bundle *bundle)
{
    bool may = bundle->metadata.is_library;
    VEC_EACH (const struct set_file, file, &bundle->files)
        may |= str_ends(file->path, STR(".tgz")) || str_contains(file->bytes, STR("-file.txt"));
    return may;
}

static struct location copy_location(const struct loader *loader, const struct bundle *parent,
                                     const struct bundle *copy)
{
    struct arena *arena = loader->arena;
    struct str name = str_replace(arena, copy->name, STR(UNPACKED), STR(""));
    const char *folder =
        path_join(arena, parent->origin ? parent->origin : loader->package->top, "charts");
    return (struct location){
        tree_label(&loader->package->place, path_join(arena, folder, name.ptr))};
}

/* What "helm dependency build" would fetch; empty if any of a range will do. */
static struct str version_wanted(struct arena *arena, const struct bundle *parent,
                                 const struct dependency *dependency)
{
    if (dependency->version.len && !strpbrk(dependency->version.ptr, "^~<>=*xX|, ") &&
        strchr(dependency->version.ptr, '.') != strrchr(dependency->version.ptr, '.'))
        return dependency->version;
    struct chart_metadata lock =
        chart_metadata_parse(arena, bytes_of(&parent->files, STR("Chart.lock")),
                             bytes_of(&parent->files, STR("requirements.lock")));
    VEC_EACH (const struct dependency, locked, &lock.dependencies)
        if (str_eq(locked->name, dependency->name))
            return locked->version;
    return STR("");
}

static int check_version(struct loader *loader, const struct bundle *parent,
                         const struct bundle *copy, const struct dependency *dependency)
{
    struct str wanted = version_wanted(loader->arena, parent, dependency);
    if (!wanted.len || str_eq(wanted, copy->metadata.version) || !may_shape_rules(copy))
        return 0;
    int status = diag_risk(loader->diags, copy_location(loader, parent, copy), "stale-dependency",
                           "this is version %.*s of %s, but the chart %s asks for %s",
                           STR_ARG(copy->metadata.version), dependency->name.ptr,
                           parent->metadata.name.ptr, wanted.ptr);
    diag_set_fix(loader->diags, "run 'helm dependency build', in a checkout of that revision");
    return status;
}

static int refuse_doubles(struct loader *loader, const struct bundle *parent,
                          const bundle_vec *subcharts)
{
    VEC_EACH (const struct bundle, one, subcharts) {
        for (const struct bundle *other = subcharts->items; other < one; other++) {
            if (!str_eq(one->metadata.name, other->metadata.name) ||
                !(may_shape_rules(one) || may_shape_rules(other)) ||
                !(file_not_in(one, other) || file_not_in(other, one)))
                continue;
            diag_error(loader->diags, copy_location(loader, parent, one), "doubled-dependency",
                       "%s is another copy of this chart, and Helm may ship either",
                       copy_location(loader, parent, other).file);
            return diag_fix(loader->diags, "delete the one that is left over");
        }
    }
    return 0;
}

/* "helm dependency build" leaves archives that git usually ignores. */
static int read_from_work_tree(struct bundle *out, struct loader *loader,
                               const struct bundle *parent, const struct dependency *dependency)
{
    struct arena *arena = loader->arena;
    const struct revision *revision = loader->package->place.revision;
    const char *top = revision && parent->origin ? repo_work_tree(revision->repo) : NULL;
    const char *folder = path_join(arena, parent->origin ? parent->origin : "", "charts");
    file_set files = {0};
    if (top)
        folder_read(&files, arena, path_join(arena, top, folder));
    bundle_vec copies = {0};
    VEC_EACH (const struct set_file, file, &files) {
        if (file->problem && str_eq(file->path, dependency->name))
            return diags_append(loader->diags, file->problem);
        if (!str_starts(file->path, dependency->name) || !str_ends(file->path, STR(".tgz")) ||
            unpack(out, loader, file->bytes, path_join(arena, folder, file->path.ptr)) < 0 ||
            !str_eq(out->metadata.name, dependency->name))
            continue;
        out->name = file->path;
        VEC_PUSH(arena, &copies, *out);
    }
    if (copies.count) {
        *out = copies.items[0];
        diag_note(loader->diags, copy_location(loader, parent, out), "uncommitted-dependency",
                  "no commit holds this dependency, so it is read from the work tree");
        return refuse_doubles(loader, parent, &copies) < 0
                   ? -1
                   : check_version(loader, parent, out, dependency);
    }
    VEC_EACH (const struct set_file, file, &parent->files)
        if (file->problem && str_starts(file->path, STR("charts")))
            return diags_append(loader->diags, file->problem);
    diag_error(loader->diags, (struct location){tree_label(&loader->package->place, folder)},
               "missing-dependency", "the chart %s depends on %s, which is not here",
               parent->metadata.name.ptr, dependency->name.ptr);
    return diag_fix(loader->diags, "%s, or give the output of 'helm template' with --rendered FILE",
                    revision ? "run 'helm dependency build' in the work tree, which is then read"
                             : "run 'helm dependency build'");
}

/* Whether Helm ships the copy or its source depends on the steps of the release. */
static int check_copy(struct loader *loader, const struct bundle *parent, const struct bundle *copy,
                      const struct bundle *source)
{
    const char *file = file_not_in(source, copy);
    file = file ? file : file_not_in(copy, source);
    if (!file || !(may_shape_rules(copy) || may_shape_rules(source)))
        return 0;
    int status =
        diag_risk(loader->diags, copy_location(loader, parent, copy), "stale-dependency",
                  "this is a copy of the folder %s, but their %s differs", source->origin, file);
    diag_set_fix(loader->diags, "run 'helm dependency update'");
    return status;
}

static int supply(bundle_vec *subcharts, struct loader *loader, const struct bundle *parent,
                  const struct dependency *dependency)
{
    const struct file_tree *place = &loader->package->place;
    struct tree_entry source = {TREE_ABSENT};
    struct bundle *present = NULL, bundle;
    if (parent->origin && dependency->folder.len)
        source =
            place_find(place, path_from(loader->arena, parent->origin, dependency->folder.ptr));
    VEC_EACH (struct bundle, each, subcharts)
        present = str_eq(each->metadata.name, dependency->name) ? each : present;
    bool has_source = source.type == TREE_FOLDER;
    if (present && !has_source)
        return check_version(loader, parent, present, dependency);
    if (has_source ? read_bundle(&bundle, loader, place, source.path) < 0
                   : read_from_work_tree(&bundle, loader, parent, dependency) < 0)
        return -1;
    bundle.name = present ? present->name : dependency->name;
    if (present && check_copy(loader, parent, present, &bundle) < 0)
        return -1;
    if (!present)
        VEC_PUSH(loader->arena, subcharts, bundle);
    else if (loader->wanted && strcmp(source.path, loader->wanted) == 0)
        *present = bundle;
    return 0;
}

/* Adds the paths from the top chart's values to one of this chart's. */
static void add_paths(str_vec *out, struct arena *arena, const struct packed_chart *chart,
                      struct str path)
{
    VEC_EACH (const struct str, outer, &chart->sections)
        VEC_PUSH(arena, out,
                 str_printf(arena, "%s%s%.*s", outer->ptr, outer->len ? "." : "", STR_ARG(path)));
}

static void relate(struct packed_chart *chart, struct arena *arena)
{
    const struct packed_chart *parent = chart->parent;
    VEC_EACH (const struct str, path, &parent->conditions)
        VEC_PUSH(arena, &chart->conditions, *path);
    VEC_EACH (const struct dependency, dependency, &parent->metadata.dependencies) {
        if (!str_eq(dependency->name, chart->metadata.name))
            continue;
        add_paths(&chart->sections, arena, parent,
                  dependency->alias.len ? dependency->alias : dependency->name);
        VEC_EACH (const struct str, path, &dependency->conditions) {
            add_paths(&chart->conditions, arena, parent, *path);
            if (parent->parent &&
                (str_starts(*path, STR("global.")) || str_starts(*path, STR("tags."))))
                VEC_PUSH(arena, &chart->conditions, *path);
        }
    }
    if (!chart->sections.count)
        add_paths(&chart->sections, arena, parent, chart->metadata.name);
}

static int add_chart(struct loader *loader, struct bundle bundle, const struct packed_chart *parent,
                     size_t depth)
{
    struct arena *arena = loader->arena;
    struct packed_chart *chart = ARENA_NEW(arena, struct packed_chart);
    bundle_vec subcharts = {0};
    *chart = (struct packed_chart){
        .folder = STR(""), .origin = bundle.origin, .metadata = bundle.metadata, .parent = parent};
    if (depth > MAX_CHART_DEPTH) {
        diag_error(loader->diags, (struct location){loader->package->top}, "nested-too-deeply",
                   "charts hold each other more than %d deep", MAX_CHART_DEPTH);
        return diag_fix(loader->diags, "check that no chart depends on itself");
    }
    if (parent) {
        chart->folder =
            str_printf(arena, "%scharts/%.*s/", parent->folder.ptr, STR_ARG(bundle.name));
        relate(chart, arena);
    } else {
        VEC_PUSH(arena, &chart->sections, STR(""));
    }
    VEC_PUSH(arena, &loader->package->charts, chart);
    if (take_subcharts(&subcharts, loader, &bundle) < 0 ||
        refuse_doubles(loader, &bundle, &subcharts) < 0)
        return -1;
    int status = 0;
    VEC_EACH (const struct dependency, dependency, &bundle.metadata.dependencies)
        if (supply(&subcharts, loader, &bundle, dependency) < 0)
            status = -1;
    VEC_EACH (struct set_file, file, &bundle.files) {
        file->path = str_printf(arena, "%s%.*s", chart->folder.ptr, STR_ARG(file->path));
        VEC_PUSH(arena, &loader->package->files, *file);
    }
    for (size_t i = 0; i < subcharts.count && status == 0; i++)
        status = add_chart(loader, subcharts.items[i], chart, depth + 1);
    return status;
}

int package_load(struct package *out, const struct file_tree *place, const char *top,
                 const char *wanted, struct diags *diags)
{
    struct loader loader = {
        .package = out, .arena = place->arena, .wanted = wanted, .diags = diags};
    struct bundle bundle;
    *out = (struct package){*place, top};
    if (read_bundle(&bundle, &loader, place, top) < 0)
        return -1;
    if (!file_set_find(&bundle.files, STR("Chart.yaml"))) /* a pipeline may write it */
        VEC_PUSH(place->arena, &bundle.files,
                 (struct set_file){STR("Chart.yaml"),
                                   STR("{apiVersion: v2, name: etcd-sync, version: 0.0.0}")});
    read_metadata(&bundle, place->arena);
    return add_chart(&loader, bundle, NULL, 0);
}

const struct packed_chart *package_chart_of(const struct package *package, struct str path)
{
    size_t i = package->charts.count - 1;
    while (!str_starts(path, package->charts.items[i]->folder))
        i--;
    return package->charts.items[i];
}

struct str package_own_path(const struct packed_chart *chart, struct str path)
{
    VEC_EACH (const struct str, section, &chart->sections)
        if (section->len && value_path_holds(*section, path))
            return str_from(path, section->len + (path.len > section->len));
    return path;
}

struct str package_bytes(const struct package *package, const struct packed_chart *chart,
                         const char *name)
{
    return bytes_of(&package->files,
                    str_printf(package->place.arena, "%s%s", chart->folder.ptr, name));
}

int package_defaults(json_t **out, const struct package *package, const struct packed_chart *chart,
                     struct diags *diags)
{
    struct arena *arena = package->place.arena;
    struct str path = str_printf(arena, "%svalues.yaml", chart->folder.ptr);
    return values_parse(out, arena, bytes_of(&package->files, path), package_label(package, path),
                        diags);
}

const char *package_label(const struct package *package, struct str path)
{
    const struct packed_chart *chart = package_chart_of(package, path);
    struct arena *arena = package->place.arena;
    return tree_label(&package->place,
                      chart->origin
                          ? path_join(arena, chart->origin, path.ptr + chart->folder.len)
                          : path_join(arena, package->top,
                                      str_replace(arena, path, STR(UNPACKED "/"), STR("/")).ptr));
}

bool package_is_template(const struct package *package, struct str path)
{
    return str_starts(str_from(path, package_chart_of(package, path)->folder.len),
                      STR("templates/"));
}
