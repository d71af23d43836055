#include "render/rendering.h"

#include "helm/values.h"
#include "render/given.h"
#include "render/other_sources.h"

/* Helm would fetch what such a schema refers to. */
static bool is_remote_schema(struct str schema)
{
    for (size_t off; (off = str_find(schema, STR("\"$ref\""))) != STR_NOT_FOUND;) {
        struct str between, target = {0};
        schema = str_from(schema, off + strlen("\"$ref\""));
        if (str_next(&between, &schema, '"') && str_next(&target, &schema, '"') &&
            !str_starts(target, STR("#")))
            return true;
    }
    return false;
}

/* With ALONE_WITH_SOURCES, a template that may print rules is kept whole too. */
enum company { WHOLE_CHART, ALONE_WITH_SOURCES, ALONE };

static void keep_only_definitions(file_set *files, const struct chart_context *context,
                                  enum company company)
{
    index_vec sources = company == ALONE ? (index_vec){0} : source_templates(context);
    for (size_t i = 0, next = 0; i + 1 < context->files.count; i++) {
        const struct library_file *parsed = &context->files.items[i];
        bool is_source = next < sources.count && sources.items[next] == i;
        next += is_source;
        if (is_source || !parsed->tree.line_starts.count)
            continue;
        struct buf text = {context->arena};
        VEC_EACH (const struct named_template, definition, &parsed->tree.definitions)
            buf_add(&text, definition->source);
        file_set_find(files, parsed->path)->bytes = buf_str(&text);
    }
}

/* Alone, the file is rendered without what else could fail for want of a value: schemas, and all of
 * the other templates but their definitions. */
static int run_helm(struct str *out, const struct chart_context *context, struct str text,
                    const struct helm_call *call, enum company company, struct diags *diags)
{
    bool has_values = call->values.len || call->sets.count || call->set_strings.count;
    file_set files = {0};
    VEC_EACH (const struct set_file, file, &context->source.package.files) {
        const struct packed_chart *chart = package_chart_of(&context->source.package, file->path);
        struct set_file copy = *file;
        /* An umbrella's schema may refuse the chart's own keys, which we also give at the top. */
        if (str_is(str_from(file->path, chart->folder.len), "values.schema.json") &&
            (company != WHOLE_CHART || is_remote_schema(file->bytes) ||
             (has_values && chart != context->chart && !chart->parent)))
            continue;
        if (str_eq(file->path, context->source.inside))
            copy.bytes = text;

        VEC_PUSH(context->arena, &files, copy);
    }
    if (company != WHOLE_CHART)
        keep_only_definitions(&files, context, company);
    return helm_template(out, context->arena, &files, call, diags);
}

static int refuse_count(const struct chart_context *context, size_t count, struct diags *diags)
{
    struct location loc = {context->source.file};
    if (count) {
        diag_error(diags, loc, "duplicate-configmap", "Helm renders this file %zu times", count);
        return diag_fix(diags, "switch off all but one alias of its chart, with --set");
    }
    diag_error(diags, loc, "baseline-not-shipped", "Helm does not render this file");
    return diag_fix(diags, "check .helmignore, and the condition and tags of its chart");
}

static int own_values(const json_t **out, const struct chart_context *context,
                      const struct helm_call *call, struct diags *diags)
{
    struct arena *arena = context->arena;
    const struct package *package = &context->source.package;
    json_t *values = json_kept(arena, json_object()), *given = values_of_text(arena, call->values);
    if ((context->chart && package_defaults(&values, package, context->chart, diags) < 0) ||
        settings_apply(given, arena, call, diags) < 0)
        return -1;
    json_object_update_recursive(values, given);
    *out = values;
    return 0;
}

/* Gives 1 if Helm fails on the file with our questions. */
static int ask_questions(struct chart_context *context, struct str text,
                         const struct template_tree *tree, enum company company,
                         struct diags *diags)
{
    struct arena *arena = context->arena;
    struct answers *answers = ARENA_NEW(arena, struct answers);
    struct helm_call call = given_for_top(context);
    struct diags failure = {arena};
    struct str output;
    if (run_helm(&output, context, answers_ask(answers, arena, text, tree), &call, company,
                 &failure) < 0)
        return strcmp(VEC_LAST(&failure.list)->code, "helm-failed") == 0
                   ? 1
                   : diags_append(diags, &failure);
    size_t count = answers_read(answers, arena, output);
    if (count != 1)
        return refuse_count(context, count, diags);
    context->answers = answers;
    context->values = values_of_text(arena, answers->values);
    context->documents = rendered_documents(arena, output);
    context->source_name = answers->source;
    return 0;
}

