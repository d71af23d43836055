#include "render/context.h"

#include "base/file.h"
#include "helm/values.h"
#include "input/caps.h"
#include "rules/configmap.h"
#include "rules/layer.h"

int context_refuse(const struct chart_context *context, struct diags *diags, struct location loc,
                   const char *format, ...)
{
    struct buf what = {diags->arena};
    va_list args;
    va_start(args, format);
    buf_vprintf(&what, format, args);
    va_end(args);
    diag_error(diags, loc, "unsupported-template", "%s", buf_str(&what).ptr);
    return diag_fix(
        diags, "put helm on PATH%s, or give the output of 'helm template' with --rendered FILE",
        context->source.inside.len ? "" : " and this file in its chart");
}

static int add_assumption(struct chart_context *context, struct str text, struct diags *diags)
{
    struct assumption assumption = {0};
    bool names_test =
        str_contains(text, STR(" ")) && str_find_byte(text, ' ') < str_find_byte(text, '=');
    const char *equals =
        names_test ? memrchr(text.ptr, '=', text.len) : memchr(text.ptr, '=', text.len);
    if (equals) {
        assumption.name = str_slice(text, 0, (size_t)(equals - text.ptr));
        assumption.value = str_from(text, assumption.name.len + 1);
    }
    if (!names_test && str_starts(assumption.name, STR(".Values.")))
        assumption.name = str_from(assumption.name, strlen(".Values."));
    assumption.is_truth = str_is(assumption.value, "true") || str_is(assumption.value, "false");
    assumption.is_exact = !assumption.is_truth;
    if (!assumption.name.len || (names_test && !assumption.is_truth)) {
        diag_error(diags, NO_LOCATION, "usage", "--assume cannot read '%.*s'", STR_ARG(text));
        return diag_fix(diags, "write KEY=VALUE, as in devops.enabled=true or mesh.provider=istio");
    }
    VEC_PUSH(context->arena, &context->assumptions, assumption);
    return 0;
}

/* The keys under which an umbrella's values, and so a site's, may hold this chart's. */
static str_vec section_names(const struct chart_context *context)
{
    str_vec names = {0};
    if (!context->chart)
        return names;
    VEC_EACH (const struct str, section, &context->chart->sections) {
        const char *dot = strrchr(section->ptr, '.');
        if (section->len)
            VEC_PUSH(context->arena, &names, *section);
        if (dot)
            VEC_PUSH(context->arena, &names, str_of(dot + 1));
    }
    struct str name = context->chart->metadata.name;
    struct str defaults = package_bytes(&context->source.package, context->chart, "values.yaml");
    bool is_own_key = str_contains(str_printf(context->arena, "\n%.*s", STR_ARG(defaults)),
                                   str_printf(context->arena, "\n%s:", name.ptr));
    if (name.len && !is_own_key)
        VEC_PUSH(context->arena, &names, name);
    return names;
}

static struct str without_section(struct str path, const str_vec *sections)
{
    VEC_EACH (const struct str, section, sections)
        if (path.len > section->len && value_path_holds(*section, path))
            return str_from(path, section->len + 1);
    return path;
}

/* A section's globals go to weak, since all others lie over them. */
static void lift_sections(json_t *values, json_t *weak, struct arena *arena,
                          const str_vec *sections)
{
    VEC_EACH (const struct str, section, sections) {
        const json_t *own = values_find(values, *section);
        if (!json_is_object(own))
            continue;
        json_t *copy = json_kept(arena, json_deep_copy(own));
        const char *dot = strrchr(section->ptr, '.');
        struct str outer = str_slice(*section, 0, dot ? (size_t)(dot - section->ptr) : 0);
        json_object_del((json_t *)values_find(values, outer), dot ? dot + 1 : section->ptr);
        json_object_update_recursive(weak, json_object_get(copy, "global"));
        json_object_del(copy, "global");
        json_object_update_recursive(values, copy);
    }
}

static void drop_covered(json_t *under, const json_t *over)
{
    for (void *at = json_object_iter((json_t *)over); at;
         at = json_object_iter_next((json_t *)over, at)) {
        const char *key = json_object_iter_key(at);
        if (json_is_object(json_object_get(under, key)) &&
            json_is_object(json_object_iter_value(at)))
            drop_covered(json_object_get(under, key), json_object_iter_value(at));
        else
            json_object_del(under, key);
    }
}

