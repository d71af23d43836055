#include "render/obstacles.h"

#include "base/file.h"
#include "helm/values.h"
#include "rules/configmap.h"
#include "rules/layer.h"

#include <fnmatch.h>

struct search {
    const struct chart_context *context;
    const struct package *package;
    struct arena *arena;
    struct str text; /* whose values count */
    struct diags *diags;
};

static struct location in_chart(const struct search *search, const struct packed_chart *chart,
                                const char *name)
{
    struct str path = str_printf(search->arena, "%s%s", chart->folder.ptr, name);
    return (struct location){package_label(search->package, path)};
}

/* Errs on the side of yes: the key may be spelt out in any way that we can read without Helm. */
static bool uses_values_under(const struct search *search, struct str key)
{
    return str_contains(search->text, STR("Values")) &&
           (!key.len ||
            str_contains(search->text, str_printf(search->arena, ".%.*s", STR_ARG(key))) ||
            str_contains(search->text, str_printf(search->arena, "\"%.*s\"", STR_ARG(key))));
}

static bool is_defined(const struct chart_context *context, struct str name)
{
    VEC_EACH (const struct library_file, file, &context->files)
        VEC_EACH (const struct named_template, definition, &file->tree.definitions)
            if (str_eq(definition->name, name))
                return true;
    return false;
}

static void check_calls(const struct search *search, const struct library_file *file)
{
    const struct chart_context *context = search->context;
    struct location loc = {package_label(search->package, file->path)};
    struct str changing = template_changing_function(&file->tree);
    const struct expr *failing = template_find_call(&file->tree, " fail required ");
    if (!file->tree.line_starts.count)
        context_refuse(context, search->diags, loc, "this template does not parse");
    if (changing.len)
        context_refuse(context, search->diags, loc, "'%.*s' may change the values",
                       STR_ARG(changing));
    /* The chart file's own call is refused at its line. */
    if (failing && !context->options.from_plan && file != VEC_LAST(&context->files))
        context_refuse(context, search->diags, loc, "'%.*s' may fail the whole chart",
                       STR_ARG(failing->parts.items[0]->word));
    VEC_EACH (const struct expr *const, call, &file->tree.calls) {
        struct str name = expr_string((*call)->parts.items[1]);
        if ((expr_calls(*call, "include") || expr_calls(*call, "template")) && name.len &&
            !is_defined(context, name))
            context_refuse(context, search->diags, loc, "no file defines '%.*s'", STR_ARG(name));
    }
}

static void check_parents(const struct search *search)
{
    const struct packed_chart *chart = search->context->chart;
    for (; chart->parent && uses_values_under(search, STR("")); chart = chart->parent) {
        struct str values = package_bytes(search->package, chart->parent, "values.yaml");
        if (str_contains(values, value_path_last(chart->sections.items[0])) ||
            (str_contains(values, STR("global")) && uses_values_under(search, STR("global"))))
            context_refuse(search->context, search->diags,
                           in_chart(search, chart->parent, "values.yaml"),
                           "this umbrella has values for the chart");
    }
}

static void check_dependencies(const struct search *search)
{
    const struct packed_chart *own = search->context->chart;
    VEC_EACH (const struct packed_chart *const, chart, &search->package->charts) {
        bool is_used = uses_values_under(search, value_path_last((*chart)->sections.items[0]));
        if ((*chart)->parent == own && is_used)
            context_refuse(search->context, search->diags, in_chart(search, *chart, "values.yaml"),
                           "the chart uses the values of this dependency");
    }
    for (const struct packed_chart *chart = own; chart; chart = chart->parent)
        VEC_EACH (const struct dependency, dependency, &chart->metadata.dependencies)
            if ((dependency->imports_values && uses_values_under(search, STR(""))) ||
                (chart == own && dependency->alias.len &&
                 uses_values_under(search, dependency->alias)))
                context_refuse(search->context, search->diags,
                               in_chart(search, chart, "Chart.yaml"),
                               "values come from the dependency %s", dependency->name.ptr);
}

