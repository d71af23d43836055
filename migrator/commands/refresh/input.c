#include "commands/refresh/input.h"

#include "base/file.h"
#include "commands/refresh/manifest_edit.h"
#include "commands/refresh/product_templates.h"
#include "commands/refresh/rule_file.h"
#include "input/caps.h"
#include "input/unrendered.h"
#include "load/baseline.h"
#include "load/chart_source.h"
#include "load/deployment.h"
#include "load/gather.h"
#include "load/sources.h"
#include "rules/marks.h"

#include <sys/stat.h>

static bool is_file(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

/* Is it etcd-sync's? */
static bool is_chart(struct arena *arena, const char *argument)
{
    struct diags unheard = {arena};
    struct package package;
    struct str bytes;
    if (str_ends(str_of(argument), STR(".tgz")) ||
        is_file(path_join(arena, argument, "Chart.yaml")))
        return package_load(&package, &(struct file_tree){arena}, argument, NULL, &unheard) < 0 ||
               package_has_baseline(&package);
    return str_starts(str_of(argument), STR(CHART_PREFIX)) ||
           (is_file(argument) && str_ends(str_of(argument), STR(CHART_FILE_NAME)) &&
            file_read(&bytes, arena, argument, LIMIT_FILE_LEN, &unheard) == 0 &&
            (template_action_off(bytes) != STR_NOT_FOUND || str_contains(bytes, STR("${"))));
}

/* With its conditions, which a rendering would lose. */
static enum exit_status load_chart(file_layer_vec *layers, const struct template_reader *loader,
                                   const char *argument)
{
    struct arena *arena = loader->arena;
    struct chart *chart = ARENA_NEW(arena, struct chart);
    enum exit_status status =
        baseline_read_argument(chart, arena, loader->input, argument, loader->diags);
    if (status != STATUS_OK)
        return status;
    if (chart_require_no_doubt(chart, loader->diags) < 0)
        return STATUS_BAD_INPUT;
    VEC_PUSH(arena, layers, file_layer_of_chart(arena, chart, chart_layer(arena, chart), chart));
    VEC_EACH (const struct layer *const, layer, &chart->shipped.layers)
        if (!(*layer)->migrated_as.len) /* whose own file is a SOURCE */
            VEC_PUSH(arena, layers, file_layer_of_layer(arena, *layer));
    return STATUS_OK;
}

static enum exit_status load_manifests(file_layer_vec *layers, const struct template_reader *loader,
                                       const argument_vec *arguments)
{
    struct loaded loaded;
    enum exit_status status =
        load_sources_or_none(&loaded, loader->arena, loader->input, arguments, loader->diags);
    if (status != STATUS_OK)
        return status;
    if (!str_eq(loaded.kvs_separator, str_of(loader->input->kvs_separator))) {
        refuse_separator(loader->diags, arguments->items[0]);
        return STATUS_BAD_INPUT;
    }
    struct intern teams = migrated_teams(loader->arena, &loaded.set);
    VEC_EACH (const struct source, source, &loaded.sources) {
        if (!source->layer)
            continue;
        struct file_layer *file_layer = file_layer_of_layer(loader->arena, source->layer);
        file_layer->migrated = layer_is_migrated(source->layer, &teams);
        rule_file_attach(file_layer, loader->arena, source->configmap, loaded.kvs_separator);
        VEC_PUSH(loader->arena, layers, file_layer);
    }
    VEC_EACH (const struct str, chart, &loaded.charts)
        if (product_chart_read(layers, loader, chart->ptr) < 0)
            return STATUS_BAD_INPUT;
    return STATUS_OK;
}

static enum exit_status load_layers(file_layer_vec *layers, const struct template_reader *loader,
                                    const argument_vec *arguments, bool patchable)
{
    argument_vec manifests = {0};

    enum exit_status status = STATUS_OK;
    for (size_t i = 0; i < arguments->count && status == STATUS_OK; i++) {
        const char *argument = arguments->items[i];
        if (is_chart(loader->arena, argument))
            status = load_chart(layers, loader, argument);
        else
            VEC_PUSH(loader->arena, &manifests, argument);
    }
    if (status == STATUS_OK && manifests.count)
        status = load_manifests(layers, loader, &manifests);

    for (size_t i = 0; i < layers->count && !patchable; i++)
        layers->items[i]->file = NULL;
    return status;
}

/* Sites may share a deployment, or have overlays that share a file. */
static int add_deployed(file_layer_vec *layers, const file_layer_vec *more,
                        const struct template_reader *loader)
{
    VEC_EACH (struct file_layer *const, file_layer, more) {
        const struct layer *layer = (*file_layer)->layer;
        const struct file_layer *known =
            file_layer_find(layers, layer->migrated_as.len ? layer->migrated_as : layer->id);
        if (!known) {
            VEC_PUSH(loader->arena, layers, *file_layer);
        } else if (!str_eq(known->layer->id, layer->id) ||
                   strcmp(path_real(loader->arena, known->layer->loc.file),
                          path_real(loader->arena, layer->loc.file)) != 0 ||
                   file_layer_minus(loader->arena, known, *file_layer).count ||
                   file_layer_minus(loader->arena, *file_layer, known).count) {
            diag_error(
                loader->diags, layer->loc, "cannot-refresh",
                "the sites deploy %s under different names, or from different files or patches",
                layer->id.ptr);
            return diag_fix(loader->diags,
                            "refresh each site by itself, with its products' folders as SOURCE");
        }
    }
    return 0;
}

static enum exit_status load_product(file_layer_vec *layers, struct template_reader loader,
                                     const struct product *product)
{
    struct arena *arena = loader.arena;
    const struct input_options *given = loader.input;
    planned_site_vec sites = deployment_sites(arena, given);
    struct team_repo repo;
    if (team_repo_on_disk(&repo, arena, product, given, loader.diags) < 0)
        return STATUS_BAD_INPUT;
    loader.follows_values = product->ship == SHIP_HELM;
    bool varies = str_contains(product->deploy, STR(SITE_IN_PATH));
    for (size_t i = 0; i < (varies ? sites.count : 1); i++) {
        struct input_options *input = arena_copy(arena, given, 1, sizeof *input);
        const char *folder;
        file_layer_vec more = {0};
        if (deployment_find(&folder, &repo, product, &sites.items[i], loader.diags) < 0 ||
            deployment_options(input, arena, product, &sites.items[i], loader.diags) < 0)
            return STATUS_BAD_INPUT;
        loader.input = input;
        enum exit_status status =
            folder ? load_layers(&more, &loader, &(argument_vec){&folder, 1}, true) : STATUS_OK;
        if (status != STATUS_OK || add_deployed(layers, &more, &loader) < 0)
            return status != STATUS_OK ? status : STATUS_BAD_INPUT;
    }
    return STATUS_OK;
}

/* Without a SOURCE, those are what every product deploys. */
static enum exit_status load_patchable(file_layer_vec *layers, const struct template_reader *loader,
                                       const argument_vec *arguments)
{
    if (arguments->count)
        return load_layers(layers, loader, arguments, true);
    if (!loader->input->products) {
        diag_error(loader->diags, NO_LOCATION, "usage",
                   "refresh needs SOURCE..., or a " PRODUCTS_FILE);
        diag_set_fix(loader->diags, "give the products' manifests, or run this beside that file");
        return STATUS_BAD_INPUT;
    }
    enum exit_status status = STATUS_OK;
    for (size_t i = 0; i < loader->input->products->list.count && status == STATUS_OK; i++)
        status = load_product(layers, *loader, &loader->input->products->list.items[i]);
    return status;
}

static struct file_layer *same_layer(const file_layer_vec *layers, const struct file_layer *wanted)
{
    VEC_EACH (struct file_layer *const, file_layer, layers)
        if (str_eq((*file_layer)->layer->id, wanted->layer->id) ||
            ((*file_layer)->layer->is_baseline && wanted->layer->is_baseline))
            return *file_layer;
    return NULL;
}

/* A team's own edit is often in a SOURCE already, and that copy is the one that can be patched. */
static struct file_layer *patchable_copy(struct arena *arena, const file_layer_vec *sources,
                                         struct file_layer *edited)
{
    struct file_layer *source = same_layer(sources, edited);
    edited->migrated |= source && source->migrated;
    return source && source->file && !file_layer_minus(arena, source, edited).count &&
                   !file_layer_minus(arena, edited, source).count
               ? source
               : edited;
}

static void add_unless_present(file_layer_vec *layers, struct arena *arena,
                               const file_layer_vec *more)
{
    struct intern present = {arena};
    VEC_EACH (struct file_layer *const, file_layer, layers)
        intern_add(&present, (*file_layer)->layer->id, NULL);
    VEC_EACH (struct file_layer *const, file_layer, more)
        if (intern_find(&present, (*file_layer)->layer->id) == INTERN_ABSENT &&
            !((*file_layer)->layer->is_baseline && file_layer_baseline(layers)))
            VEC_PUSH(arena, layers, *file_layer);
}

/* The proof takes both charts to get the same values, and a default is such a value too. */
static int check_defaults(struct arena *arena, const struct file_layer *product,
                          const struct chart *before, const struct chart *after,
                          struct diags *diags)
{
    struct set_file values = {str_of(
        path_join(arena, template_chart_folder(arena, product->chart->file), "values.yaml"))};
    struct str was = {0}, is = {0};
    if ((is_file(values.path.ptr) &&
         file_read(&values.bytes, arena, values.path.ptr, LIMIT_FILE_LEN, diags) < 0) ||
        (before &&
         chart_changed_default(&was, arena, before, product->chart->bytes, &values, diags) < 0) ||
        (after &&
         chart_changed_default(&is, arena, after, product->chart->bytes, &values, diags) < 0))
        return -1;
    if (!before || !is.len || str_eq(is, was))
        return 0;
    diag_error(diags, product->layer->loc, "cannot-refresh",
               "the edit changes the value '%.*s', but this chart's values do not", STR_ARG(is));
    return diag_fix(diags,
                    "make the same change in its values.yaml, and render configmap.yaml again");
}

/* The products' lines have lost the tests that their plan assumed, so those must stay as they were.
 */
static int check_assumptions(struct arena *arena, const struct input_options *input,
                             const struct chart *before, const struct chart *after,
                             struct diags *diags)
{
    VEC_EACH (const char *const, assumption, &input->assumptions) {
        const struct chart *sides[] = {before, after};
        bool holds[2] = {0};
        for (size_t i = 0; i < COUNT_OF(sides) && before && after; i++)
            if (chart_defaults_keep(&holds[i], arena, sides[i], str_of(*assumption), diags) < 0)
                return -1;
        if (!holds[0] || holds[1])
            continue;
        diag_error(
            diags, (struct location){after->file}, "assumption-contradicted",
            "the products' lines were moved on the assumption %s, which the edit makes untrue",
            *assumption);
        return diag_fix(
            diags,
            "take those products back with rollback first, and plan again without that --assume");
    }
    return 0;
}

static enum exit_status check_layers(struct arena *arena, const struct refresh_edit *edit,
                                     const struct refresh_request *request,
                                     const struct input_options *input, struct diags *diags)
{
    if (!file_layer_baseline(&edit->before) || !file_layer_baseline(&edit->after)) {
        diag_error(diags, NO_LOCATION, "no-baseline", "the baseline is missing %s the edit",
                   file_layer_baseline(&edit->before) ? "after" : "before");
        diag_set_fix(diags, "unless --from and --to both hold it, add --with BASELINE; "
                            "--baseline NS/NAME names one that is called otherwise");
        return STATUS_BAD_INPUT;
    }
    const struct chart *before = file_layer_baseline(&edit->before)->chart;
    const struct chart *after = file_layer_baseline(&edit->after)->chart;
    if (check_assumptions(arena, input, before, after, diags) < 0)
        return STATUS_FINDING;
    bool any_migrated = false;
    VEC_EACH (struct file_layer *const, each, &edit->after) {
        const struct layer *layer = (*each)->layer;
        any_migrated |= (*each)->migrated;
        if ((*each)->is_template && check_defaults(arena, *each, before, after, diags) < 0)
            return STATUS_FINDING;
        if (layer->guard_notes.len < GUARD_NOTES_MAX_LEN)
            continue;
        diag_error(diags, layer->loc, "cannot-refresh",
                   "%s has more guards than its annotation " ANNOTATION_GUARDS " can list, so they "
                   "cannot be told from its own lines",
                   layer->id.ptr);
        diag_set_fix(diags, "take the product back with rollback, and split it in products.yaml");
        return STATUS_FINDING;
    }
    if (any_migrated)
        return STATUS_OK;
    diag_error(diags, NO_LOCATION, "no-sources", "%s holds no layer that `migrate` wrote",
               request->sources.count == 1 ? request->sources.items[0] : "the input");
    diag_set_fix(diags,
                 "give the products' manifests; any other layer follows the baseline once it "
                 "has the annotation " ANNOTATION_MIGRATED ": NAMESPACE/NAME");
    return STATUS_BAD_INPUT;
}

/* An edit is held to every assumption that a product's plan made, and to no risk but those that all
 * of them took. What is wrong with the files shows when they are read in earnest. */
static void recall_plans(struct input_options *input, struct arena *arena,
                         const argument_vec *sources, const struct diags *diags)
{
    struct input_options opaque = *input;
    opaque.kvs_separator = KVS_OPAQUE;
    struct diags unheard = diags_aside(diags);
    struct intern assumed = {arena};
    file_layer_vec layers = {0};
    unsigned accepted = RISKS_UNSTATED;
    VEC_EACH (const char *const, given, &input->assumptions)
        intern_add(&assumed, str_of(*given), NULL);
    argument_vec files = {0};
    VEC_EACH (const char *const, source, sources)
        if (strcmp(*source, "-") != 0) /* which can be read only once, and is never patched */
            VEC_PUSH(arena, &files, *source);
    if (files.count || !sources->count)
        load_patchable(
            &layers, &(struct template_reader){.arena = arena, .input = &opaque, .diags = &unheard},
            &files);
    VEC_EACH (struct file_layer *const, file_layer, &layers) {
        if (!(*file_layer)->migrated)
            continue;
        accepted &= (*file_layer)->layer->accepted;
        for (struct str rest = (*file_layer)->layer->assumed, line; str_next(&line, &rest, '\n');) {
            bool is_new = false;
            if (rule_line_trim(&line))
                intern_add(&assumed, line, &is_new);
            if (is_new)
                VEC_PUSH(arena, &input->assumptions, str_copy(arena, line).ptr);
            input->assumes_as_before |= is_new;
        }
    }
    input->accepted |= accepted;
    input_settle_kvs(input);
}

enum exit_status edit_load(struct refresh_edit *out, struct input_options *input,
                           struct arena *arena, const struct refresh_request *request,
                           struct diags *diags)
{
    *input = request->input;
    recall_plans(input, arena, &request->sources, diags);
    struct template_reader loader = {.arena = arena, .input = input, .diags = diags};
    const char *from = request->from, *to = request->to;
    file_layer_vec sources = {0}, with = {0};
    *out = (struct refresh_edit){.kvs_separator = str_of(input->kvs_separator),
                                 .budget = request->budget};
    enum exit_status status = load_layers(&out->before, &loader, &(argument_vec){&from, 1}, false);
    if (status == STATUS_OK)
        status = load_layers(&out->after, &loader, &(argument_vec){&to, 1}, false);
    if (status == STATUS_OK)
        status = load_layers(&with, &loader, &request->with, false);
    const struct file_layer *baseline =
        file_layer_baseline(file_layer_baseline(&out->after) ? &out->after : &with);
    loader.baseline = baseline ? baseline->chart : NULL;
    if (status == STATUS_OK)
        status = load_patchable(&sources, &loader, &request->sources);
    if (status != STATUS_OK)
        return status;
    if (!out->before.count && !out->after.count) {
        diag_error(diags, NO_LOCATION, "no-sources", "neither %s nor %s holds a source", from, to);
        diag_set_fix(diags, "check the paths, and the label " LABEL_ENABLED ": \"true\"");
        return STATUS_BAD_INPUT;
    }

    add_unless_present(&sources, arena, &with);
    file_layer_vec unedited = {0};
    VEC_EACH (struct file_layer *const, file_layer, &sources)
        if (!same_layer(&out->before, *file_layer) && !same_layer(&out->after, *file_layer))
            VEC_PUSH(arena, &unedited, *file_layer);
    VEC_EACH (struct file_layer *, file_layer, &out->after)
        *file_layer = patchable_copy(arena, &sources, *file_layer);
    VEC_EACH (struct file_layer *const, file_layer, &out->before) {
        const struct file_layer *later = same_layer(&out->after, *file_layer);
        (*file_layer)->migrated |= later && later->migrated;
    }
    add_unless_present(&out->before, arena, &unedited);
    add_unless_present(&out->after, arena, &unedited);
    return check_layers(arena, out, request, input, diags);
}