/* Helm gets all globals at the top, so those of a section that an umbrella overrules must go. */
static int add_weak_globals(json_t *values, json_t *weak, const struct chart_context *context,
                            struct diags *diags)
{
    const struct package *package = &context->source.package;
    if (!json_object_size(weak))
        return 0;
    for (const struct packed_chart *above = context->chart->parent; above; above = above->parent) {
        json_t *defaults;
        struct str path = str_printf(context->arena, "%svalues.yaml", above->folder.ptr);
        if (values_parse(&defaults, context->arena, package_bytes(package, above, "values.yaml"),
                         package_label(package, path), diags) < 0)
            return -1;
        drop_covered(weak, json_object_get(defaults, "global"));
    }
    json_object_update_recursive(weak, json_object_get(values, "global"));
    json_object_set(values, "global", weak);
    return 0;
}

static int take_settings(str_vec *out, json_t *weak, struct arena *arena, const str_vec *arguments,
                         const str_vec *sections, bool as_strings, struct diags *diags)
{
    VEC_EACH (const struct str, argument, arguments) {
        if (setting_apply(json_kept(arena, json_object()), arena, *argument, as_strings, diags) < 0)
            return -1;
        for (struct str rest = *argument, assignment; setting_next(&assignment, &rest);) {
            struct str own = without_section(assignment, sections);
            if (own.len < assignment.len && str_starts(own, STR("global.")))
                setting_apply(weak, arena, str_from(own, strlen("global.")), as_strings, diags);
            else
                VEC_PUSH(arena, out, own);
        }
    }
    return 0;
}

static int take_values(struct chart_context *context, struct diags *diags)
{
    struct arena *arena = context->arena;
    const struct chart_options *options = &context->options;
    struct helm_call *given = &context->given;
    str_vec sections = section_names(context);
    json_t *values = values_of_text(arena, options->values), *more;
    json_t *weak = json_kept(arena, json_object());
    lift_sections(values, weak, arena, &sections);
    VEC_EACH (const struct str, file, &options->value_files) {
        struct str bytes;
        if (file_read(&bytes, arena, file->ptr, LIMIT_FILE_LEN, diags) < 0 ||
            values_parse(&more, arena, bytes, file->ptr, diags) < 0)
            return -1;
        lift_sections(more, weak, arena, &sections);
        json_object_update_recursive(values, more);
    }
    *given = (struct helm_call){options->release_ns};
    if (take_settings(&given->sets, weak, arena, &options->sets, &sections, false, diags) < 0 ||
        take_settings(&given->set_strings, weak, arena, &options->set_strings, &sections, true,
                      diags) < 0 ||
        add_weak_globals(values, weak, context, diags) < 0)
        return -1;
    given->values = values_text(arena, values);
    VEC_EACH (const struct str, argument, &options->assumptions)
        for (struct str rest = *argument, text; setting_next(&text, &rest);) {
            if (add_assumption(context, text, diags) < 0)
                return -1;
            struct assumption *last = VEC_LAST(&context->assumptions);
            last->name = without_section(last->name, &sections);
            const char *dot = memrchr(last->name.ptr, '.', last->name.len);
            struct str key = str_from(last->name, dot ? (size_t)(dot - last->name.ptr) + 1 : 0);
            VEC_EACH (const struct set_file, file, &context->source.package.files)
                last->was_given |=
                    str_ends(file->path, STR("values.yaml")) &&
                    str_contains(file->bytes, str_printf(arena, "%.*s:", STR_ARG(key)));
        }
    return 0;
}

bool context_is_other_template(const struct chart_context *context, struct str path)
{
    const struct packed_chart *chart = package_chart_of(&context->source.package, path);
    return str_starts(str_from(path, chart->folder.len), STR("templates/")) &&
           !str_eq(path, context->source.inside);
}

const char *context_other_source(const struct chart_context *context)
{
    const struct str kind = STR("kind: ConfigMap");
    VEC_EACH (const struct set_file, file, &context->source.package.files) {
        struct str rest = file->bytes;
        size_t first = str_find(rest, kind);
        bool is_own = str_eq(file->path, context->source.inside);
        if (first == STR_NOT_FOUND || !str_contains(rest, STR(LABEL_ENABLED)))
            continue;
        if (is_own ? str_contains(str_from(rest, first + kind.len), kind)
                   : context_is_other_template(context, file->path))
            return package_label(&context->source.package, file->path);
    }
    return NULL;
}

/* A template that does not parse has no line_starts; Helm reports it. */
static void parse_library(struct chart_context *context, const struct template_tree *own)
{
    struct arena *arena = context->arena;
    VEC_EACH (const struct set_file, file, &context->source.package.files) {
        struct library_file parsed = {file->path};
        struct text text = {.file = file->path.ptr, .utf8 = file->bytes};
        if (!context_is_other_template(context, file->path) || !file->bytes.len)
            continue;
        if (template_parse(&parsed.tree, arena, &text, false, &(struct diags){arena}) < 0)
            parsed.tree = (struct template_tree){0};
        VEC_PUSH(arena, &context->files, parsed);
    }
    VEC_PUSH(arena, &context->files, (struct library_file){context->source.inside, *own});
}

