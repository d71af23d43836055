/* Reading a chart from start to end. What we make of a template is held to Helm's rendering, and
 * where the two differ the rendering wins. */
#include "base/file.h"
#include "base/suggest.h"
#include "chart/read/entries.h"
#include "chart/read/rendered.h"
#include "chart/read/structure.h"
#include "helm/values.h"
#include "input/caps.h"
#include "input/thin_dump.h"
#include "render/loading.h"
#include "render/obstacles.h"
#include "render/rendering.h"

struct job {
    struct reader reader;
    struct chart_context *context;
    struct chart chart;
    struct configmap baseline; /* for the values given, at the file's lines */
    bool wants_entries;
    uint64_t freeing;
};

static int parse(struct reader *reader, bool values_may_change)
{
    reader->is_template = str_contains(reader->text.utf8, STR("{{"));
    return template_parse(&reader->tree, reader->arena, &reader->text, values_may_change,
                          reader->diags);
}

static bool is_mentioned(struct suggestion *suggestion, const struct job *job, struct str name)
{
    struct usage usage = context_usage(job->context, job->reader.arena, &job->reader.tree);
    const str_vec *lists[] = {&usage.values.keys, &job->reader.outline.switches.names.keys};
    bool is_found = false;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VEC_EACH (const struct str, path, lists[i]) {
            is_found |= value_path_may_hold(*path, name) || value_path_may_hold(name, *path);
            suggestion_offer(suggestion, *path);
        }
    return is_found;
}

