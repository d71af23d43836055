#include "folders/deployed.h"

#include "folders/kustomize.h"
#include "folders/origins.h"
#include "folders/search.h"
#include "input/manifest.h"

/* A kustomization that does not lie inside another's folder. */
struct top {
    struct kustomization kustomization;
    struct diags problems; /* which matter only if it is deployed */
};

struct survey {
    struct deployed *out;
    const struct file_tree *tree;
    const struct source_options *selection;
    struct diags *diags;
    struct intern ruled_folders; /* those with a kustomization, as the search named them */
    VEC(struct top) tops;
    struct intern used;     /* the real paths of all that the deployed ones draw on */
    struct intern listed;   /* the real paths of out->files */
    struct intern declared; /* where the sources of earlier kustomizations were declared */
};

static bool has(const struct intern *set, const char *key)
{
    return intern_find(set, str_of(key)) != INTERN_ABSENT;
}

/* Has a folder above path a kustomization? */
static bool is_ruled(const struct survey *survey, const char *path)
{
    for (const char *parent; strcmp(parent = tree_parent(survey->tree, path), path) != 0;
         path = parent)
        if (has(&survey->ruled_folders, parent))
            return true;
    return false;
}

static void read_tops(struct survey *survey, const str_vec *paths)
{
    struct arena *arena = survey->tree->arena;
    VEC_EACH (const struct str, path, paths)
        if (is_kustomization_path(path->ptr))
            intern_add(&survey->ruled_folders, str_of(tree_parent(survey->tree, path->ptr)), NULL);
    VEC_EACH (const struct str, key, &survey->ruled_folders.keys) {
        const char *folder = str_copy(arena, *key).ptr;
        if (is_ruled(survey, folder))
            continue;
        struct top top = {.problems = {arena}};
        kustomization_read(&top.kustomization, survey->tree, folder, &top.problems);
        if (!top.kustomization.is_component)
            VEC_PUSH(arena, &survey->tops, top);
    }
}

/* Of two that name each other neither is a base, so that kustomize gets to refuse them. */
static bool is_base(const struct survey *survey, const struct kustomization *candidate)
{
    VEC_EACH (const struct top, top, &survey->tops)
        if (has(&top->kustomization.places, candidate->real_folder) &&
            !has(&candidate->places, top->kustomization.real_folder))
            return true;
    return false;
}

static void add_file(struct survey *survey, const char *path, const char *real)
{
    bool added;
    intern_add(&survey->listed, str_of(real), &added);
    if (added)
        VEC_PUSH(survey->tree->arena, &survey->out->files, str_of(path));
}

/* Notes where a source was declared. Has an earlier kustomization deployed it too? */
static bool is_shared(struct survey *survey, const struct kustomization *kustomization,
                      struct location declared, size_t earlier_count)
{
    VEC_EACH (const struct part, part, &kustomization->parts) {
        if (!str_is(str_of(declared.file), tree_label(survey->tree, part->path)))
            continue;
        struct str key = str_printf(survey->tree->arena, "%s:%u", part->real, declared.line);
        return has(&survey->listed, part->real) ||
               intern_add(&survey->declared, key, NULL) < earlier_count;
    }
    return false;
}

static int refuse_overlays(const struct survey *survey, const struct kustomization *kustomization,
                           struct location shared)
{
    diag_error(survey->diags, kustomization->loc, "several-overlays",
               "this and another overlay both deploy %s, and a site may have only one of them",
               location_text(survey->tree->arena, shared).ptr);
    return diag_fix(survey->diags, "give the folder of one overlay, or of a kustomization that "
                                   "lists all that one site has");
}

static int add_built(struct survey *survey, const struct kustomization *kustomization)
{
    struct arena *arena = survey->tree->arena;
    struct str text;
    if (kustomize_build(&text, survey->tree, kustomization, survey->diags) < 0)
        return -1;
    VEC_PUSH(arena, &survey->out->outputs, text);
    configmap_vec built = {0};
    struct diags problems = diags_aside(survey->diags);
    manifest_read(&built, arena, stream_of_bytes(arena, text, kustomization->loc.file),
                  survey->selection, &problems);
    VEC_EACH (struct diag, diag, &problems.list) {
        diag->loc = kustomization->loc;
        diag->message = str_printf(arena, "in what kustomize builds: %.*s", STR_ARG(diag->message));
    }
    int status = diags_append(survey->diags, &problems);

    const struct origins *origins = origins_create(survey->tree, kustomization);
    size_t earlier_count = survey->declared.keys.count;
    VEC_EACH (struct configmap, configmap, &built) {
        struct location declared = origins_trace(configmap, origins);
        if (source_is_selected(configmap, survey->selection) &&
            is_shared(survey, kustomization, declared, earlier_count))
            return refuse_overlays(survey, kustomization, declared);
        VEC_PUSH(arena, &survey->out->built, *configmap);
    }
    return status;
}

