#include "render/context.h"

#include "render/narrow.h"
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

/* Helm keeps templates and values out of .Files. */
static bool may_be_read(const struct chart_context *context, struct str path)
{
    struct str name = str_from(path, package_chart_of(&context->source.package, path)->folder.len);
    return !str_starts(name, STR("templates/")) && !str_is(name, "values.yaml");
}

void context_add_run_texts(struct usage *usage, const struct chart_context *context)
{
    if (!usage->runs_values.len)
        return;
    struct arena *arena = usage->values.arena;
    /* One text may run the next. */
    for (size_t count = SIZE_MAX; count != usage->whole.keys.count + usage->reads_files;) {
        count = usage->whole.keys.count + usage->reads_files;
        VEC_EACH (const struct set_file, file, &context->source.package.files)
            if (usage->reads_files && may_be_read(context, file->path))
                usage_add_text(usage, file->bytes);
        usage_add_strings(usage, narrow_values(arena, context->values, usage, MEMBERS_MARKED));
    }
}

struct usage context_usage(const struct chart_context *context, struct arena *arena)
{
    struct usage usage = usage_create(arena, &context->files);
    usage_add_pieces(&usage, &context->tree.pieces);
    context_add_run_texts(&usage, context);
    return usage;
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