/* A misspelt switch would leave the real one free without a word. */
static int check_assumption(const struct job *job, size_t index)
{
    const struct assumption *assumption = &job->context->assumptions.items[index];
    const struct switch_table *table = &job->reader.outline.switches;
    struct diags *diags = job->reader.diags;
    struct location loc = {job->reader.text.file};
    struct suggestion suggestion = {assumption->name};
    size_t named = intern_find(&table->names, assumption->name);
    if (named != INTERN_ABSENT && assumption->is_truth && !job->reader.is_blind &&
        table->list.items[named].of_chart.value != str_is(assumption->value, "true")) {
        diag_error(diags, loc, "usage", "--assume says that %.*s is %.*s, but the values do not",
                   STR_ARG(assumption->name), STR_ARG(assumption->value));
        return diag_fix(diags, "give values under which it is, with --values or --set");
    }
    if (job->context->options.from_plan || job->freeing & assumption_bit(index))
        return 0;
    if (job->reader.is_template && !assumption->was_given &&
        !is_mentioned(&suggestion, job, assumption->name)) {
        diag_error(diags, loc, "unknown-switch",
                   "--assume names %.*s, which this chart does not use", STR_ARG(assumption->name));
        if (suggestion.best.len)
            return diag_fix(diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
        return diag_fix(diags, "'syncrules inventory' lists the switches");
    }
    if (!job->wants_entries)
        return 0;
    diag_warning(diags, loc, "assume-frees-nothing", "--assume %.*s=%.*s frees no line",
                 STR_ARG(assumption->name), STR_ARG(assumption->value));
    diag_set_fix(diags, "leave it out, or assume the rest of what 'syncrules inventory' shows "
                        "beside the lines");
    return 0;
}

static int parse_rendering(struct configmap *out, const struct job *job, struct str text,
                           const char *file, struct diags *diags)
{
    struct reader output;
    if (reader_start(&output, job->reader.arena, job->reader.options, text, file, diags) < 0)
        return -1;
    return reader_find_baseline(out, &output);
}

static bool next_rule(struct str *rule, struct str *rest, size_t *index)
{
    for (; str_next(rule, rest, '\n'); ++*index)
        if (rule_line_trim(rule))
            return true;
    return false;
}

/* If both have the same name, weight and rules, gives the rendering our locations. */
static bool agree(struct configmap *rendering, struct arena *arena, const struct configmap *ours)
{
    member_vec data = {0};
    if (!str_eq(rendering->ns, ours->ns) || !str_eq(rendering->name, ours->name) ||
        !str_eq(member_value(&rendering->annotations, ANNOTATION_WEIGHT),
                member_value(&ours->annotations, ANNOTATION_WEIGHT)) ||
        rendering->data.count != ours->data.count ||
        rendering->binary_data.count != ours->binary_data.count)
        return false;
    for (size_t i = 0; i < ours->data.count; i++) {
        struct member theirs = rendering->data.items[i], own = ours->data.items[i];
        struct str their_rest = theirs.value, own_rest = own.value, their_rule, own_rule;
        VEC(struct location) locs = {0};
        for (size_t their_index = 0, own_index = 0;; their_index++, own_index++) {
            bool has_theirs = next_rule(&their_rule, &their_rest, &their_index);
            if (has_theirs != next_rule(&own_rule, &own_rest, &own_index) ||
                !str_eq(theirs.key, own.key) || (has_theirs && !str_eq(their_rule, own_rule)))
                return false;
            while (locs.count <= their_index)
                VEC_PUSH(arena, &locs, has_theirs ? own.line_locs[own_index] : own.loc);
            if (!has_theirs)
                break;
        }
        theirs.loc = own.loc;
        theirs.line_locs = locs.items;
        VEC_PUSH(arena, &data, theirs);
    }
    rendering->loc = ours->loc;
    rendering->data = data;
    rendering->labels =
        ours->labels.count == rendering->labels.count ? ours->labels : rendering->labels;
    if (ours->annotations.count == rendering->annotations.count)
        rendering->annotations = ours->annotations;
    return true;
}

/* Points a rendering at the template: at the entries' lines, or else at the file. */
static void relocate(struct configmap *rendering, struct arena *arena, const struct chart *chart)
{
    struct location loc = {chart->file};
    rendering->loc = loc;
    VEC_EACH (struct member, member, &rendering->data) {
        enum rule_kind kind = kind_of_data_key(member->key);
        VEC(struct location) locs = {0};
        size_t next = 0;
        for (struct str rest = member->value, line; str_next(&line, &rest, '\n');) {
            while (next < chart->entries.count && chart->entries.items[next].rule.kind != kind)
                next++;
            bool is_entry = rule_line_trim(&line) && next < chart->entries.count;
            VEC_PUSH(arena, &locs, is_entry ? chart->entries.items[next++].rule.loc : loc);
        }
        VEC_PUSH(arena, &locs, loc);
        member->loc = loc;
        member->line_locs = locs.items;
    }
}

static int read_from_rendering(struct job *job, bool must_belong)
{
    struct diags *diags = job->reader.diags, aside = {job->reader.arena};
    job->reader.diags = &aside;
    int status =
        rendered_read(&job->chart, &job->reader, job->context, &job->baseline, must_belong);
    job->reader.diags = diags;
    relocate(&job->baseline, job->reader.arena, &job->chart);
    if (status == CHART_REJECTED && !job->wants_entries)
        return 0; /* the caller judges it */
    diags_append(diags, &aside);
    return status;
}

/* Our own reading. It gives job->baseline our text, which differs from Helm's in blank lines. */
static int read_structure(struct job *job)
{
    struct reader *reader = &job->reader;
    int status = job->wants_entries ? structure_read(&job->chart, &job->baseline, &job->freeing,
                                                     reader, job->context)
                                    : reader_find_baseline(&job->baseline, reader);
    if (status != -1)
        job->baseline = reader_locate_configmap(reader, &job->baseline);
    return status;
}

static int read_with_helm(struct job *job)
{
    struct reader *reader = &job->reader;
    struct diags *diags = reader->diags, ours = {reader->arena}, theirs = {reader->arena};
    struct configmap rendering;
    struct chart start = job->chart;
    reader->diags = &ours;
    int status = -1;
    if (job->context->answers &&
        structure_expand(reader, job->context, &(struct outline_input){0}) == 0)
        status = read_structure(job);
    reader->diags = diags;
    bool is_switched_off = false;
    VEC_EACH (const struct diag, diag, &ours.list)
        is_switched_off |= strcmp(diag->code, "baseline-not-shipped") == 0;
    if (is_switched_off ||
        parse_rendering(&rendering, job, job->context->rendering, "<helm template>", &theirs) < 0) {
        diags_append(diags, status == -1 && ours.list.count ? &ours : &theirs);
        return -1;
    }
    bool agrees = status != -1 && agree(&rendering, reader->arena, &job->baseline);
    job->baseline = rendering;
    if (agrees) {
        diags_append(diags, &ours);
        return status;
    }
    diag_note(diags, (struct location){reader->text.file}, "rendered-by-helm",
              "Helm's output cannot be tied to this template's lines; only plain lines outside "
              "every block can move");
    job->chart = start;
    job->freeing = 0;
    return read_from_rendering(job, false);
}

static int read_without_helm(struct job *job, bool is_first_version)
{
    struct reader *reader = &job->reader;
    if (structure_expand(reader, job->context, &(struct outline_input){0}) < 0)
        return -1;
    int in_package =
        is_first_version ? obstacles_in_package(job->context, &reader->tree, reader->diags) : 0;
    if (obstacles_in_outline(job->context, &reader->outline, !job->wants_entries, reader->diags) <
            0 ||
        in_package < 0)
        return -1;
    int status = read_structure(job);
    struct str text = reader->outline.rendering;
    bool may_differ = str_contains(text, STR("\xE2\x80")) || str_contains(text, STR("\xC2\x85")) ||
                      str_contains(reader->text.utf8, STR("<no value>"));
    if (status < 0 || (job->wants_entries && !may_differ))
        return status;
    while (text.len && strchr(" \t\r\n", text.ptr[text.len - 1])) /* as Helm prints a document */
        text.len--;
    text = str_replace(reader->arena, text, STR("---apiVersion:"), STR("---\napiVersion:"));
    struct configmap rendering;
    if (parse_rendering(&rendering, job, str_printf(reader->arena, "%.*s\n", STR_ARG(text)), "",
                        &(struct diags){reader->arena}) < 0 ||
        !agree(&rendering, reader->arena, &job->baseline))
        return context_refuse(job->context, reader->diags, (struct location){reader->text.file},
                              "this file holds '<no value>', or a line break of an unusual kind");
    job->baseline = rendering;
    return 0;
}

static int read_manifest(struct job *job)
{
    return job->wants_entries ? entries_collect(&job->chart, NULL, &job->reader, &job->baseline)
                              : 0;
}

static int read_given_rendering(struct job *job)
{
    const char *file = job->context->options.rendered;
    struct reader *reader = &job->reader;
    struct str bytes;
    if (file_read(&bytes, reader->arena, file, LIMIT_FILE_LEN, reader->diags) < 0 ||
        parse_rendering(&job->baseline, job, bytes, file, reader->diags) < 0)
        return -1;
    return read_from_rendering(job, true);
}

static int read_template(struct job *job)
{
    struct reader *reader = &job->reader;
    struct chart_context *context = job->context;
    if (context->options.rendered)
        return read_given_rendering(job);
    if ((context->values_may_change && context->uses_helm && parse(reader, true) < 0) ||
        context_render(context, reader->text.utf8, &reader->tree, reader->diags) < 0)
        return -1;
    if (reader->is_template)
        return context->uses_helm ? read_with_helm(job) : read_without_helm(job, true);
    if ((!context->uses_helm && obstacles_in_package(context, &reader->tree, reader->diags) < 0) ||
        reader_find_baseline(&job->baseline, reader) < 0)
        return -1;
    return read_manifest(job);
}

static int read_source(struct job *job, struct arena *arena, const struct located *source,
                       const struct chart_options *options, struct diags *diags)
{
    struct reader *reader = &job->reader;
    int status = 0;
    if (context_create(&job->context, arena, source, options, diags) < 0 ||
        reader_start(reader, arena, &job->context->options, source->bytes, source->file, diags) < 0)
        return -1;
    job->chart = (struct chart){.file = source->file,
                                .root = source->root,
                                .path = str_of(source->path),
                                .is_packed = source->is_packed,
                                .bytes = source->bytes,
                                .context = job->context};
    bool is_manifest = !source->inside.len && !options->rendered &&
                       reader_try_manifest(&status, &job->baseline, reader);
    if (status < 0 && is_manifest)
        return -1;
    if ((!is_manifest && parse(reader, false) < 0) ||
        context_load(job->context, &reader->tree, diags) < 0)
        return -1;
    status = is_manifest ? read_manifest(job) : read_template(job);
    for (size_t i = 0; i < job->context->assumptions.count && status == 0; i++)
        status = check_assumption(job, i);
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

int chart_render_revision(struct configmap *out, struct arena *arena,
                          const struct revision *revision, const char *path,
                          const struct chart_options *options, struct diags *diags)
{
    struct located source;
    struct job job = {0};
    int status = locate_in_revision(&source, arena, revision, path, CHART_FILE_NAME, diags);
    status = status < 0 ? status : read_source(&job, arena, &source, options, diags);
    *out = job.baseline;
    return status;
}

static bool lacks_answers(const struct outline *outline, const struct answers *answers)
{
    VEC_EACH (const struct open_question, question, &outline->open_questions) {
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
    struct chart_context *context = job->context;
    int status = 0;
    if (!context->source.inside.len && !context->has_one_rendering &&
        reader_try_manifest(&status, &job->baseline, reader))
        return status < 0 ? -1 : read_manifest(job);
    if (parse(reader, context->values_may_change) < 0)
        return -1;
    if (context->has_one_rendering)
        return rendered_reread(&job->chart, reader, old);
    if (!reader->is_template)
        return reader_find_baseline(&job->baseline, reader) < 0 ? -1 : read_manifest(job);
    if (context->answers && structure_expand(reader, context, &(struct outline_input){0}) < 0)
        return -1;
    if (context->answers && !lacks_answers(&reader->outline, context->answers))
        return read_structure(job);
    if (context->uses_helm || !context->values) {
        job->chart.context = job->context = arena_copy(reader->arena, context, 1, sizeof *context);
        job->context->arena = job->context->source.package.place.arena = reader->arena;
        if (context_render(job->context, reader->text.utf8, &reader->tree, reader->diags) < 0)
            return -1;
    }
    return context->uses_helm ? read_with_helm(job) : read_without_helm(job, false);
}

int chart_reread(struct chart *out, struct arena *arena, const struct chart *chart,
                 struct str bytes, struct diags *diags)
{
    struct diags found = {arena};
    struct job job = {.context = chart->context,
                      .chart = {.file = chart->file,
                                .root = chart->root,
                                .path = chart->path,
                                .is_packed = chart->is_packed,
                                .bytes = bytes,
                                .context = chart->context},
                      .wants_entries = true};
    VEC_EACH (const struct chart_switch, known, &chart->switches)
        VEC_PUSH(arena, &job.chart.switches, *known);
    int status =
        reader_start(&job.reader, arena, &chart->context->options, bytes, chart->file, &found);
    if (status == 0)
        status = reread(&job, chart);
    if (status < 0) /* the first reading gave the warnings */
        diags_append(diags, &found);
    *out = job.chart;
    return status;
}