/* Errs on the side of yes: it tries the pattern on each folder and name on the way. */
static bool may_hide(struct arena *arena, struct str pattern, struct str path)
{
    pattern = str_from(pattern, str_starts(pattern, STR("/")));
    pattern = str_copy(arena, str_slice(pattern, 0, pattern.len - str_ends(pattern, STR("/"))));
    for (struct str rest = path, name; str_next(&name, &rest, '/');) {
        struct str way = {path.ptr, (size_t)(name.ptr - path.ptr) + name.len};
        if (fnmatch(pattern.ptr, str_copy(arena, name).ptr, 0) == 0 ||
            fnmatch(pattern.ptr, str_copy(arena, way).ptr, 0) == 0)
            return true;
    }
    return str_starts(pattern, STR("!"));
}

static struct str name_in_chart(const struct search *search, struct str path)
{
    return str_from(path, package_chart_of(search->package, path)->folder.len);
}

static bool may_shape_baseline(const struct search *search, struct str path)
{
    struct str name = name_in_chart(search, path);
    return str_eq(path, search->context->source.inside) ||
           word_is_among(name, " values.yaml Chart.yaml ") ||
           (str_starts(name, STR("templates/")) && str_ends(name, STR(".tpl")));
}

static void check_ignored_files(const struct search *search)
{
    const struct packed_chart *top = search->package->charts.items[0];
    struct str rest = package_bytes(search->package, top, ".helmignore"), pattern;
    struct location loc = in_chart(search, top, ".helmignore");
    text_take_bom(&rest);
    for (loc.line = 1; str_next(&pattern, &rest, '\n'); loc.line++) {
        bool hides = false;
        if (!rule_line_trim(&pattern))
            continue;
        VEC_EACH (const struct set_file, file, &search->package->files)
            hides |= may_shape_baseline(search, file->path) &&
                     may_hide(search->arena, pattern, file->path);
        if (hides)
            context_refuse(search->context, search->diags, loc,
                           "'%.*s' may hide the template or its values", STR_ARG(pattern));
    }
}

/* Helm renders all the templates, or none. */
static void check_other_files(const struct search *search)
{
    const struct chart_context *context = search->context;
    VEC_EACH (const struct library_file, file, &context->files)
        check_calls(search, file);
    VEC_EACH (const struct set_file, file, &search->package->files)
        if (str_is(name_in_chart(search, file->path), "values.schema.json") &&
            !context->options.from_plan)
            context_refuse(context, search->diags,
                           (struct location){package_label(search->package, file->path)},
                           "this schema may refuse the values");
}

/* What "helm template" takes the cluster to be depends on its build, but is 1.20 at least. */
static bool suits_every_helm(struct str versions)
{
    enum { OLDEST_MINOR = 20 };
    struct str rest = versions;
    int64_t minor;
    if (!str_starts(rest, STR(">=")))
        return !rest.len;
    rest = str_trim(str_from(rest, strlen(">=")));
    rest = str_from(rest, str_starts(rest, STR("v")));
    if (!str_starts(rest, STR("1.")))
        return false;
    rest = str_from(rest, strlen("1."));
    size_t len = template_name_len(rest);
    return str_to_int64(&minor, str_slice(rest, 0, len)) && minor <= OLDEST_MINOR &&
           (len == rest.len || word_is_among(str_from(rest, len), " -0 .0 .0-0 "));
}

