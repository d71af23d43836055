/* Reading a chart from start to end. What we make of a template is held to Helm's rendering, and
 * where the two differ the rendering wins. */
#include "base/file.h"
#include "chart/read/agreement.h"
#include "chart/read/assumption.h"
#include "chart/read/entries.h"
#include "chart/read/generated.h"
#include "chart/read/rendered.h"
#include "chart/read/structure.h"
#include "input/caps.h"
#include "input/thin_dump.h"
#include "render/given.h"
#include "render/loading.h"
#include "render/obstacles.h"
#include "render/other_sources.h"
#include "render/rendering.h"
#include "render/unfilled.h"
#include "rules/source.h"

struct job {
    struct reader reader;
    struct chart chart;
    struct configmap baseline; /* for the values given, at the file's lines */
    configmap_vec others;      /* that the chart ships beside it */
    bool wants_entries;
};

static int parse(struct reader *reader, bool values_may_change)
{
    reader->is_template = str_contains(reader->text.utf8, STR("{{"));
    return template_parse(&reader->tree, reader->arena, &reader->text, values_may_change,
                          reader->diags);
}

static int parse_rendering(struct configmap *out, const struct job *job, struct str text,
                           const char *file, struct diags *diags)
{
    struct reader output;
    if (reader_start(&output, job->reader.arena, job->reader.context, text, file, diags) < 0)
        return -1;
    return reader_find_baseline(out, &output);
}

static int read_from_rendering(struct job *job, bool must_belong)
{
    struct diags *diags = job->reader.diags, aside = {job->reader.arena};
    job->reader.diags = &aside;
    job->reader.freeing = 0;
    job->reader.fixed_lines = (struct intern){aside.arena};
    int status = rendered_read(&job->chart, &job->reader, &job->baseline, must_belong);
    job->reader.diags = diags;
    rendering_relocate(&job->baseline, job->reader.arena, &job->chart);
    if (status == CHART_REJECTED && !job->wants_entries)
        return 0; /* the caller judges it */
    diags_append(diags, &aside);
    return status;
}

/* For a template whose branches cannot be laid side by side. */
static int fall_back_on_rendering(struct job *job, struct chart blank)
{
    struct reader *reader = &job->reader;
    diag_note(reader->diags, (struct location){reader->text.file, reader->irregular.line},
              "rendered-by-helm", "%s; only plain lines outside every block can move",
              reader->irregular.what.len ? reader->irregular.what.ptr
                                         : "Helm's output cannot be tied to this template's lines");
    job->chart = blank;
    return read_from_rendering(job, false);
}

static int expand(struct reader *reader)
{
    int status = reader_expand(reader);
    return status > 0 ? reader_irregular(reader, 1, "this template has too many branches") : status;
}

/* Our own reading. It gives job->baseline our text, which differs from Helm's in blank lines. */
static int read_structure(struct job *job)
{
    struct reader *reader = &job->reader;
    int status = structure_read(job->wants_entries ? &job->chart : NULL, &job->baseline, reader);
    if (status != -1)
        job->baseline = reader_locate_configmap(reader, &job->baseline);
    return status;
}

static int read_with_helm(struct job *job)
{
    struct reader *reader = &job->reader;
    struct diags *diags = reader->diags, ours = {reader->arena}, theirs = {reader->arena};
    struct configmap rendering;
    struct chart blank = job->chart;
    reader->diags = &ours;
    int status = -1;
    if (reader->context->answers && expand(reader) == 0)
        status = read_structure(job);
    reader->diags = diags;
    bool is_switched_off = false;
    VEC_EACH (const struct diag, diag, &ours.list)
        is_switched_off |= strcmp(diag->code, "baseline-not-shipped") == 0;
    if (is_switched_off || parse_rendering(&rendering, job, context_rendering(reader->context),
                                           "<helm template>", &theirs) < 0) {
        diags_append(diags, status == -1 && ours.list.count ? &ours : &theirs);
        return -1;
    }
    bool agrees = status != -1 && rendering_agrees(&rendering, reader->arena, &job->baseline);
    job->baseline = rendering;
    if (agrees) {
        diags_append(diags, &ours);
        return status;
    }
    return fall_back_on_rendering(job, blank);
}

