#include "helm/place.h"

#include "base/file.h"
#include "base/intern.h"
#include "helm/metadata.h"
#include "input/text.h"

#include <glob.h>

struct tree_entry place_find(const struct file_tree *place, const char *path)
{
    struct tree_entry entry = {TREE_ABSENT, path};
    tree_find(&entry, place, path, &(struct diags){place->arena});
    return entry;
}

/* A disk has no top to search from, so we look in the two folders above root, and in theirs. */
static str_vec paths_near(const struct file_tree *place, const char *root)
{
    static const char *const patterns[] = {"../Chart.yaml",      "../*/Chart.yaml",
                                           "../*/charts/*",      "../../Chart.yaml",
                                           "../../*/Chart.yaml", "../../*/charts/*"};
    struct buf quoted = {place->arena};
    str_vec paths = {0};
    for (; *root; root++)
        buf_printf(&quoted, "%s%c", *root == '/' ? "" : "\\", *root);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        glob_t found = {0};
        glob(path_join(place->arena, buf_str(&quoted).ptr, patterns[i]), 0, NULL, &found);
        for (size_t n = 0; n < found.gl_pathc; n++)
            VEC_PUSH(place->arena, &paths, str_copy(place->arena, str_of(found.gl_pathv[n])));
        globfree(&found);
    }
    return paths;
}

static bool leads_to(const struct file_tree *place, const char *path, const char *root,
                     struct diags *unread)
{
    struct diags problems = {place->arena};
    struct tree_entry entry;
    if (tree_find(&entry, place, path, &problems) == 0)
        return entry.type == TREE_FOLDER && strcmp(entry.path, root) == 0;
    /* A way out of the repository, or into a submodule, does not lead to root. */
    if (diags_have(&problems, 0, "not-fetched") || diags_have(&problems, 0, "git-failed"))
        diags_append(unread, &problems);
    return false;
}

static bool url_leads_to(const struct file_tree *place, const char *folder, struct str target,
                         const char *root, struct diags *unread)
{
    const char *path = str_copy(place->arena, target).ptr;
    return target.len && leads_to(place, path_from(place->arena, folder, path), root, unread);
}

/* For a file in which no dependency on root was understood, as when it is not valid YAML. */
static void report_unread_dependency(const struct file_tree *place, const char *path,
                                     struct str bytes, const char *root, struct diags *unread)
{
    struct buf utf8 = {place->arena};
    enum text_encoding encoding = text_take_bom(&bytes);
    /* text_decode() would stop at a byte that is not UTF-8, which may be the very fault. */
    if (encoding == TEXT_UTF16LE || encoding == TEXT_UTF16BE) {
        text_transcode(&utf8, bytes, encoding);
        bytes = buf_str(&utf8);
    }
    struct location loc = {tree_label(place, path), 1};
    for (struct str line, code; text_next_line(&line, &bytes); loc.line++) {
        if (!str_next(&code, &line, '#'))
            continue;
        const char *url = str_copy(place->arena, code).ptr;
        while ((url = strstr(url, "file://"))) {
            url += strlen("file://");
            struct str target = str_trim((struct str){url, strcspn(url, "\"',}")});
            if (!url_leads_to(place, tree_parent(place, path), target, root, unread))
                continue;
            diag_error(unread, loc, "subchart",
                       "this line, which names the chart's folder, is not read as a dependency");
            diag_set_fix(unread, "mend the file; 'helm lint' says what is wrong");
        }
    }
}

static bool depends_on(const struct file_tree *place, const char *folder, const char *root,
                       struct diags *unread)
{
    struct arena *arena = place->arena;
    const char *paths[] = {path_join(arena, folder, "Chart.yaml"),
                           path_join(arena, folder, "requirements.yaml")};
    struct str files[] = {STR(""), STR("")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct tree_entry entry;
        if (tree_find(&entry, place, paths[i], unread) == 0 && entry.type == TREE_FILE &&
            tree_read(&files[i], arena, place, paths[i], unread) < 0)
            return false;
    }
    struct chart_metadata metadata = chart_metadata_parse(arena, files[0], files[1]);
    VEC_EACH (const struct dependency, each, &metadata.dependencies)
        if (url_leads_to(place, folder, each->folder, root, unread))
            return true;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        report_unread_dependency(place, paths[i], files[i], root, unread);
    return false;
}

/* The chart that holds root by way of path, which may be its Chart.yaml or in its "charts". */
static const char *holder_at(const struct file_tree *place, const char *path, const char *root,
                             struct diags *unread)
{
    struct arena *arena = place->arena;
    const char *folder = tree_parent(place, path), *name = path + strlen(folder);
    if (str_is(str_of(name + (*name == '/')), "Chart.yaml") &&
        !leads_to(place, folder, root, unread))
        return depends_on(place, folder, root, unread) ? place_find(place, folder).path : NULL;
    if (!str_ends(str_printf(arena, "/%s", folder), STR("/charts")) ||
        !leads_to(place, path, root, unread))
        return NULL;
    folder = tree_parent(place, folder);
    return tree_has_file(place, folder, "Chart.yaml") ? place_find(place, folder).path : NULL;
}

str_vec place_umbrellas(const struct file_tree *place, const char *root, struct diags *unread)
{
    struct arena *arena = place->arena;
    struct tree_listing listing = {0};
    struct intern charts = {arena};
    str_vec tops = {0};
    if (place->revision)
        revision_list(&listing, arena, place->revision, "", unread);
    VEC_EACH (const struct str, file, &listing.files)
        if (str_ends(*file, STR("Chart.yaml")))
            VEC_PUSH(arena, &listing.links, *file);
    intern_add(&charts, str_of(root), NULL);
    for (size_t i = 0; i < charts.keys.count; i++) {
        struct str chart = str_copy(arena, charts.keys.items[i]);
        str_vec paths = place->revision ? listing.links : paths_near(place, chart.ptr);
        bool is_held = false;
        for (size_t n = 0; n <= paths.count; n++) {
            const char *holder =
                holder_at(place, n ? paths.items[n - 1].ptr : chart.ptr, chart.ptr, unread);
            if (holder)
                intern_add(&charts, str_of(holder), NULL);
            is_held |= holder != NULL;
        }
        if (!is_held)
            VEC_PUSH(arena, &tops, chart);
    }
    if (!tops.count) /* they hold each other */
        VEC_PUSH(arena, &tops, str_of(root));
    return tops;
}
