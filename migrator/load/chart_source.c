#include "load/chart_source.h"

#include "base/program.h"
#include "input/manifest.h"
#include "load/baseline.h"
#include "render/answers.h"
#include "render/loading.h"
#include "render/other_sources.h"
#include "render/unfilled.h"

/* Helm prints this for a namespace that nobody has given, so that a rule which has it shows it. */
#define NO_NAMESPACE "syncrules-no-namespace"

bool package_has_baseline(const struct package *package)
{
    VEC_EACH (const struct set_file, file, &package->files)
        if (package_is_template(package, file->path) &&
            str_ends(file->path, STR("/" CHART_FILE_NAME)))
            return true;
    return false;
}

void package_list_conditional_rules(str_vec *texts, const struct package *package)
{
    struct str ends[] = {STR("end }}"), STR("end -}}"), STR("end}}")};
    VEC_EACH (const struct set_file, file, &package->files)
        if (str_contains(file->path, STR("templates/")) &&
            str_contains(file->bytes, STR(".txt:")) &&
            mentions_any(file->bytes, &(str_vec){ends, COUNT_OF(ends)}))
            VEC_PUSH(package->place.arena, texts, file->bytes);
}

/* Helm names a template by its charts' names or aliases. NULL if none ends like that. */
static const struct set_file *template_named(const struct package *package, struct str source)
{
    const struct set_file *found = NULL;
    VEC_EACH (const struct set_file, file, &package->files) {
        const struct packed_chart *chart = package_chart_of(package, file->path);
        struct str inside = str_from(file->path, chart->folder.len);
        if (package_is_template(package, file->path) && str_ends(source, inside) &&
            (!found || str_ends(source, str_printf(package->place.arena, "%s/%s",
                                                   chart->metadata.name.ptr, inside.ptr))))
            found = file;
    }
    return found;
}

/* The first line from `from` on that starts with the text; or else `from`. */
static struct location find_line(struct location from, struct str template, struct str text)
{
    struct location loc = {from.file};
    for (struct str line; text.len && str_next(&line, &template, '\n');) {
        loc.column = 1 + (uint32_t)(str_trim(line).ptr - line.ptr);
        if (++loc.line >= from.line && str_starts(str_trim(line), text))
            return loc;
    }
    return from;
}

static void trace_members(member_vec *members, struct arena *arena, struct location top,
                          struct str template)
{
    VEC_EACH (struct member, member, members) {
        VEC(struct location) locs = {0};
        struct location loc = member->loc = find_line(top, template, member->key);
        for (struct str rest = member->value, line; str_next(&line, &rest, '\n');) {
            loc = find_line(loc, template, str_trim(line));
            VEC_PUSH(arena, &locs, loc);
        }
        VEC_PUSH(arena, &locs, loc);
        member->line_locs = locs.items;
    }
}

static int check_given(const struct configmap *configmap, struct str document, struct diags *diags)
{
    size_t data = str_find(document, STR("\ndata:"));
    if (data == STR_NOT_FOUND || !str_contains(str_from(document, data), STR(NO_NAMESPACE)))
        return 0;
    diag_error(diags, configmap->loc, "missing-namespace", "a rule prints the release's namespace");
    return diag_fix(diags,
                    "give it with --namespace, or give this chart as its product's 'deploy'");
}

static int check_templates(const struct rendered_chart *chart, const struct package *package,
                           const struct helm_call *call, const struct source_options *selection,
                           struct diags *diags)
{
    struct chart_context context = {
        .arena = package->place.arena, .source.package = *package, .uses_helm = true};
    size_t first = diags->list.count;
    context_parse_library(&context);
    VEC_EACH (const struct library_file, file, &context.files) {
        struct location loc = {package_label(package, file->path)};
        bool prints_source = false;
        VEC_EACH (const struct configmap, configmap, &chart->configmaps)
            prints_source |= strcmp(configmap->loc.file, loc.file) == 0 &&
                             source_is_selected(configmap, selection);
        if (!prints_source)
            continue;
        warn_of_cluster_questions(&context, file, loc, diags);
        warn_of_missing_values(&context, file, loc, call, diags);
    }
    return diags_raise(diags, first, "as-rendered") | diags_raise(diags, first, "missing-value");
}

static int add_document(configmap_vec *out, const struct package *package,
                        struct rendered_document document, struct str ns,
                        const struct source_options *selection, struct diags *diags)
{
    struct arena *arena = package->place.arena;
    const struct set_file *template = template_named(package, document.source);
    struct location top = {template ? package_label(package, template->path) : package->top, 1};

    struct diags problems = diags_aside(diags);
    size_t first = out->count;
    manifest_read(out, arena, stream_of_bytes(arena, document.text, top.file), selection,
                  &problems);
    VEC_EACH (struct diag, diag, &problems.list)
        diag->loc = top;
    int status = diags_append(diags, &problems);
    /* Only "helm test" makes such a one. */
    if (out->count > first &&
        word_is_among(member_value(&VEC_LAST(out)->annotations, "helm.sh/hook"),
                      " test test-success "))
        out->count = first;
    for (struct configmap *each = out->items + first; each < out->items + out->count; each++) {
        member_vec *all[] = {&each->labels, &each->annotations, &each->data, &each->binary_data};
        for (size_t i = 0; i < COUNT_OF(all); i++)
            trace_members(all[i], arena, top, template ? template->bytes : STR(""));
        each->loc = top;
        each->ns = each->ns_missing ? ns : each->ns;
        each->ns_missing = str_is(each->ns, NO_NAMESPACE);
        each->ns = each->ns_missing ? STR("default") : each->ns;
        if (source_is_selected(each, selection))
            status |= check_given(each, document.text, diags);
    }
    return status;
}

int chart_source_render(struct rendered_chart *out, const struct package *package,
                        struct str release, const struct input_options *input,
                        const struct source_options *selection, struct diags *diags)
{
    struct arena *arena = package->place.arena;
    struct chart_options given;
    json_t *values = json_kept(arena, json_object()), *more;
    *out = (struct rendered_chart){0};
    int status = chart_options_read(&given, arena, input, diags);
    VEC_EACH (const struct set_file, file, &package->files)
        if (file->problem && !str_starts(file->path, STR(".")))
            status |= diags_append(diags, file->problem);
    VEC_EACH (const struct set_file, file, &input->values)
        if ((status |= values_parse(&more, arena, file->bytes, file->path.ptr, diags)) == 0)
            json_object_update_recursive(values, more);
    struct helm_call call = {.ns = given.release_ns.len ? given.release_ns : STR(NO_NAMESPACE),
                             .values = values_text(arena, values),
                             .sets = given.sets,
                             .set_strings = given.set_strings,
                             .release =
                                 release.len ? release : package->charts.items[0]->metadata.name};

    if (status < 0)
        return -1;
    if (helm_template(&out->output, arena, &package->files, &call, diags) < 0) {
        VEC_LAST(&diags->list)->loc.file = tree_label(&package->place, package->top);
        return diag_fix(diags, "%s, or give what 'helm template' prints",
                        program_find(arena, "helm") ? "give the site's values with --values"
                                                    : "install Helm 3 or 4");
    }
    rendered_document_vec documents = rendered_documents(arena, out->output);
    VEC_EACH (const struct rendered_document, document, &documents)
        status |= add_document(&out->configmaps, package, *document, call.ns, selection, diags);
    return status < 0 ? -1 : check_templates(out, package, &call, selection, diags);
}