static int find_obstacles(struct job *job)
{
    struct reader *reader = &job->reader;
    if (expand(reader) < 0 && !reader->irregular.what.len)
        return -1;
    return obstacles_in_outline(reader->context, &reader->outline, !job->wants_entries,
                                reader->diags);
}

static int read_without_helm(struct job *job)
{
    struct reader *reader = &job->reader;
    struct chart blank = job->chart;
    if (find_obstacles(job) < 0)
        return -1;
    int status = reader->irregular.what.len ? -1 : read_structure(job);
    bool is_irregular = reader->irregular.what.len > 0;
    struct str text = reader->outline.rendering;
    bool may_differ = str_contains(text, STR("\xE2\x80")) || str_contains(text, STR("\xC2\x85")) ||
                      str_contains(reader->text.utf8, STR("<no value>"));
    if (!is_irregular && (status < 0 || (job->wants_entries && !may_differ)))
        return status;

    while (text.len && strchr(" \t\r\n", text.ptr[text.len - 1])) /* as Helm prints a document */
        text.len--;
    text = str_replace(reader->arena, text, STR("---apiVersion:"), STR("---\napiVersion:"));
    text = str_printf(reader->arena, "%.*s\n", STR_ARG(text));
    if (is_irregular)
        return parse_rendering(&job->baseline, job, text, reader->text.file, reader->diags) < 0
                   ? -1
                   : fall_back_on_rendering(job, blank);
    struct configmap rendering;
    if (parse_rendering(&rendering, job, text, "", &(struct diags){reader->arena}) < 0 ||
        !rendering_agrees(&rendering, reader->arena, &job->baseline))
        return context_refuse(reader->context, reader->diags, (struct location){reader->text.file},
                              "this file holds '<no value>', or a line break of an unusual kind");
    job->baseline = rendering;
    return 0;
}

static int read_manifest(struct job *job)
{
    return job->wants_entries ? entries_collect(&job->chart, &job->reader, &job->baseline) : 0;
}

static int read_given_rendering(struct job *job)
{
    struct reader *reader = &job->reader;
    const char *file = reader->context->options.rendering_file;
    struct str bytes;
    if (file_read(&bytes, reader->arena, file, LIMIT_FILE_LEN, reader->diags) < 0 ||
        parse_rendering(&job->baseline, job, bytes, file, reader->diags) < 0)
        return -1;
    VEC_PUSH(reader->arena, &reader->context->documents,
             (struct rendered_document){str_of(file), bytes});
    return read_from_rendering(job, true);
}

/* The context has rendered this version of the file. */
static int read_rendered(struct job *job)
{
    struct reader *reader = &job->reader;
    if (reader->is_template)
        return reader->context->uses_helm ? read_with_helm(job) : read_without_helm(job);
    return reader_find_baseline(&job->baseline, reader) < 0 ? -1 : read_manifest(job);
}

static int read_template(struct job *job)
{
    struct reader *reader = &job->reader;
    struct chart_context *context = reader->context;
    if (context->options.rendering_file)
        return read_given_rendering(job);
    if ((context->values_may_change && context->uses_helm && parse(reader, true) < 0) ||
        context_render(context, reader->text.utf8, &reader->tree, reader->diags) < 0)
        return -1;
    if (context->uses_helm || obstacles_in_package(context, reader->diags) == 0)
        return read_rendered(job);
    if (reader->is_template) /* so that one run names them all */
        find_obstacles(job);
    return -1;
}

static int start(struct job *job, struct arena *arena, struct chart_context *context,
                 struct str bytes, struct diags *diags)
{
    const struct located *source = &context->source;
    job->chart = (struct chart){.file = source->file,
                                .root = source->root,
                                .path = str_of(source->path),
                                .is_packed = source->is_packed,
                                .bytes = bytes,
                                .as_rendered = context->options.as_rendered,
                                .context = context};
    return reader_start(&job->reader, arena, context, bytes, source->file, diags);
}

