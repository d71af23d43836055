#include "render/loading.h"

#include "helm/values.h"
#include "render/given.h"
#include "render/narrow.h"

/* A template that does not parse has no line_starts; Helm reports it. */
static void parse_library(struct chart_context *context)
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
    VEC_PUSH(arena, &context->files, (struct library_file){context->source.inside, context->tree});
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

/* Before Helm has run we do not know which values the file gets, so any of them may be the text. */
static void add_all_texts(struct usage *usage, const struct chart_context *context)
{
    struct arena *arena = context->arena;
    json_t *values = values_of_text(arena, context->given.values);
    settings_apply(values, arena, &context->given, &(struct diags){arena});
    usage_add_strings(usage, values);
    VEC_EACH (const struct packed_chart *const, chart, &context->source.package.charts) {
        struct str bytes = package_bytes(&context->source.package, *chart, "values.yaml");
        if (str_contains(bytes, STR("{{")) && package_defaults(&values, &context->source.package,
                                                               *chart, &(struct diags){arena}) == 0)
            usage_add_strings(usage, values);
    }
}

/* Most charts merge labels or annotations somewhere, which leaves the file's values alone. Another
 * chart has the same values under other paths, so a first key counts wherever it stands. */
static bool reaches(const struct chart_context *context, struct str changed,
                    const struct usage *own)
{
    const str_vec *lists[] = {&own->values.keys, &context->chart->sections};
    struct str key = {0};
    str_next(&key, &changed, '.');
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VEC_EACH (const struct str, path, lists[i])
            if (str_is(key, "*") || str_contains(*path, key) ||
                (!i && value_path_may_hold(*path, key)))
                return true;
    return false;
}

static void find_changes(struct chart_context *context, struct diags *diags)
{
    struct usage own = context_usage(context, context->arena);
    if (own.runs_values.len)
        add_all_texts(&own, context);
    struct location loc = {context->source.file};
    struct str function = own.changes_values;
    for (size_t i = 0; i + 1 < context->files.count && !context->others_change_values; i++) {
        const struct library_file *file = &context->files.items[i];
        struct usage other = usage_create(context->arena, &context->files);
        usage_add_pieces(&other, &file->tree.pieces);
        VEC_EACH (const struct str, changed, &other.changed.keys)
            context->others_change_values |= reaches(context, *changed, &own);
        if (context->others_change_values) {
            loc.file = package_label(&context->source.package, file->path);
            function = other.changes_values;
        }
    }
    context->values_may_change = function.len > 0;
    if (!context->values_may_change || !context->uses_helm || context->options.from_plan)
        return;
    diag_note(diags, loc, "values-may-change",
              "'%.*s' may change the baseline's values, so no line that uses them can move to a "
              "product's chart",
              STR_ARG(function));
    diag_set_fix(diags, "let it write to a copy, as in: merge (deepCopy .Values.a) .Values.b");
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
        parse_library(context);
        if (check_unread_files(context, context_usage(context, arena).reads_files, diags) < 0)
            return -1;
    }
    if (given_load(context, diags) < 0)
        return -1;
    find_changes(context, diags);
    return 0;
}