static int add_top(struct survey *survey, const struct top *top)
{
    const struct kustomization *kustomization = &top->kustomization;
    VEC_EACH (const struct str, place, &kustomization->places.keys)
        intern_add(&survey->used, *place, NULL);
    if (diags_append(survey->diags, &top->problems) < 0)
        return -1;
    bool builds = !kustomization->only_lists || kustomize_is_installed(survey->tree->arena);
    int status = builds ? add_built(survey, kustomization) : 0;
    /* Where kustomize has failed, our own reading can name the line. */
    if (kustomization->only_lists && (!builds || status < 0))
        VEC_EACH (const struct part, part, &kustomization->parts)
            if (part->role == PART_RESOURCE)
                add_file(survey, part->path, part->real);
    return status;
}

static void warn_if_source(const struct survey *survey, const char *path)
{
    struct arena scratch = {0};
    struct diags aside = {&scratch};
    struct str bytes;
    struct text text = {0};
    if (tree_read(&bytes, &scratch, survey->tree, path, &aside) == 0)
        text_decode(&text, &scratch, bytes, path, &aside);
    if (str_contains(text.utf8, STR(LABEL_ENABLED)) ||
        str_contains(text.utf8, STR("name: " BASELINE_NAME))) {
        diag_warning(survey->diags, (struct location){tree_label(survey->tree, path)},
                     "not-deployed", "this file is not read, because no kustomization deploys it");
        diag_set_fix(survey->diags, "list it under 'resources', or name it as a SOURCE of its own");
    }
    arena_release(&scratch);
}

static int add_if_loose(struct survey *survey, const char *path, bool warns)
{
    struct tree_entry entry;
    if (tree_find(&entry, survey->tree, path, survey->diags) < 0)
        return -1;
    if (has(&survey->used, entry.path))
        return 0;
    if (!is_ruled(survey, path))
        add_file(survey, path, entry.path);
    else if (warns)
        warn_if_source(survey, path);
    return 0;
}

/* migrate writes one rendering beside a product's chart, to be read and never deployed. */
static void drop_review_copies(str_vec *paths, const struct file_tree *tree)
{
    size_t kept = 0;
    VEC_EACH (const struct str, path, paths) {
        const char *folder = tree_parent(tree, path->ptr);
        bool may_be = str_ends(str_printf(tree->arena, "/%s", path->ptr), STR("/configmap.yaml")) ||
                      is_kustomization_path(path->ptr);
        if (!may_be || !tree_has_file(tree, folder, "chart/Chart.yaml") ||
            !tree_has_file(tree, folder, "configmap.yaml"))
            paths->items[kept++] = *path;
    }
    paths->count = kept;
}

int folder_deployed(struct deployed *out, const struct file_tree *tree, const char *folder,
                    const struct source_options *selection, struct diags *diags)
{
    struct arena *arena = tree->arena;
    struct survey survey = {.out = out,
                            .tree = tree,
                            .selection = selection,
                            .diags = diags,
                            .ruled_folders = {arena},
                            .used = {arena},
                            .listed = {arena},
                            .declared = {arena}};
    *out = (struct deployed){0};
    str_vec paths = {0}, charts = {0};
    int status = folder_search(&paths, &charts, tree, folder, diags);
    drop_review_copies(&paths, tree);
    read_tops(&survey, &paths);
    VEC_EACH (const struct str, chart, &charts)
        if (!is_ruled(&survey, chart->ptr))
            VEC_PUSH(arena, &out->charts, *chart);
    VEC_EACH (const struct top, top, &survey.tops)
        if (!is_base(&survey, &top->kustomization))
            status |= add_top(&survey, top);
    /* A kustomization that could not be read may well have listed a file. */
    bool warns = status == 0;
    VEC_EACH (const struct str, path, &paths)
        status |= add_if_loose(&survey, path->ptr, warns);
    return status;
}

int refuse_lone_kustomization(const struct file_tree *tree, const char *path, struct diags *diags)
{
    if (!is_kustomization_path(path))
        return 0;
    struct kustomization kustomization;
    struct diags aside = {tree->arena};
    kustomization_read(&kustomization, tree, tree_parent(tree, path), &aside);
    if (kustomization.only_lists)
        return 0;
    diag_error(diags, (struct location){tree_label(tree, path)}, "not-a-source",
               "a kustomization is built only as part of its folder");
    return diag_fix(diags, "give the folder, in place of its files");
}