static void find_generated(struct job *job)
{
    generated_find(&job->chart, &job->reader,
                   job->chart.has_one_rendering ? 0 : job->baseline.loc.line);
}

static int read_other_sources(struct job *job)
{
    struct reader *reader = &job->reader;
    configmap_vec all = {0};
    if (!reader->context->documents.count &&
        reader->context->chart) /* Helm did not render the file */
        VEC_PUSH(reader->arena, &reader->context->documents,
                 (struct rendered_document){str_of(reader->text.file),
                                            reader->is_template ? reader->outline.rendering
                                                                : reader->text.utf8});
    if (other_sources_read(&all, reader->arena, reader->context, reader->diags) < 0)
        return -1;
    VEC_EACH (const struct configmap, configmap, &all)
        if (!str_eq(configmap->ns, job->baseline.ns) ||
            !str_eq(configmap->name, job->baseline.name))
            VEC_PUSH(reader->arena, &job->others, *configmap);

    /* No ConfigMap has this id, so only the label can select one. */
    const struct source_options options = {STR("/"), reader->context->options.kvs_separator};
    for (size_t i = 0; i < job->others.count && job->wants_entries; i++) {
        struct source source;
        source_judge(&source, reader->arena, &job->others.items[i], &options, reader->diags);
        if (!source.layer)
            return CHART_REJECTED;
        ruleset_put(&job->chart.shipped, reader->arena, source.layer);
    }
    return 0;
}

/* A missing value that stands alone in its action has been reported by its line. */
static void warn_of_unfilled(const struct job *job, size_t first_diag)
{
    const struct reader *reader = &job->reader;
    const struct chart_context *context = reader->context;
    struct library_file file = {context->source.inside, reader->text.utf8};
    struct location loc = {reader->text.file};
    struct helm_call call = given_for_top(context);
    if (!job->wants_entries) /* a plan covers both answers, but one rendering has Helm's guess */
        warn_of_cluster_questions(context, &file, loc, reader->diags);
    if (!context->options.from_plan && !diags_have(reader->diags, first_diag, "missing-value"))
        warn_of_missing_values(context, &file, loc, &call, reader->diags);
}

static int read_source(struct job *job, struct arena *arena, const struct located *source,
                       const struct chart_options *options, struct diags *diags)
{
    struct reader *reader = &job->reader;
    struct chart_context *context;
    size_t first_diag = diags->list.count;
    int status = 0;
    if (context_create(&context, arena, source, options, diags) < 0 ||
        start(job, arena, context, source->bytes, diags) < 0)
        return -1;
    bool is_manifest = !source->inside.len && !options->rendering_file &&
                       reader_try_manifest(&status, &job->baseline, reader);
    if ((is_manifest ? status : parse(reader, false)) < 0 ||
        context_load(context, &reader->tree, diags) < 0)
        return -1;
    status = is_manifest ? read_manifest(job) : read_template(job);
    if (status == 0 && job->wants_entries)
        find_generated(job);
    if (status == 0 && !is_manifest && !options->rendering_file)
        warn_of_unfilled(job, first_diag);
    if (status == 0)
        status = read_other_sources(job);
    for (size_t i = 0; i < context->assumptions.count && status == 0; i++)
        status = assumption_check(reader, i, job->wants_entries);
    return status;
}

int chart_read_file(struct chart *out, struct arena *arena, const char *path,
                    const struct chart_options *options, struct diags *diags)
{
    struct located source = {{arena}, .file = path};
    struct job job = {.wants_entries = true};
    int status = 0;
    /* With a plan in hand the caller makes a patch, which needs every byte. */
    if (options->from_plan ||
        !thin_dump_read(&source.bytes, arena, path, &(struct source_options){options->baseline_id}))
        status = locate_on_disk(&source, arena, path, CHART_FILE_NAME, diags);
    status = status < 0 ? status : read_source(&job, arena, &source, options, diags);
    *out = job.chart;
    return status;
}

