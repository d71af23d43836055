#include "load/refresh_input.h"

#include "base/file.h"
#include "emit/product_chart.h"
#include "input/caps.h"
#include "input/unrendered.h"
#include "load/baseline.h"
#include "load/gather.h"
#include "load/product_templates.h"
#include "load/sources.h"
#include "refresh/manifest_edit.h"
#include "refresh/rule_file.h"
#include "rules/marks.h"

#include <sys/stat.h>

static bool is_file(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

static bool is_chart(struct arena *arena, const char *argument)
{
    struct diags unheard = {arena};
    struct str bytes;
    return str_starts(str_of(argument), STR(CHART_PREFIX)) ||
           str_ends(str_of(argument), STR(".tgz")) ||
           is_file(path_join(arena, argument, "Chart.yaml")) ||
           (is_file(argument) && str_ends(str_of(argument), STR(CHART_FILE_NAME)) &&
            file_read(&bytes, arena, argument, LIMIT_FILE_LEN, &unheard) == 0 &&
            (template_action_off(bytes) != STR_NOT_FOUND || str_contains(bytes, STR("${"))));
}

/* With its conditions, which a rendering would lose. */
static enum exit_status load_chart(sheet_vec *sheets, const struct template_reader *loader,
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
    VEC_PUSH(arena, sheets, sheet_of_chart(arena, chart, chart_layer(arena, chart), chart));
    VEC_EACH (const struct layer *const, layer, &chart->shipped.layers)
        if (!(*layer)->migrated_as.len) /* whose own file is a SOURCE */
            VEC_PUSH(arena, sheets, sheet_of_layer(arena, *layer));
    return STATUS_OK;
}

static enum exit_status load_manifests(sheet_vec *sheets, const struct template_reader *loader,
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
        struct sheet *sheet = sheet_of_layer(loader->arena, source->layer);
        sheet->migrated = layer_is_migrated(source->layer, &teams);
        rule_file_attach(sheet, loader->arena, source->configmap, loaded.kvs_separator);
        VEC_PUSH(loader->arena, sheets, sheet);
    }
    return STATUS_OK;
}

/* A product's configmap.yaml is only a rendering if its chart lies beside it. */
static int load_product_charts(sheet_vec *sheets, const struct template_reader *loader,
                               struct intern *folders)
{
    struct arena *arena = loader->arena;
    VEC_EACH (struct sheet *const, sheet, sheets) {
        const char *file = (*sheet)->layer->loc.file;
        if ((*sheet)->migrated && file && str_ends(str_of(file), STR("configmap.yaml")))
            intern_add(folders,
                       str_of(path_join(arena, path_parent(arena, file), PRODUCT_CHART_FOLDER)),
                       NULL);
    }
    VEC_EACH (const struct str, folder, &folders->keys)
        if (product_chart_read(sheets, loader, str_copy(arena, *folder).ptr) < 0)
            return -1;
    return 0;
}

static enum exit_status load_sheets(sheet_vec *sheets, const struct template_reader *loader,
                                    const argument_vec *arguments, bool patchable)
{
    argument_vec manifests = {0};
    struct intern product_charts = {loader->arena};
    enum exit_status status = STATUS_OK;
    for (size_t i = 0; i < arguments->count && status == STATUS_OK; i++) {
        const char *argument = arguments->items[i];
        if (product_templates(loader->arena, argument).count)
            intern_add(&product_charts, str_of(argument), NULL);
        else if (is_chart(loader->arena, argument))
            status = load_chart(sheets, loader, argument);
        else
            VEC_PUSH(loader->arena, &manifests, argument);
    }
    if (status == STATUS_OK && manifests.count)
        status = load_manifests(sheets, loader, &manifests);
    if (status == STATUS_OK && load_product_charts(sheets, loader, &product_charts) < 0)
        status = STATUS_BAD_INPUT;
    for (size_t i = 0; i < sheets->count && !patchable; i++)
        sheets->items[i]->file = NULL;
    return status;
}

static struct sheet *same_layer(const sheet_vec *sheets, const struct sheet *wanted)
{
    VEC_EACH (struct sheet *const, sheet, sheets)
        if (str_eq((*sheet)->layer->id, wanted->layer->id) ||
            ((*sheet)->layer->is_baseline && wanted->layer->is_baseline))
            return *sheet;
    return NULL;
}

/* A team's own edit is often in a SOURCE already, and that copy is the one that can be patched. */
static struct sheet *patchable_copy(struct arena *arena, const sheet_vec *sources,
                                    struct sheet *edited)
{
    struct sheet *source = same_layer(sources, edited);
    edited->migrated |= source && source->migrated;
    return source && source->file && !sheet_minus(arena, source, edited).count &&
                   !sheet_minus(arena, edited, source).count
               ? source
               : edited;
}

