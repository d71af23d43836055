#include "render/other_sources.h"

#include "base/file.h"
#include "input/manifest.h"
#include "input/unrendered.h"
#include "rules/marks.h"
#include "rules/source.h"

bool mentions_any(struct str text, const str_vec *words)
{
    VEC_EACH (const struct str, word, words)
        if (str_contains(text, *word))
            return true;
    return false;
}

str_vec words_leading_to(const struct chart_context *context, const str_vec *texts)
{
    struct intern words = {context->arena};
    VEC_EACH (const struct str, text, texts)
        intern_add(&words, *text, NULL);
    VEC_EACH (const struct set_file, file, &context->source.package.files)
        if (!str_contains(file->path, STR("templates/")) &&
            !str_ends(file->path, STR("values.yaml")) && !str_ends(file->path, STR(".md")) &&
            mentions_any(file->bytes, texts))
            intern_add(&words, STR(".Files"), NULL);
    for (size_t count = 0; count < words.keys.count;) {
        count = words.keys.count;
        VEC_EACH (const struct library_file, file, &context->files)
            VEC_EACH (const struct named_template, definition, &file->tree.definitions)
                if (mentions_any(definition->source, &words.keys))
                    intern_add(&words,
                               str_printf(context->arena, "\"%.*s\"", STR_ARG(definition->name)),
                               NULL);
    }
    return words.keys;
}

str_vec data_key_words(const struct chart_context *context)
{
    str_vec keys = {0};
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_PUSH(context->arena, &keys, str_printf(context->arena, "%s:", kinds[kind].data_key));
        VEC_PUSH(context->arena, &keys, str_printf(context->arena, "%s\":", kinds[kind].data_key));
    }
    return words_leading_to(context, &keys);
}

index_vec source_templates(const struct chart_context *context)
{
    index_vec found = {0};
    str_vec keys = data_key_words(context);
    str_vec kind = words_leading_to(context, &(str_vec){(struct str[]){STR("ConfigMap")}, 1});
    str_vec marks = words_leading_to(
        context, &(str_vec){(struct str[]){STR(LABEL_ENABLED), STR(" name: " BASELINE_NAME)}, 2});
    for (size_t i = 0; i + 1 < context->files.count; i++) {
        const struct library_file *file = &context->files.items[i];
        const char *name = path_name(file->path.ptr);
        struct str in_chart = str_from(
            file->path, package_chart_of(&context->source.package, file->path)->folder.len);
        /* The values may give the label, or the data. */
        bool may = mentions_any(file->bytes, &keys) ||
                   (mentions_any(file->bytes, &kind) && mentions_any(file->bytes, &marks));
        VEC_EACH (const struct rendered_document, document, &context->documents)
            may |= str_ends(document->source, in_chart) &&
                   str_contains(document->text, STR(LABEL_ENABLED ":")) &&
                   str_contains(document->text, STR("ConfigMap"));
        if (may && *name != '_' && strcmp(name, "NOTES.txt") != 0)
            VEC_PUSH(context->arena, &found, i);
    }
    return found;
}

bool places_layer(struct str line)
{
    return str_starts(str_trim(line), STR("name:")) || str_contains(line, STR(LABEL_ENABLED)) ||
           str_contains(line, STR(ANNOTATION_WEIGHT));
}

/* Itself, or in the unconditional text of a template that it names. */
static bool spells_label_out(const struct chart_context *context, const struct library_file *file)
{
    bool does = str_contains(file->bytes, STR(LABEL_ENABLED));
    VEC_EACH (const struct library_file, other, &context->files)
        VEC_EACH (const struct named_template, definition, &other->tree.definitions)
            VEC_EACH (const struct piece, piece, &definition->body)
                does |= piece->type == PIECE_TEXT &&
                        str_contains(piece->source, STR(LABEL_ENABLED ": \"true\"")) &&
                        str_contains(file->bytes, str_printf(context->arena, "\"%.*s\"",
                                                             STR_ARG(definition->name)));
    return does;
}

/* Like the baseline's, its namespace is taken as it is rendered. */
static bool prints_fixed_rules(const struct library_file *file)
{
    bool is_in_data = false;
    struct str line = {0};
    VEC_EACH (const struct piece, piece, &file->tree.pieces) {
        if (piece->type == PIECE_TEXT) {
            is_in_data |= str_contains(piece->source, STR("\ndata:"));
            const char *end = memrchr(piece->source.ptr, '\n', piece->source.len);
            line = end ? str_from(piece->source, (size_t)(end - piece->source.ptr)) : line;
        } else if (is_in_data || piece->type >= PIECE_IF || piece->is_whole_block ||
                   (places_layer(line) && !str_contains(piece->words, STR("nindent")))) {
            return false;
        }
    }
    return is_in_data && !variable_in(file->bytes, KIND_SYNC_PREFIX).len;
}

const struct library_file *varying_source_template(const struct chart_context *context)
{
    index_vec found = source_templates(context);
    VEC_EACH (const size_t, index, &found) {
        const struct library_file *file = &context->files.items[*index];
        const struct packed_chart *chart = package_chart_of(&context->source.package, file->path);
        bool can_be_off = chart != context->chart && chart->conditions.count;
        /* What an earlier round wrote is known from its plan. */
        if ((can_be_off || !prints_fixed_rules(file) ||
             (file->tree.pieces.count > 1 && !spells_label_out(context, file))) &&
            !str_contains(file->bytes, STR(ANNOTATION_MIGRATED)))
            return file;
    }
    return NULL;
}

static int add_labelled(configmap_vec *out, struct arena *arena,
                        const struct chart_context *context, struct rendered_document document,
                        struct diags *diags)
{
    configmap_vec all = {0};
    if (!str_contains(document.text, STR(LABEL_ENABLED)))
        return 0;
    const char *file =
        document.source.len ? str_copy(arena, document.source).ptr : "<helm template>";
    if (manifest_parse(&all, arena, document.text, file, diags) < 0)
        return -1;
    VEC_EACH (struct configmap, configmap, &all) {
        if (configmap->ns_missing) /* Helm installs it in the release's */
            configmap->ns = context->options.release_ns;
        configmap->ns_missing = false;
        if (configmap_is_labelled(configmap))
            VEC_PUSH(arena, out, *configmap);
    }
    return 0;
}

int other_sources_read(configmap_vec *out, struct arena *arena, const struct chart_context *context,
                       struct diags *diags)
{
    int status = 0;
    VEC_EACH (const struct rendered_document, document, &context->documents)
        status |= add_labelled(out, arena, context, *document, diags);
    index_vec found = context->uses_helm ? (index_vec){0} : source_templates(context);
    VEC_EACH (const size_t, index, &found) {
        const struct library_file *file = &context->files.items[*index];
        const char *label = package_label(&context->source.package, file->path);
        bool is_plain = file->tree.pieces.count == 1 &&
                        file->tree.pieces.items[0].type == PIECE_TEXT &&
                        package_chart_of(&context->source.package, file->path) == context->chart;
        status |= is_plain
                      ? add_labelled(out, arena, context,
                                     (struct rendered_document){str_of(label), file->bytes}, diags)
                      : context_refuse(context, diags, (struct location){label},
                                       "this template may print a rule ConfigMap too");
    }
    return status;
}
