#include "chart/fingerprint.h"

#include "render/context.h"
#include "template/named_values.h"

static void add_files(struct buf *out, const struct chart_context *context, bool with_templates)
{
    VEC_EACH (const struct set_file, file, &context->source.package.files) {
        bool is_template = str_eq(file->path, context->source.inside) ||
                           (package_is_template(&context->source.package, file->path) &&
                            !str_eq(file->path, context->source.inside));
        if (!str_ends(file->path, STR("Chart.yaml")) &&
            (with_templates || !(is_template || str_ends(file->path, STR("values.yaml"))))) {
            buf_printf(out, "%s %zu ", file->path.ptr, file->bytes.len);
            buf_add(out, file->bytes);
        }
    }
}

static void add_statements(struct buf *out, const piece_vec *pieces, const struct piece *outermost)
{
    VEC_EACH (const struct piece, piece, pieces) {
        if (piece->type == PIECE_STATEMENT)
            buf_add(out, outermost ? outermost->whole : piece->source);
        add_statements(out, &piece->body, outermost ? outermost : piece);
        add_statements(out, &piece->otherwise, outermost ? outermost : piece);
    }
}

/* Might it reach a value that it does not name? */
static bool takes_all_values(struct str text)
{
    bool does = str_contains(text, STR("tpl "));
    for (size_t off; (off = str_find(text, STR("Values"))) != STR_NOT_FOUND;) {
        text = str_from(text, off + strlen("Values"));
        does |= !str_starts(text, STR(".")) || str_starts(text, STR(".AsMap"));
    }
    return does;
}

static void add_named_values(struct buf *out, const json_t *values, struct str text)
{
    for (size_t off; (off = str_find(text, STR("Values."))) != STR_NOT_FOUND;) {
        text = str_from(text, off + strlen("Values."));
        size_t len = template_name_len(text);
        while (len < text.len && text.ptr[len] == '.')
            len += 1 + template_name_len(str_from(text, len + 1));
        json_t *value = json_kept(
            out->arena, json_pack("{sO*}", "", values_find(values, str_slice(text, 0, len))));
        buf_printf(out, "\n%.*s", STR_ARG(values_text(out->arena, value)));
    }
}

struct str fingerprint_of_text(struct arena *arena, const struct chart *chart, struct str text)
{
    const struct chart_context *context = chart->context;
    struct buf reached = {arena}, out = {arena};
    buf_add(&reached, text);
    if (!template_is_pure(arena, text)) {
        add_statements(&reached, &VEC_LAST(&context->files)->tree.pieces, NULL);
        VEC_EACH (const struct library_file, file, &context->files)
            VEC_EACH (const struct named_template, definition, &file->tree.definitions)
                buf_add(&reached, definition->source);
    }
    text = buf_str(&reached);
    buf_add(&out, text);
    if (context->values_may_change || !context->values || str_contains(text, STR(".Template.")))
        add_files(&out, context, true);
    if (str_contains(text, STR("Files")))
        add_files(&out, context, false);
    VEC_EACH (const struct set_file, file, &context->source.package.files)
        if (str_contains(text, STR(".Chart")) && str_ends(file->path, STR("Chart.yaml")))
            buf_add(&out, file->bytes);
    if (takes_all_values(text))
        buf_add(&out, values_text(arena, context->values));
    add_named_values(&out, context->values, text);
    return buf_str(&out);
}

struct str fingerprint_of_chart(struct arena *arena, const struct chart *chart)
{
    struct buf out = {arena};
    buf_add(&out, chart->bytes);
    add_files(&out, chart->context, true);
    return buf_str(&out);
}
