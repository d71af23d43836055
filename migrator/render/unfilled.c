#include "render/unfilled.h"

#include "base/file.h"
#include "render/answers.h"
#include "render/other_sources.h"

#define NO_VALUE "syncrules-no-value"
#define SHOW_MISSING "replace `<no value>` `" NO_VALUE "`"

/* Helm erases "<no value>" at the very end of a file, and of a "tpl". So each becomes a template of
 * its own, which another includes. */
#define SHOWING_FILE \
    "{{ include (print .Template.BasePath `/_syncrules.file`) . | " SHOW_MISSING " }}"
#define SHOWING_TPL                                                                          \
    "{{ define `syncrules.tpl` }}{{ tpl (print `{{ define \"syncrules.text\" }}` (first .) " \
    "\"{{ end }}{{ include `syncrules.text` . | " SHOW_MISSING " }}\") (last .) }}{{ end }}"

/* From "data:" on; or all of it, since a helper may print that. */
static struct str data_part(struct str text)
{
    size_t data = str_find(text, STR("\ndata:"));
    return data == STR_NOT_FOUND ? text : str_from(text, data);
}

/* The data, and the lines before it that decide whether it is printed, and with what weight. */
static struct str deciding_part(struct arena *arena, struct str template)
{
    struct str controls[] = {STR("if "), STR("with "), STR("range "), STR("= "), STR("weight")};
    struct str data = data_part(template), head = str_slice(template, 0, template.len - data.len);
    struct buf text = {arena};
    for (struct str line; str_next(&line, &head, '\n');)
        if (mentions_any(line, &(str_vec){controls, COUNT_OF(controls)}))
            buf_add(&text, line);
    buf_add(&text, data);
    return buf_str(&text);
}

void warn_of_cluster_questions(const struct chart_context *context, const struct library_file *file,
                               struct location loc, struct diags *diags)
{
    struct arena *arena = context->arena;
    struct str texts[] = {STR(".Capabilities"), STR("{{ lookup"), STR("- lookup"),
                          STR("(lookup"),       STR("= lookup"),  STR("if lookup"),
                          STR("with lookup"),   STR("lookup \"")};
    str_vec questions = {texts, COUNT_OF(texts)}, words = words_leading_to(context, &questions);
    /* A computed name may be that of any helper, and "tpl" may run any value. */
    VEC_EACH (const struct set_file, other, &context->source.package.files)
        if (mentions_any(other->bytes, &questions))
            VEC_PUSH(arena, &words,
                     str_ends(other->path, STR("values.yaml")) ? STR("tpl ") : STR("include ("));
    if (!mentions_any(deciding_part(arena, file->bytes), &words))
        return;
    diag_warning(diags, loc, "as-rendered",
                 "these rules depend on the cluster, which is not asked");
    diag_set_fix(diags, "test a value instead, or give a dump of the site");
}

/* Changes to a template, by the offset of the byte that each stands before. */
struct rewrite {
    struct str text;
    struct str *added;
    bool *is_dropped;
    bool prints_rules;
};

static void add_after(struct rewrite *rewrite, struct arena *arena, struct str part,
                      const char *more)
{
    struct str *added = &rewrite->added[part.ptr + part.len - rewrite->text.ptr];
    *added = str_printf(arena, "%.*s%s", STR_ARG(*added), more);
}

static void rename_function(struct rewrite *rewrite, const struct expr *call, const char *name)
{
    size_t start = (size_t)(call->source.ptr - rewrite->text.ptr);
    memset(rewrite->is_dropped + start, true, call->parts.items[0]->word.len);
    rewrite->added[start] = str_of(name);
}

static void show_in_call(struct rewrite *rewrite, struct arena *arena, const struct expr *call)
{
    size_t start = (size_t)(call->source.ptr - rewrite->text.ptr), line_start = start;
    while (line_start && rewrite->text.ptr[line_start - 1] != '\n')
        line_start--;
    struct str line = str_from(rewrite->text, line_start);
    bool has_default = str_find(line, STR("default ")) < str_find_byte(line, '\n');
    bool is_new = !rewrite->is_dropped[start]; /* a variable repeats its call */
    if (expr_calls(call, "tpl") && !has_default && is_new) {
        rename_function(rewrite, call, "list");
        add_after(rewrite, arena, call->source, " | include `syncrules.tpl`");
    }
    /* "index" is "get", but gives nil for a key that is not there. */
    VEC_EACH (struct expr *const, part, &call->parts)
        if (expr_calls(*part, "get") && word_is_among(call->parts.items[0]->word, " print printf "))
            rename_function(rewrite, *part, "index");
}

