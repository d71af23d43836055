#include "folders/search.h"

#include "base/file.h"
#include "folders/kustomization.h"
#include "input/caps.h"

#include <dirent.h>
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

struct search {
    str_vec *out, *charts;
    struct arena *arena;
    const struct file_tree *tree;
    struct intern seen; /* symbolic links can lead to one place twice */
    struct diags *diags;
};

static bool is_manifest_name(struct str name)
{
    const char *dot = strrchr(name.ptr, '.');
    return is_kustomization_path(name.ptr) ||
           (dot &&
            (!strcasecmp(dot, ".yaml") || !strcasecmp(dot, ".yml") || !strcasecmp(dot, ".json")));
}

static int refuse_broken_link(struct search *search, const char *path)
{
    if (str_starts(str_of(path_name(path)), STR(".#"))) /* an editor's lock */
        return 0;
    int status =
        diag_risk(search->diags, (struct location){tree_label(search->tree, path)}, "broken-link",
                  "this symbolic link cannot be followed, and may stand for rules");
    diag_set_fix(search->diags, "%s",
                 search->tree->revision
                     ? "point it at a committed path, or give a checkout's folder on disk"
                     : "restore what it points at, or remove it");
    return status;
}

static bool is_new(struct search *search, struct str identity)
{
    bool added;
    intern_add(&search->seen, identity, &added);
    return added;
}

static int refuse(struct search *search, const char *path)
{
    diag_error(search->diags, (struct location){path}, "unreadable-file", "cannot read: %s",
               strerror(errno));
    return diag_fix(search->diags, "check the path and its permissions");
}

static int list_on_disk(str_vec *names, struct search *search, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return refuse(search, path);
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));)
        VEC_PUSH(search->arena, names, str_copy(search->arena, str_of(entry->d_name)));
    int status = errno ? refuse(search, path) : 0;
    closedir(folder);
    return status;
}

/* A place that was seen before counts as absent, but a kustomization rules wherever it is linked.
 */
static int look_on_disk(enum tree_entry_type *type, struct search *search, const char *path,
                        struct str name)
{
    struct stat info;
    *type = TREE_ABSENT;
    if (stat(path, &info) < 0)
        return name.len && (errno == ENOENT || errno == ENOTDIR || errno == ELOOP)
                   ? refuse_broken_link(search, path)
                   : refuse(search, path);
    uint64_t identity[] = {info.st_dev, info.st_ino};
    bool wanted = S_ISDIR(info.st_mode) || (S_ISREG(info.st_mode) && is_manifest_name(name));
    if (wanted && (is_new(search, INTERN_KEY(identity, COUNT_OF(identity))) ||
                   (S_ISREG(info.st_mode) && is_kustomization_path(path))))
        *type = S_ISDIR(info.st_mode) ? TREE_FOLDER : TREE_FILE;
    return 0;
}

/* A chart is listed as a whole. The cleaned baseline in migrate's output is deployed nowhere yet.
 */
static bool skips(struct search *search, const char *folder, struct str name)
{
    const struct file_tree *tree = search->tree;
    if (!tree_has_file(tree, folder, "Chart.yaml"))
        return str_is(name, "baseline") &&
               tree_has_file(tree, tree_parent(tree, folder), "plan.json");
    if (is_new(search, str_printf(search->arena, "chart %s", folder)))
        VEC_PUSH(search->arena, search->charts, str_of(folder));
    return true;
}

static int refuse_submodule(struct search *search, const char *label, const char *fix)
{
    int status = diag_risk(search->diags, (struct location){label}, "submodule",
                           "a submodule is not searched, and may hold rules");
    diag_set_fix(search->diags, "%s", fix);
    return status;
}

/* A clone, or a source archive, has an empty folder for each submodule that was not fetched. */
static bool is_submodule(struct arena *arena, const char *folder)
{
    const char *real = path_real(arena, folder);
    for (const char *top = real; strlen(top) > 1;) {
        struct str modules;
        top = path_parent(arena, top);
        const char *file = path_join(arena, top, ".gitmodules");
        if (access(file, F_OK) == 0 &&
            (file_read(&modules, arena, file, LIMIT_FILE_LEN, &(struct diags){arena}) < 0 ||
             str_contains(modules, str_printf(arena, "= %s", path_relative(arena, top, real)))))
            return true;
    }
    return false;
}