static int ask_helm(struct chart_context *context, struct str text,
                    const struct template_tree *tree, struct diags *diags)
{
    enum company company = WHOLE_CHART;
    int status = ask_questions(context, text, tree, company, diags);
    if (status == 1 && context->options.from_plan && !context->values_may_change) {
        company = ALONE_WITH_SOURCES;
        status = ask_questions(context, text, tree, company, diags);
    }
    if (status != 1)
        return status;

    /* Without the questions, the failure is the chart's own, or there is a rendering at least. */
    struct helm_call call = given_for_top(context);
    struct str output;
    context->answers = NULL;
    context->values = NULL;
    if (run_helm(&output, context, text, &call, company, diags) < 0) {
        VEC_LAST(&diags->list)->loc.file = context->source.file;
        own_values(&context->values, context, &context->assumed, diags); /* which names a line */
        return -1;
    }
    context->documents = rendered_documents(context->arena, output);
    context->source_name = str_from(context->source.inside, context->chart->folder.len);
    return 0;
}

struct str context_rendering(const struct chart_context *context)
{
    struct buf text = {context->arena};
    VEC_EACH (const struct rendered_document, document, &context->documents)
        if (!document->source.len || str_ends(document->source, context->source_name))
            buf_printf(&text, "---\n%.*s", STR_ARG(document->text));
    return buf_str(&text);
}

static int render(struct chart_context *context, struct str text, const struct template_tree *tree,
                  struct diags *diags)
{
    if (context->uses_helm)
        return ask_helm(context, text, tree, diags);
    /* A plain manifest must not fail for values that it does not use. */
    return str_contains(text, STR("{{"))
               ? own_values(&context->values, context, &context->assumed, diags)
               : 0;
}

static void assume(struct chart_context *context, const struct assumption *assumption)
{
    struct arena *arena = context->arena;
    str_vec strings = {0};
    VEC_EACH (const struct str, setting, &context->assumed.set_strings) /* which come last */
        if (!value_path_holds(assumption->name, setting_path(arena, *setting)))
            VEC_PUSH(arena, &strings, *setting);
    context->assumed.set_strings = strings;
    VEC_PUSH(arena, &context->assumed.sets,
             str_printf(arena, "%.*s=%.*s", STR_ARG(assumption->name), STR_ARG(assumption->value)));
}

/* "list=true" must not replace a list that has items, so a truth is set only where it is not so. */
static bool assume_truths(struct chart_context *context)
{
    bool changed = false;
    VEC_EACH (struct assumption, assumption, &context->assumptions) {
        const json_t *value = values_find(context->values, assumption->name);
        if (!assumption->is_truth || str_contains(assumption->name, STR(" ")) ||
            str_starts(assumption->name, STR(".")))
            continue;
        bool differs = value_is_true(value) != str_is(assumption->value, "true");
        if (differs)
            assume(context, assumption);
        assumption->is_exact = differs || json_is_boolean(value);
        changed |= differs;
    }
    return changed;
}

int context_render(struct chart_context *context, struct str text, const struct template_tree *tree,
                   struct diags *diags)
{
    if (context->assumed.ns.len) /* the assumptions are in place */
        return render(context, text, tree, diags);
    context->assumed = context->given;
    context->assumed.sets = (str_vec){0};
    VEC_EACH (const struct str, setting, &context->given.sets)
        VEC_PUSH(context->arena, &context->assumed.sets, *setting);
    VEC_EACH (const struct assumption, assumption, &context->assumptions)
        if (!assumption->is_truth)
            assume(context, assumption);
    if (render(context, text, tree, diags) < 0)
        return -1;
    return assume_truths(context) ? render(context, text, tree, diags) : 0;
}

/* The same package, with the conditions and tags of the chart's umbrellas under keys that Helm
 * passes over. Values that switch it on would come back among its defaults. */