static void add_texts(struct usage *usage, const json_t *value)
{
    usage_add_text(usage, (struct str){json_string_value(value), json_string_length(value)});
    for (size_t i = 0; i < json_array_size(value); i++)
        add_texts(usage, json_array_get(value, i));
    for (void *at = json_object_iter((json_t *)value); at;
         at = json_object_iter_next((json_t *)value, at))
        add_texts(usage, json_object_iter_value(at));
}

struct usage context_usage(const struct chart_context *context, struct arena *arena,
                           const struct template_tree *tree)
{
    struct usage usage = usage_create(arena, &context->files);
    usage_add_pieces(&usage, &tree->pieces);
    if (usage.runs_values.len && usage.reads_files)
        VEC_EACH (const struct set_file, file, &context->source.package.files)
            if (!context_is_other_template(context, file->path))
                usage_add_text(&usage, file->bytes);
    for (size_t i = 0; usage.runs_values.len && i < usage.values.keys.count; i++)
        add_texts(&usage, values_find(context->values, usage.values.keys.items[i]));
    return usage;
}

/* A file that could not be read, such as a picture in Git LFS, may be one that nothing needs. */
static int check_unread_files(const struct chart_context *context, bool reads_files,
                              struct diags *diags)
{
    int status = 0;
    VEC_EACH (const struct set_file, file, &context->source.package.files) {
        const struct packed_chart *chart = package_chart_of(&context->source.package, file->path);
        struct str rest = str_from(file->path, chart->folder.len), first = {0};
        str_next(&first, &rest, '/');
        if (file->problem &&
            (!first.len || (reads_files && chart == context->chart) ||
             word_is_among(first, " templates charts Chart.yaml values.yaml .helmignore ")))
            status = diags_append(diags, file->problem);
    }
    return status;
}

/* Most charts merge labels or annotations somewhere, which leaves the file's values alone. Another
 * chart has the same values under other paths, so a first key counts wherever it stands. */
static bool others_may_change(const struct chart_context *context, const struct usage *own)
{
    struct usage others = usage_create(context->arena, &context->files);
    VEC_EACH (const struct library_file, file, &context->files)
        if (!str_eq(file->path, context->source.inside))
            usage_add_pieces(&others, &file->tree.pieces);
    const str_vec none = {0};
    const str_vec *lists[] = {&own->values.keys, &own->tested.keys,
                              context->chart ? &context->chart->sections : &none};
    bool may_change = false;
    VEC_EACH (const struct str, changed, &others.changed.keys) {
        struct str rest = *changed, key = {0};
        str_next(&key, &rest, '.');
        may_change |=
            !key.len || own->runs_values.len || intern_find(&own->values, STR("")) != INTERN_ABSENT;
        for (size_t i = 0; i < COUNT_OF(lists) && !may_change; i++)
            VEC_EACH (const struct str, path, lists[i])
                may_change |= str_contains(*path, key);
    }
    return may_change;
}

int context_create(struct chart_context **out, struct arena *arena, const struct located *source,
                   const struct chart_options *options, struct diags *diags)
{
    struct chart_context *context = *out = ARENA_NEW(arena, struct chart_context);
    *context = (struct chart_context){.arena = arena, .options = *options, .source = *source};
    struct str *ns = &context->options.release_ns;
    *ns = ns->len ? str_copy(arena, *ns) : STR(BASELINE_NAMESPACE);
    if (!is_namespace_name(*ns)) {
        diag_error(diags, NO_LOCATION, "usage", "Kubernetes refuses '%s' as a namespace", ns->ptr);
        return diag_fix(diags, "give --namespace lower-case letters, digits and '-'");
    }
    return 0;
}

int context_load(struct chart_context *context, const struct template_tree *tree,
                 struct diags *diags)
{
    struct arena *arena = context->arena;
    const struct chart_options *options = &context->options;
    context->tree = *tree;
    if (context->source.inside.len && !options->rendered) {
        if (locate_package(&context->source, options->umbrella, diags) < 0)
            return -1;
        context->chart = package_chart_of(&context->source.package, context->source.inside);
        context->uses_helm = helm_is_installed(arena);
        parse_library(context, tree);
        if (check_unread_files(context, context_usage(context, arena, tree).reads_files, diags) < 0)
            return -1;
    }
    struct usage own = usage_create(arena, &context->files);
    usage_add_pieces(&own, &tree->pieces);
    context->others_change_values = others_may_change(context, &own);
    context->values_may_change = context->others_change_values || own.changes_values.len;
    return take_values(context, diags);
}