static int search_disk(struct search *search, const char *folder)
{
    str_vec names = {0};
    int status = list_on_disk(&names, search, folder);
    if (names.count == 2 && is_submodule(search->arena, folder)) /* "." and ".." */
        return refuse_submodule(search, folder, "run 'git submodule update --init'");
    VEC_SORT(&names, str_compare_items);
    VEC_EACH (const struct str, name, &names) {
        const char *path = path_join(search->arena, folder, name->ptr);
        enum tree_entry_type type = TREE_ABSENT;
        if (!str_is(*name, ".") && !str_is(*name, "..") && !str_is(*name, ".git"))
            status |= look_on_disk(&type, search, path, *name);
        if (type == TREE_FILE)
            VEC_PUSH(search->arena, search->out, str_of(path));
        else if (type == TREE_FOLDER && !skips(search, path, *name))
            status |= search_disk(search, path);
    }
    return status;
}

static int search_revision(struct search *search, const char *folder);

/* As on disk, links are followed. */
static int add_from_revision(struct search *search, struct str path, bool is_link)
{
    struct diags aside = {search->arena};
    struct tree_entry entry = {TREE_FILE, path.ptr};
    if (is_link &&
        revision_find(&entry, search->arena, search->tree->revision, path.ptr, &aside) < 0)
        return is_manifest_name(path) ? diags_append(search->diags, &aside)
                                      : refuse_broken_link(search, path.ptr);
    if (entry.type == TREE_FOLDER)
        return is_new(search, str_of(entry.path)) ? search_revision(search, entry.path) : 0;

    if (entry.type == TREE_ABSENT)
        return refuse_broken_link(search, path.ptr);
    if (is_kustomization_path(path.ptr))
        VEC_PUSH(search->arena, search->out, path);
    else if (is_manifest_name(path) && is_new(search, str_of(entry.path)))
        VEC_PUSH(search->arena, search->out, str_of(entry.path));
    return 0;
}

/* Is the path below a skipped folder that is itself below the first start_len bytes? */
static bool is_below_skipped(struct search *search, struct str path, size_t start_len)
{
    struct str rest = str_from(path, start_len), name;
    while (str_next(&name, &rest, '/') && rest.len) {
        struct str folder = str_slice(path, 0, path.len - rest.len - 1);
        if (name.len && skips(search, str_copy(search->arena, folder).ptr, name))
            return true;
    }
    return false;
}

static int search_revision(struct search *search, const char *folder)
{
    struct tree_listing listing;
    int status =
        revision_list(&listing, search->arena, search->tree->revision, folder, search->diags);
    const struct str *link = listing.links.items;
    size_t links_left = listing.links.count;
    VEC_EACH (const struct str, path, &listing.files) {
        bool is_link = links_left && str_eq(*link, *path);
        if (is_link) {
            link++;
            links_left--;
        }
        if (!is_below_skipped(search, *path, strlen(folder)))
            status |= add_from_revision(search, *path, is_link);
    }
    VEC_EACH (const struct str, path, &listing.submodules)
        if (!is_below_skipped(search, *path, strlen(folder)))
            status |= refuse_submodule(search, tree_label(search->tree, path->ptr),
                                       "give a checkout's folder on disk, or a folder beside it");
    return status;
}

int folder_search(str_vec *out, str_vec *charts, const struct file_tree *tree, const char *folder,
                  struct diags *diags)
{
    struct search search = {.out = out,
                            .charts = charts,
                            .arena = tree->arena,
                            .tree = tree,
                            .seen = {tree->arena},
                            .diags = diags};
    if (skips(&search, folder, STR("")))
        return 0;
    if (tree->revision) {
        is_new(&search, str_of(folder));
        return search_revision(&search, folder);
    }
    enum tree_entry_type type;
    return look_on_disk(&type, &search, folder, STR("")) < 0 ? -1 : search_disk(&search, folder);
}
