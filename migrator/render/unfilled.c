#include "render/unfilled.h"

#include "render/answers.h"
#include "render/other_sources.h"

#define SHOW_MISSING "replace `<no value>` `" NO_VALUE "`"

/* "tpl" erases at its very end, so the text is made a template of its own, and included. */
static const char SHOWING_TPL[] =
    "{{ define `syncrules.tpl` }}{{ tpl (print `{{ define \"syncrules.text\" }}` (first .) "
    "\"{{ end }}{{ include `syncrules.text` . | " SHOW_MISSING " }}\") (last .) }}{{ end }}";

/* Helm erases "<no value>" at the very end, so a template that includes another still sees it. */
file_set files_showing_missing_values(const struct package *package)
{
    struct arena *arena = package->place.arena;
    file_set files = {0};
    VEC_EACH (struct set_file, each, &package->files) {
        struct set_file file = *each;
        const char *name = strrchr(file.path.ptr, '/');
        if (package_is_template(package, file.path) && name[1] != '_' &&
            str_contains(file.bytes, STR("ConfigMap"))) {
            struct str moved = str_printf(arena, "%.*s/" WRAPPED "%s", (int)(name - file.path.ptr),
                                          file.path.ptr, name + 1);
            size_t base_len = package_chart_of(package, moved)->folder.len + strlen("templates");
            VEC_PUSH(arena, &files, (struct set_file){moved, file.bytes});
            file.bytes = str_printf(
                arena, "{{ include (print .Template.BasePath `%s`) . | " SHOW_MISSING " }}",
                moved.ptr + base_len);
        }
        VEC_PUSH(arena, &files, file);
    }
    return files;
}

struct str rendered_rules(struct str document)
{
    size_t data = str_find(document, STR("\ndata:"));
    return data == STR_NOT_FOUND ? STR("") : str_from(document, data);
}

bool rules_lack_value(struct str document)
{
    struct str rules = rendered_rules(document);
    return str_contains(rules, STR(NO_VALUE)) || str_contains(rules, STR("<nil>"));
}

static bool leads_to(const struct chart_context *context, struct str template, str_vec texts)
{
    str_vec words = words_leading_to(context, &texts);
    return mentions_any(template, &words);
}

void warn_of_cluster_questions(const struct chart_context *context, struct str template,
                               struct location loc, struct diags *diags)
{
    struct str questions[] = {STR(".Capabilities"), STR("lookup \""), STR("lookup `"),
                              STR("lookup $"),      STR("lookup ."),  STR("lookup (")};
    if (!leads_to(context, template, (str_vec){questions, COUNT_OF(questions)}))
        return;
    diag_warning(diags, loc, "as-rendered",
                 "these rules depend on the cluster, which is not asked");
    diag_set_fix(diags, "test a value instead, or give a dump of the site");
}

/* "index" is "get", but gives no text for a key that is not there. */
static struct str without_erasing(struct arena *arena, const struct library_file *file)
{
    struct str *edits = ARENA_ARRAY(arena, struct str, file->bytes.len + 1); /* before each byte */
    bool *is_dropped = ARENA_ARRAY(arena, bool, file->bytes.len + 1);
    struct template_tree tree; /* the file's own may point into a decoded copy */
    if (template_parse(&tree, arena, &(struct text){.utf8 = file->bytes}, false,
                       &(struct diags){arena}) < 0)
        return file->bytes;
    VEC_EACH (const struct expr *const, each, &tree.calls) {
        bool is_tpl = expr_calls(*each, "tpl");
        if (!is_tpl && !expr_calls(*each, "get"))
            continue;
        size_t start = (size_t)((*each)->source.ptr - file->bytes.ptr);
        memset(is_dropped + start, true, (*each)->parts.items[0]->word.len);
        edits[start] = is_tpl ? STR("list") : STR("index");
        if (is_tpl)
            edits[start + (*each)->source.len] = STR(" | include `syncrules.tpl`");
    }
    struct buf text = {arena};
    for (size_t i = 0; i < file->bytes.len; i++) {
        buf_add(&text, edits[i]);
        buf_add(&text, str_slice(file->bytes, i, i + !is_dropped[i]));
    }
    return buf_str(&text);
}

void warn_of_erased_values(const struct chart_context *context, struct str template,
                           struct location loc, const struct helm_call *call, struct diags *diags)
{
    struct arena *arena = context->arena;
    struct str erasers[] = {STR("tpl "), STR("get ")}, output;
    if (!context->uses_helm || !leads_to(context, template, (str_vec){erasers, COUNT_OF(erasers)}))
        return;
    struct package copy = context->source.package;
    VEC_UNSHARE(arena, &copy.files);
    VEC_EACH (const struct library_file, file, &context->files)
        file_set_find(&copy.files, file->path)->bytes = without_erasing(arena, file);
    file_set files = files_showing_missing_values(&copy);
    VEC_PUSH(arena, &files,
             (struct set_file){STR("templates/" WRAPPED "tpl"), str_of(SHOWING_TPL)});

    /* The chart itself renders, so a failure is that of a function which was handed no value. */
    bool is_missing = helm_template(&output, arena, &files, call, &(struct diags){arena}) < 0;
    str_vec keys = data_key_words(context);
    rendered_document_vec documents = rendered_documents(arena, is_missing ? STR("") : output);
    VEC_EACH (const struct rendered_document, document, &documents)
        is_missing |= mentions_any(document->text, &keys) && rules_lack_value(document->text);
    if (!is_missing)
        return;
    diag_warning(
        diags, loc, "missing-value",
        "'tpl' or 'get' meets a value that is missing, which can make a rule match far more");
    diag_set_fix(diags, "give the site's values with --values or --set");
}