static void check_installed(const struct search *search)
{
    const struct chart_context *context = search->context;
    const struct packed_chart *chart = context->chart, *top = search->package->charts.items[0];
    const char *name = path_name(context->source.inside.ptr);
    if (chart->metadata.is_library || top->metadata.is_library || *name == '_') {
        diag_error(search->diags, (struct location){context->source.file}, "baseline-not-shipped",
                   "Helm does not render this file");
        diag_set_fix(search->diags,
                     "give it a name without a leading '_', in a chart that is no library");
    }
    if (!suits_every_helm(top->metadata.kube_version))
        context_refuse(context, search->diags, in_chart(search, top, "Chart.yaml"),
                       "'kubeVersion: %s' may refuse the chart", top->metadata.kube_version.ptr);
    if (chart->conditions.count || chart->sections.count > 1)
        context_refuse(search->context, search->diags,
                       in_chart(search, chart->parent, "Chart.yaml"),
                       "a condition, a tag or an alias decides whether %s is installed",
                       chart->metadata.name.ptr);
}

static struct search start_search(const struct chart_context *context, struct str text,
                                  struct diags *diags)
{
    return (struct search){.context = context,
                           .package = &context->source.package,
                           .arena = context->arena,
                           .text = text,
                           .diags = diags};
}

int obstacles_in_values(const struct chart_context *context, struct str text, struct diags *diags)
{
    struct search search = start_search(context, text, diags);
    size_t count = diags->list.count;
    if (!context->chart)
        return 0;
    check_parents(&search);
    check_dependencies(&search);
    return diags->list.count > count ? -1 : 0;
}

int obstacles_in_package(const struct chart_context *context, struct diags *diags)
{

    size_t count = diags->list.count;
    if (!context->chart)
        return 0;

    struct search search = start_search(context, context->source.bytes, diags);
    check_installed(&search);
    obstacles_in_values(context, context->source.bytes, diags);
    check_ignored_files(&search);
    check_other_files(&search);
    return diags->list.count > count ? -1 : 0;
}

/* Labels decide nothing about a baseline, nor does any annotation but the weight. */
static bool is_harmless(const struct outline *outline, const struct outline_line *line)
{
    const struct outline_line *parent = line;
    bool has_key =
        line->head_len && str_contains(str_slice(line->text, 0, line->head_len), STR(":"));
    if (has_key && str_starts(line->text, STR("labels:")))
        return true;
    while (parent > outline->lines.items &&
           (parent->indent >= line->indent || !parent->text.len || parent->text.ptr[0] == '#'))
        parent--;
    if (str_starts(parent->text, STR("labels:")))
        return parent->indent < line->indent &&
               (has_key || expr_final_number(line->action->expr, "nindent") > 0 ||
                expr_final_number(line->action->expr, "indent") > 0);
    return str_starts(parent->text, STR("annotations:")) && has_key &&
           !str_contains(line->text, STR(ANNOTATION_WEIGHT));
}

static bool prints_harmlessly(const struct chart_context *context, const struct outline *outline,
                              const struct piece *piece)
{

    struct str path;
    bool is_found = false;

    VEC_EACH (const struct outline_line, line, &outline->lines) {
        if (line->traits & NOT_KNOWN && line->action->line == piece->line) {
            if (!is_harmless(outline, line))
                return false;
            is_found = true;
        }
    }
    /* A plain value that we could not work out is one that Helm may fail on. */
    return is_found && !expr_is_value(&path, context->arena, piece->expr);
}

int obstacles_in_outline(const struct chart_context *context, const struct outline *outline,
                         bool only_reached, struct diags *diags)
{
    struct intern named = {diags->arena};
    VEC_EACH (const struct unanswered_piece, question, &outline->open_questions) {
        const struct piece *piece = question->piece;
        struct str rest = piece->source, first_line = {0};
        bool is_new;
        if (question->is_missing_value || (only_reached && !question->is_reached) ||
            (piece->type == PIECE_PRINT && prints_harmlessly(context, outline, piece)))
            continue;
        intern_add(&named, INTERN_KEY(&piece->source.ptr, 1), &is_new);
        text_next_line(&first_line, &rest);
        if (is_new)
            context_refuse(context, diags, (struct location){context->source.file, piece->line},
                           "only Helm can tell what '%.*s' gives", STR_ARG(first_line));
    }
    return named.keys.count ? -1 : 0;
}
