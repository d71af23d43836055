#include "render/other_sources.h"

#include "input/manifest.h"
#include "rules/marks.h"
#include "rules/source.h"

static bool mentions_any(struct str text, const str_vec *words)
{
    VEC_EACH (const struct str, word, words)
        if (str_contains(text, *word))
            return true;
    return false;
}

/* etcd-sync's label, and the name of each named template that mentions it or another such name. */
static str_vec label_words(const struct chart_context *context)
{
    struct intern words = {context->arena};
    intern_add(&words, STR(LABEL_ENABLED), NULL);
    for (size_t count = 0; count < words.keys.count;) {
        count = words.keys.count;
        VEC_EACH (const struct library_file, file, &context->files)
            VEC_EACH (const struct definition, definition, &file->tree.definitions)
                if (mentions_any(definition->source, &words.keys))
                    intern_add(&words, definition->name, NULL);
    }
    return words.keys;
}

static bool may_print_source(const struct chart_context *context, const struct library_file *file,
                             const str_vec *words)
{
    const char *name = strrchr(file->path.ptr, '/') + 1;
    struct str in_chart =
        str_from(file->path, package_chart_of(&context->source.package, file->path)->folder.len);
    if (*name == '_' || strcmp(name, "NOTES.txt") == 0)
        return false;
    bool may = mentions_any(file->bytes, words);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) /* the values may give the label */
        may |= str_contains(file->bytes, str_printf(context->arena, "%s:", kinds[kind].data_key));
    VEC_EACH (const struct rendered_document, document, &context->documents)
        may |= str_ends(document->source, in_chart) &&
               str_contains(document->text, STR(LABEL_ENABLED ":"));
    return may;
}

index_vec source_templates(const struct chart_context *context)
{
    index_vec found = {0};
    str_vec words = label_words(context);
    for (size_t i = 0; i + 1 < context->files.count; i++)
        if (may_print_source(context, &context->files.items[i], &words))
            VEC_PUSH(context->arena, &found, i);
    return found;
}

/* Like the baseline's, its name and its weight are taken as they are rendered. */
static bool prints_fixed_rules(const struct library_file *file)
{
    bool is_in_data = false;
    VEC_EACH (const struct piece, piece, &file->tree.pieces) {
        if (piece->type == PIECE_TEXT)
            is_in_data |= str_contains(piece->source, STR("\ndata:"));
        else if (is_in_data || piece->type >= PIECE_IF || piece->is_whole_block)
            return false;
    }
    return is_in_data;
}

const struct library_file *varying_source_template(const struct chart_context *context)
{
    index_vec found = source_templates(context);
    VEC_EACH (const size_t, index, &found) {
        const struct library_file *file = &context->files.items[*index];
        /* What an earlier round wrote is known from its plan. */
        if (!prints_fixed_rules(file) && !str_contains(file->bytes, STR(ANNOTATION_MIGRATED)))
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
