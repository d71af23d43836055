#include "load/refresh_input.h"

#include "base/file.h"
#include "emit/product_chart.h"
#include "helm/values.h"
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

#define CHART_PREFIX "chart:"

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
            template_action_off(bytes) != STR_NOT_FOUND);
}

/* With its conditions, which a rendering would lose. */
static enum exit_status load_chart(sheet_vec *sheets, const struct template_reader *loader,
                                   const char *argument)
{
    struct input_options input = *loader->input;
    if (str_starts(str_of(argument), STR(CHART_PREFIX))) {
        struct str path = str_of(argument + strlen(CHART_PREFIX)), rev = {0};
        if (!str_contains(path, STR(":")) || !str_next(&rev, &path, ':') || !rev.len) {
            diag_error(loader->diags, NO_LOCATION, "usage", "'%s' lacks a revision or a path",
                       argument);
            diag_set_fix(loader->diags, "write chart:REV:PATH, as in chart:HEAD:charts/etcd-sync");
            return STATUS_BAD_INPUT;
        }
        input.rev = str_copy(loader->arena, rev).ptr;
        input.path = path.len ? path.ptr : NULL;
        argument = NULL;
    }
    struct arena *arena = loader->arena;
    struct chart *chart = ARENA_NEW(arena, struct chart);
    struct revision revision;
    enum exit_status status =
        baseline_read(chart, &revision, loader->arena, &input, argument, loader->diags);
    if (status == STATUS_OK)
        VEC_PUSH(arena, sheets, sheet_of_chart(arena, chart, chart_layer(arena, chart), chart));
    return status;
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

static const struct chart_switch *find_switch(const struct chart *chart,
                                              const struct chart_switch *wanted)
{
    for (size_t i = 0; chart && i < chart->switches.count; i++)
        if (str_eq(switch_key(&chart->switches.items[i]), switch_key(wanted)))
            return &chart->switches.items[i];
    return NULL;
}

/* The proof takes both charts to get the same values, and a default is such a value too. */
static int check_defaults(const struct sheet *product, const struct chart *before,
                          const struct chart *after, struct diags *diags)
{
    VEC_EACH (const struct chart_switch, own, &product->chart->switches) {
        const struct chart_switch *old = find_switch(before, own), *new = find_switch(after, own);
        if (!old || !new || old->value == new->value || own->value == new->value)
            continue;
        diag_error(diags, product->layer->loc, "cannot-refresh",
                   "the edit makes '%.*s' %s, but this chart's values still make it %s",
                   STR_ARG(own->name), new->value ? "true" : "false",
                   own->value ? "true" : "false");
        return diag_fix(diags,
                        "make the same change in its values.yaml, and render configmap.yaml again");
    }
    return 0;
}

/* The path, after a dot, of a value that the edit changed and the product's chart did not; or "".
 */
static struct str value_left_behind(struct arena *arena, const json_t *before, const json_t *after,
                                    const json_t *own)
{
    for (void *at = json_object_iter((json_t *)after); at;
         at = json_object_iter_next((json_t *)after, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        const json_t *old = json_object_get(before, key), *kept = json_object_get(own, key);
        struct str below = value_left_behind(arena, old, value, kept);
        if (below.len ||
            (!json_is_object(value) && !json_equal(value, old) && !json_equal(value, kept)))
            return str_printf(arena, ".%s%s", key, below.ptr);
    }
    return STR("");
}

/* The same for every value that the product's chart uses, even if the baseline no longer does. */
static int check_values(struct arena *arena, const struct sheet *product,
                        const struct chart *before, const struct chart *after, struct diags *diags)
{
    const struct chart *charts[] = {before, after, product->chart};
    const json_t *values[COUNT_OF(charts)];
    for (size_t i = 0; i < COUNT_OF(charts); i++) {
        struct str text;
        if (!charts[i])
            return 0;
        if (chart_values_used(&text, arena, charts[i], product->chart->bytes, true, diags) < 0)
            return -1;
        values[i] = values_of_text(arena, text);
    }
    struct str path = value_left_behind(arena, values[0], values[1], values[2]);
    if (!path.len)
        return 0;
    diag_error(diags, product->layer->loc, "cannot-refresh",
               "the edit changes the value '%s', but this chart's values do not", path.ptr + 1);
    return diag_fix(diags,
                    "make the same change in its values.yaml, and render configmap.yaml again");
}

/* `migrate` proved the lists of its day for any content. No guard can copy a later one. */
static void warn_of_new_lists(const struct chart *before, const struct chart *after,
                              struct diags *diags)
{
    struct str told = {0};
    for (size_t i = 0; after && i < after->lists.count; i++) {
        const struct chart_list *list = &after->lists.items[i];
        bool is_known = str_eq(list->name, told);
        for (size_t n = 0; before && n < before->lists.count; n++)
            is_known |= before->lists.items[n].kind == list->kind &&
                        str_eq(before->lists.items[n].name, list->name);
        if (is_known)
            continue;
        told = list->name;
        diag_warning(diags, list->loc, "list-unproved",
                     "the proof covers only the lines that the new list %.*s has now; a migrated "
                     "layer may bypass one that operators add",
                     STR_ARG(list->name));
        diag_set_fix(diags, "run 'syncrules check' on the dump of each site that fills it");
    }
}

static enum exit_status check_sheets(struct arena *arena, const struct edit *edit,
                                     const struct refresh_request *request, struct diags *diags)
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
    warn_of_new_lists(before, after, diags);
    bool any_migrated = false;
    VEC_EACH (struct sheet *const, each, &edit->after) {
        const struct layer *layer = (*each)->layer;
        any_migrated |= (*each)->migrated;
        if ((*each)->is_template && (check_defaults(*each, before, after, diags) < 0 ||
                                     check_values(arena, *each, before, after, diags) < 0))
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

enum exit_status edit_load(struct edit *out, struct arena *arena,
                           const struct refresh_request *request, struct diags *diags)
{
    struct template_reader loader = {.arena = arena, .input = &request->input, .diags = diags};
    const char *from = request->from, *to = request->to;
    sheet_vec sources = {0}, with = {0};
    *out = (struct edit){.kvs_separator = str_of(request->input.kvs_separator),
                         .budget = request->budget};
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
    return check_sheets(arena, out, request, diags);
}