/* Does it use a function that makes empty text of a missing value? */
static bool erases(const struct expr *expr)
{
    bool does =
        expr->type == EXPR_FUNCTION && word_is_among(expr->word, " get join cat quote squote ");
    VEC_EACH (struct expr *const, part, &expr->parts)
        does |= erases(*part);
    return does;
}

/* An action that is alone on its line may well print nothing. */
static void show_in_prints(struct rewrite *rewrite, struct arena *arena, const piece_vec *pieces)
{
    bool follows_text = false;
    VEC_EACH (const struct piece, piece, pieces) {
        show_in_prints(rewrite, arena, &piece->body);
        show_in_prints(rewrite, arena, &piece->otherwise);
        if (piece->type == PIECE_TEXT) {
            const char *line = memrchr(piece->source.ptr, '\n', piece->source.len);
            follows_text =
                str_trim(str_from(piece->source, line ? (size_t)(line - piece->source.ptr) : 0))
                    .len > 0;
        }
        if (piece->type != PIECE_PRINT || piece->source.ptr < data_part(rewrite->text).ptr)
            continue;
        rewrite->prints_rules = true;
        if (piece_is_key_segment(piece) ||
            (follows_text && !piece->is_whole_block && erases(piece->expr) &&
             !str_contains(piece->words, STR("\"\""))))
            add_after(rewrite, arena, piece->pipeline, " | print | default `" NO_VALUE "`");
    }
}

/* *prints_rules is NULL for a file of helpers: what those print may steer a template. */
static struct str showing_missing_values(bool *prints_rules, struct arena *arena, struct str text)
{
    struct rewrite rewrite = {.text = text,
                              .added = ARENA_ARRAY(arena, struct str, text.len + 1),
                              .is_dropped = ARENA_ARRAY(arena, bool, text.len + 1)};
    struct template_tree tree; /* the file's own may point into a decoded copy */
    if (template_parse(&tree, arena, &(struct text){.utf8 = text}, false, &(struct diags){arena}) <
        0)
        return text; /* which Helm has judged already */
    VEC_EACH (const struct expr *const, call, &tree.calls)
        show_in_call(&rewrite, arena, *call);
    if (prints_rules) {
        show_in_prints(&rewrite, arena, &tree.pieces);
        *prints_rules = rewrite.prints_rules;
    }
    struct buf out = {arena};
    for (size_t i = 0; i < text.len; i++) {
        buf_add(&out, rewrite.added[i]);
        buf_add(&out, str_slice(text, i, i + !rewrite.is_dropped[i]));
    }
    return buf_str(&out);
}

void warn_of_missing_values(const struct chart_context *context, const struct library_file *file,
                            struct location loc, const struct helm_call *call, struct diags *diags)
{
    struct arena *arena = context->arena;
    bool prints_rules = false;
    struct str shown = showing_missing_values(&prints_rules, arena, file->bytes), output;
    if (!prints_rules || !context->uses_helm)
        return;
    const struct package *package = &context->source.package;
    struct str folder = package_chart_of(package, file->path)->folder;
    file_set files = {0};
    VEC_EACH (const struct set_file, each, &package->files) {
        VEC_PUSH(arena, &files, *each);
        if (str_eq(each->path, file->path))
            VEC_LAST(&files)->bytes = STR(SHOWING_FILE SHOWING_TPL);
        else if (package_is_template(package, each->path) && *path_name(each->path.ptr) == '_')
            VEC_LAST(&files)->bytes = showing_missing_values(NULL, arena, each->bytes);
        else if (str_ends(each->path, STR("values.schema.json")))
            files.count--; /* Helm might fetch what it refers to */
    }
    VEC_PUSH(arena, &files,
             (struct set_file){str_printf(arena, "%.*stemplates/_syncrules.file", STR_ARG(folder)),
                               shown});

    bool has_failed = helm_template(&output, arena, &files, call, &(struct diags){arena}) < 0,
         is_missing = false;
    struct str signs[] = {STR(NO_VALUE), STR("<nil>")};
    str_vec keys = data_key_words(context);
    rendered_document_vec documents = rendered_documents(arena, has_failed ? STR("") : output);
    VEC_EACH (const struct rendered_document, document, &documents)
        is_missing |= str_ends(document->source, str_from(file->path, folder.len)) &&
                      mentions_any(document->text, &keys) &&
                      mentions_any(data_part(document->text), &(str_vec){signs, COUNT_OF(signs)});
    if (!is_missing && !has_failed)
        return;
    diag_warning(diags, loc, "missing-value",
                 "%s a value that is missing, which can make it match far more",
                 has_failed ? "Helm does not tell whether a rule prints" : "a rule prints");
    diag_set_fix(diags, "give the site's values with --values or --set");
}
