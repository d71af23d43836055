#include "render/loading.h"

#include "helm/values.h"
#include "render/given.h"

void context_parse_library(struct chart_context *context)
{
    struct arena *arena = context->arena;
    VEC_EACH (const struct set_file, file, &context->source.package.files) {
        struct library_file parsed = {file->path, file->bytes};
        struct text text = {.file = file->path.ptr, .utf8 = file->bytes};
        if (!package_is_template(&context->source.package, file->path) ||
            str_eq(file->path, context->source.inside) || !file->bytes.len)
            continue;
        if (template_parse(&parsed.tree, arena, &text, false, &(struct diags){arena}) < 0)
            parsed.tree = (struct template_tree){0};
        VEC_PUSH(arena, &context->files, parsed);
    }
}

static bool mentions_files(const struct chart_context *context)
{
    VEC_EACH (const struct library_file, file, &context->files)
        if (str_contains(file->bytes, STR(".Files")))
            return true;
    return false;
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

/* A test of the values is the same wherever it stands, unless some template writes to them. */
static void find_changes(struct chart_context *context, struct diags *diags)
{
    const struct library_file *file = context->files.items;
    while (file < VEC_LAST(&context->files) && !template_changing_function(&file->tree).len)
        file++;
    struct str function = template_changing_function(&file->tree);
    context->values_may_change = function.len > 0;
    if (!context->values_may_change || !context->uses_helm || context->options.from_plan)
        return;
    diag_note(diags, (struct location){package_label(&context->source.package, file->path)},
              "values-may-change",
              "'%.*s' may change the baseline's values, so no line that uses them can move to a "
              "product's chart",
              STR_ARG(function));
    diag_set_fix(diags, "let it write to a copy, as in: merge (deepCopy .Values.a) .Values.b");
}

int context_load(struct chart_context *context, const struct template_tree *tree,
                 struct diags *diags)
{
    struct located *source = &context->source;
    if (source->inside.len && !context->options.rendering_file) {
        if (!source->package.charts.count &&
            locate_package(source, context->options.umbrella, diags) < 0)
            return -1;
        context->chart = package_chart_of(&source->package, source->inside);
        context->uses_helm = helm_is_installed(context->arena);
        context_parse_library(context);
    }
    VEC_PUSH(context->arena, &context->files,
             (struct library_file){source->inside, source->bytes, *tree});
    if (check_unread_files(context, mentions_files(context), diags) < 0 ||
        given_load(context, diags) < 0)
        return -1;
    find_changes(context, diags);
    return 0;
}