static struct chart_context switched_on(const struct chart_context *context)
{
    static const char *const keys[] = {"condition:", "condition\":", "tags:", "tags\":"};
    struct arena *arena = context->arena;
    struct chart_context copy = *context;
    file_set *files = &copy.source.package.files;
    files->items = arena_copy(arena, files->items, files->count, sizeof *files->items);
    for (const struct packed_chart *above = context->chart->parent; above; above = above->parent)
        VEC_EACH (struct set_file, file, files) {
            if (!str_starts(file->path, above->folder) ||
                !word_is_among(str_from(file->path, above->folder.len),
                               " Chart.yaml requirements.yaml "))
                continue;
            for (size_t i = 0; i < COUNT_OF(keys); i++)
                file->bytes = str_replace(arena, file->bytes, str_of(keys[i]),
                                          str_printf(arena, "no-%s", keys[i]));
        }
    return copy;
}

/* With the file emptied, and the others left out, only the values themselves can make Helm fail. */
static int ask_for_values(const json_t **out, const struct chart_context *context,
                          struct helm_call call, struct diags *diags)
{
    struct arena *arena = context->arena;
    struct answers answers;
    struct str output;
    struct str asking = answers_ask(&answers, arena, STR(""), &(struct template_tree){0});
    /* Among several aliases, the one that the values given switch on is named in the rendering. */
    struct str source = context->chart->sections.count > 1 ? context->source_name : STR("");
    for (int attempt = 0; attempt < 2; attempt++) {
        struct chart_context asked = attempt ? switched_on(context) : *context;
        if (run_helm(&output, &asked, asking, &call, ALONE, diags) < 0)
            return -1;
        size_t start =
            source.len ? str_find(output, str_printf(arena, "# Source: %.*s", STR_ARG(source))) : 0;
        if (start != STR_NOT_FOUND && answers_read(&answers, arena, str_from(output, start)) &&
            answers.values.len) {
            *out = values_of_text(arena, answers.values);
            return 0;
        }
    }
    diag_error(diags, (struct location){context->source.file}, "helm-failed",
               "Helm does not tell which values this file gets");
    return diag_fix(diags, "put helm itself on PATH, and no wrapper that changes its output");
}

int context_find_values(const json_t **out, struct chart_context *context, bool given,
                        struct diags *diags)
{
    const struct helm_call *call = &context->assumed, none = {call->ns};
    given |=
        !context->outer.len && !call->values.len && !call->sets.count && !call->set_strings.count;
    const json_t **known = given ? &context->values : &context->defaults;
    int status = *known ? 0
                 : context->uses_helm
                     ? ask_for_values(known, context, given ? given_for_top(context) : none, diags)
                     : own_values(known, context, given ? call : &none, diags);
    *out = *known;
    return status;
}

int context_print(struct str *out, const struct chart_context *context, struct str text,
                  struct str defaults, struct diags *diags)
{
    struct arena *arena = context->arena;
    struct template_tree tree;
    struct answers answers;
    json_t *values, *given = values_of_text(arena, context->given.values);
    if (template_parse(&tree, arena, &(struct text){.utf8 = text}, false, diags) < 0 ||
        values_parse(&values, arena, defaults, "values.yaml", diags) < 0 ||
        settings_apply(given, arena, &context->given, diags) < 0)
        return -1;
    json_object_update_recursive(values, given);
    struct outline_input input = {
        .tree = &tree, .values = values, .assumptions = &(assumption_vec){0}};
    if (helm_is_installed(arena)) {
        struct set_file files[] = {
            {STR("Chart.yaml"), STR("{apiVersion: v2, name: product, version: 1.0.0}")},
            {STR("values.yaml"), defaults},
            {STR("templates/rules.yaml"), answers_ask(&answers, arena, STR(""), &tree)},
        };
        if (helm_template(out, arena, &(file_set){files, COUNT_OF(files)}, &context->given, diags) <
            0)
            return -1;
        answers_read(&answers, arena, *out);
        input.answers = &answers;
    }

    struct outline outline;
    bool is_known = outline_expand(&outline, arena, &input);
    VEC_EACH (const struct unanswered_piece, question, &outline.open_questions)
        is_known &= !question->is_reached || question->is_missing_value;
    *out = outline.rendering;
    return is_known ? 0
                    : context_refuse(
                          context, diags, (struct location){context->source.file},
                          "it is not known what the products' charts print with these values");
}