int chart_read_revision(struct chart *out, struct arena *arena, const struct revision *revision,
                        const char *path, const struct chart_options *options, struct diags *diags)
{
    struct located source;
    struct job job = {.wants_entries = true};
    int status = locate_in_revision(&source, arena, revision, path, CHART_FILE_NAME, diags);
    status = status < 0 ? status : read_source(&job, arena, &source, options, diags);
    *out = job.chart;
    return status;
}

int chart_render(configmap_vec *out, struct arena *arena, const struct revision *revision,
                 const char *path, const struct chart_options *options, struct diags *diags)
{
    struct located source;
    struct job job = {0};
    int status = revision
                     ? locate_in_revision(&source, arena, revision, path, CHART_FILE_NAME, diags)
                     : locate_on_disk(&source, arena, path, CHART_FILE_NAME, diags);
    status = status < 0 ? status : read_source(&job, arena, &source, options, diags);
    if (status == 0)
        VEC_PUSH(arena, out, job.baseline);
    VEC_EACH (const struct configmap, other, &job.others)
        VEC_PUSH(arena, out, *other);
    return status;
}

int chart_read_for_site(struct chart *out, struct arena *arena, const struct chart *chart,
                        const str_vec *value_files, struct diags *diags)
{
    struct chart_options options = chart->context->options;
    struct job job = {.wants_entries = true};
    if (options.rendering_file && value_files->count) {
        diag_error(diags, (struct location){value_files->items[0].ptr}, "usage",
                   "--rendered is one rendering, so these values cannot be applied");
        return diag_fix(diags, "put helm on PATH, and leave --rendered out");
    }
    options.value_files = *value_files;
    options.assumptions = (str_vec){0};
    options.baseline_id = STR("");
    int status = read_source(&job, arena, &chart->context->source, &options, diags);
    *out = job.chart;
    return status;
}

static bool lacks_answers(const struct outline *outline, const struct answers *answers)
{
    VEC_EACH (const struct unanswered_piece, question, &outline->open_questions) {
        struct str key = question->piece->key;
        bool is_new = key.len && intern_find(&answers->keys, key) == INTERN_ABSENT;
        if (!question->is_missing_value && (question->is_reached || is_new))
            return true;
    }
    return false;
}

static int reread(struct job *job, const struct chart *old)
{
    struct reader *reader = &job->reader;
    struct chart_context *context = reader->context;
    int status = 0;
    if (!context->source.inside.len && !context->has_one_rendering &&
        reader_try_manifest(&status, &job->baseline, reader))
        return status < 0 ? -1 : read_manifest(job);
    if (parse(reader, context->values_may_change) < 0)
        return -1;
    if (context->has_one_rendering)
        return rendered_reread(&job->chart, reader, old);
    if (!reader->is_template)
        return read_rendered(job);
    if (context->answers && expand(reader) == 0 &&
        !lacks_answers(&reader->outline, context->answers))
        return read_structure(job);
    if (context->uses_helm || !context->values) {
        job->chart.context = reader->context =
            arena_copy(reader->arena, context, 1, sizeof *context);
        reader->context->arena = reader->context->source.package.place.arena = reader->arena;

        if (context_render(reader->context, reader->text.utf8, &reader->tree, reader->diags) < 0)
            return -1;
    }
    return read_rendered(job);
}

int chart_reread(struct chart *out, struct arena *arena, const struct chart *chart,
                 struct str bytes, struct diags *diags)
{
    struct diags found = diags_aside(diags);
    struct job job = {.wants_entries = true};
    int status = start(&job, arena, chart->context, bytes, &found);
    VEC_EACH (const struct chart_switch, known, &chart->switches)
        VEC_PUSH(arena, &job.chart.switches, *known);
    if (status == 0)
        status = reread(&job, chart);
    if (status == 0)
        find_generated(&job);
    else if (job.reader.irregular.what.len)
        context_refuse(chart->context, &found,
                       (struct location){chart->file, job.reader.irregular.line}, "%s",
                       job.reader.irregular.what.ptr);
    job.chart.shipped = chart->shipped;
    if (status < 0) /* the first reading gave the warnings */
        diags_append(diags, &found);
    *out = job.chart;
    return status;
}
