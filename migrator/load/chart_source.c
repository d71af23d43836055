#include "load/chart_source.h"

#include "base/program.h"
#include "input/manifest.h"
#include "load/baseline.h"
#include "render/answers.h"

/* Helm prints these in place of what nobody has given, so that a rule which has one shows it. */
#define NO_VALUE "syncrules-no-value"
#define NO_NAMESPACE "syncrules-no-namespace"
#define WRAPPED "_syncrules-"

static bool is_template(const struct package *package, struct str path)
{
    return str_starts(str_from(path, package_chart_of(package, path)->folder.len),
                      STR("templates/"));
}

bool package_has_baseline(const struct package *package)
{
    VEC_EACH (const struct set_file, file, &package->files)
        if (is_template(package, file->path) && str_ends(file->path, STR("/" CHART_FILE_NAME)))
            return true;
    return false;
}

/* Helm erases "<no value>" at the very end, so a template that includes another still sees it. */
static file_set with_missing_values_shown(const struct package *package)
{
    struct arena *arena = package->place.arena;
    file_set files = {0};
    VEC_EACH (struct set_file, each, &package->files) {
        struct set_file file = *each;
        const char *name = strrchr(file.path.ptr, '/');
        if (is_template(package, file.path) && name[1] != '_' &&
            str_contains(file.bytes, STR("ConfigMap"))) {
            struct str moved = str_printf(arena, "%.*s/" WRAPPED "%s", (int)(name - file.path.ptr),
                                          file.path.ptr, name + 1);
            size_t base_len = package_chart_of(package, moved)->folder.len + strlen("templates");
            VEC_PUSH(arena, &files, (struct set_file){moved, file.bytes});
            file.bytes = str_printf(
                arena,
                "{{ include (print .Template.BasePath `%s`) . | replace `<no value>` `" NO_VALUE
                "` }}",
                moved.ptr + base_len);
        }
        VEC_PUSH(arena, &files, file);
    }
    return files;
}

/* Helm names a template by its charts' names or aliases. NULL if none ends like that. */
static const struct set_file *template_named(const struct package *package, struct str source)
{
    const struct set_file *found = NULL;
    VEC_EACH (const struct set_file, file, &package->files) {
        const struct packed_chart *chart = package_chart_of(package, file->path);
        struct str inside = str_from(file->path, chart->folder.len);
        if (is_template(package, file->path) && str_ends(source, inside) &&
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

/* Has an action printed nothing after the literal start of its line, as "tpl" and "get" do? */
static bool has_bare_start(struct str rules, struct str template, struct arena *arena)
{
    for (struct str line; str_next(&line, &template, '\n');) {
        size_t action = str_find(line, STR("{{"));
        struct str start = str_trim(str_slice(line, 0, action == STR_NOT_FOUND ? 0 : action));
        if (str_starts(start, STR("/")) &&
            (str_contains(line, STR("tpl ")) || str_contains(line, STR("get "))) &&
            str_contains(str_printf(arena, "%.*s\n", STR_ARG(rules)),
                         str_printf(arena, " %.*s\n", STR_ARG(start))))
            return true;
    }
    return false;
}

/* Helm renders here as if for a cluster without any API or object of its own. */
static int check_cluster_questions(const struct package *package, struct diags *diags)
{
    int status = 0;
    VEC_EACH (const struct set_file, file, &package->files) {
        if (!is_template(package, file->path) || !str_contains(file->bytes, STR("-file.txt:")) ||
            !asks_cluster(file->bytes))
            continue;
        status |= diag_risk(diags, (struct location){package_label(package, file->path)},
                            "as-rendered", "these rules depend on the cluster, which is not asked");
        diag_set_fix(diags, "test a value instead, or give a dump of the site");
    }
    return status;
}

static int check_given(const struct configmap *configmap, struct str document, struct str template,
                       struct diags *diags)
{
    size_t data = str_find(document, STR("\ndata:"));
    struct str rules = data == STR_NOT_FOUND ? STR("") : str_from(document, data);
    if (str_contains(rules, STR(NO_NAMESPACE))) {
        diag_error(diags, configmap->loc, "missing-namespace",
                   "a rule prints the release's namespace");
        return diag_fix(diags,
                        "give it with --namespace, or give this chart as its product's 'deploy'");
    }
    if (!str_contains(rules, STR(NO_VALUE)) && !str_contains(rules, STR("<nil>")) &&
        !has_bare_start(rules, template, diags->arena))
        return 0;
    int status =
        diag_risk(diags, configmap->loc, "missing-value",
                  "a rule of %s prints a value that is missing, which can make it match far more",
                  configmap->name.ptr);
    diag_set_fix(diags, "give the site's values with --values or --set");
    return status;
}

static int add_document(configmap_vec *out, const struct package *package,
                        struct rendered_document document, struct str ns,
                        const struct source_options *selection, struct diags *diags)
{
    struct arena *arena = package->place.arena;
    const struct set_file *template = template_named(package, document.source);
    struct location top = {template ? package_label(package, template->path) : package->top, 1};
    struct str text = str_replace(arena, document.text, STR(NO_VALUE), STR(""));
    struct diags problems = diags_aside(diags);
    size_t first = out->count;
    manifest_read(out, arena, stream_of_bytes(arena, text, top.file), selection, &problems);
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
            status |= check_given(each, document.text, template ? template->bytes : STR(""), diags);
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
    int status =
        chart_options_read(&given, arena, input, diags) | check_cluster_questions(package, diags);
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
    file_set files = with_missing_values_shown(package);
    if (status < 0)
        return -1;
    if (helm_template(&out->output, arena, &files, &call, diags) < 0) {
        struct diag *failure = VEC_LAST(&diags->list);
        failure->loc.file = tree_label(&package->place, package->top);
        failure->message = str_replace(diags->arena, failure->message, STR(WRAPPED), STR(""));
        return diag_fix(diags, "%s, or give what 'helm template' prints",
                        program_find(arena, "helm") ? "give the site's values with --values"
                                                    : "install Helm 3 or 4");
    }
    rendered_document_vec documents = rendered_documents(arena, out->output);
    VEC_EACH (const struct rendered_document, document, &documents)
        status |= add_document(&out->configmaps, package, *document, call.ns, selection, diags);
    return status;
}