static void add_unless_present(sheet_vec *sheets, struct arena *arena, const sheet_vec *more)
{
    struct intern present = {arena};
    VEC_EACH (struct sheet *const, sheet, sheets)
        intern_add(&present, (*sheet)->layer->id, NULL);
    VEC_EACH (struct sheet *const, sheet, more)
        if (intern_find(&present, (*sheet)->layer->id) == INTERN_ABSENT &&
            !((*sheet)->layer->is_baseline && sheet_baseline(sheets)))
            VEC_PUSH(arena, sheets, *sheet);
}

/* The proof takes both charts to get the same values, and a default is such a value too. */
static int check_defaults(struct arena *arena, const struct sheet *product,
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

static enum exit_status check_sheets(struct arena *arena, const struct edit *edit,
                                     const struct refresh_request *request,
                                     const struct input_options *input, struct diags *diags)
{
    if (!sheet_baseline(&edit->before) || !sheet_baseline(&edit->after)) {
        diag_error(diags, NO_LOCATION, "no-baseline", "the baseline is missing %s the edit",
                   sheet_baseline(&edit->before) ? "after" : "before");
        diag_set_fix(diags, "unless --from and --to both hold it, add --with BASELINE; "
                            "--baseline NS/NAME names one that is called otherwise");
        return STATUS_BAD_INPUT;
    }
    const struct chart *before = sheet_baseline(&edit->before)->chart;
    const struct chart *after = sheet_baseline(&edit->after)->chart;
    if (check_assumptions(arena, input, before, after, diags) < 0)
        return STATUS_FINDING;
    bool any_migrated = false;
    VEC_EACH (struct sheet *const, each, &edit->after) {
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
                         const argument_vec *sources)
{
    struct input_options opaque = *input;
    opaque.kvs_separator = KVS_OPAQUE;
    struct diags unheard = {arena};
    struct intern assumed = {arena};
    sheet_vec sheets = {0};
    unsigned accepted = RISKS_UNSTATED;
    VEC_EACH (const char *const, given, &input->assumptions)
        intern_add(&assumed, str_of(*given), NULL);
    argument_vec files = {0};
    VEC_EACH (const char *const, source, sources)
        if (strcmp(*source, "-") != 0) /* which can be read only once, and is never patched */
            VEC_PUSH(arena, &files, *source);
    load_sheets(&sheets,
                &(struct template_reader){.arena = arena, .input = &opaque, .diags = &unheard},
                &files, false);
    VEC_EACH (struct sheet *const, sheet, &sheets) {
        if (!(*sheet)->migrated)
            continue;
        accepted &= (*sheet)->layer->accepted;
        for (struct str rest = (*sheet)->layer->assumed, line; str_next(&line, &rest, '\n');) {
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

enum exit_status edit_load(struct edit *out, struct input_options *input, struct arena *arena,
                           const struct refresh_request *request, struct diags *diags)
{
    *input = request->input;
    recall_plans(input, arena, &request->sources);
    struct template_reader loader = {.arena = arena, .input = input, .diags = diags};
    const char *from = request->from, *to = request->to;
    sheet_vec sources = {0}, with = {0};
    *out = (struct edit){.kvs_separator = str_of(input->kvs_separator), .budget = request->budget};
    enum exit_status status = load_sheets(&out->before, &loader, &(argument_vec){&from, 1}, false);
    if (status == STATUS_OK)
        status = load_sheets(&out->after, &loader, &(argument_vec){&to, 1}, false);
    if (status == STATUS_OK)
        status = load_sheets(&with, &loader, &request->with, false);
    const struct sheet *baseline =
        sheet_baseline(sheet_baseline(&out->after) ? &out->after : &with);
    loader.baseline = baseline ? baseline->chart : NULL;
    if (status == STATUS_OK)
        status = load_sheets(&sources, &loader, &request->sources, true);
    if (status != STATUS_OK)
        return status;
    if (!out->before.count && !out->after.count) {
        diag_error(diags, NO_LOCATION, "no-sources", "neither %s nor %s holds a source", from, to);
        diag_set_fix(diags, "check the paths, and the label " LABEL_ENABLED ": \"true\"");
        return STATUS_BAD_INPUT;
    }

    add_unless_present(&sources, arena, &with);
    sheet_vec unedited = {0};
    VEC_EACH (struct sheet *const, sheet, &sources)
        if (!same_layer(&out->before, *sheet) && !same_layer(&out->after, *sheet))
            VEC_PUSH(arena, &unedited, *sheet);
    VEC_EACH (struct sheet *, sheet, &out->after)
        *sheet = patchable_copy(arena, &sources, *sheet);
    VEC_EACH (struct sheet *const, sheet, &out->before) {
        const struct sheet *later = same_layer(&out->after, *sheet);
        (*sheet)->migrated |= later && later->migrated;
    }
    add_unless_present(&out->before, arena, &unedited);
    add_unless_present(&out->after, arena, &unedited);
    return check_sheets(arena, out, request, input, diags);
}
