#include "render/context.h"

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
