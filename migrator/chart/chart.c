/* Reading a chart from start to end: its values, then directly or through a rendering. */
#include "base/suggest.h"
#include "chart/reader.h"

const char *pin_name(enum entry_pin pin)
{
    static const char *const names[] = {"none",   "condition", "disabled",
                                        "values", "rendered",  "uncuttable"};
    return names[pin];
}

static int add_assumption(struct chart_context *context, struct arena *arena, struct str text,
                          struct diags *diags)
{
    struct str name = {0}, value = text;
    str_next(&name, &value, '=');
    if (str_starts(name, STR(".Values.")))
        name = str_from(name, strlen(".Values."));
    if (!name.len || (!str_is(value, "true") && !str_is(value, "false"))) {
        diag_error(diags, NO_LOCATION, "usage", "--assume cannot read '%.*s'", STR_ARG(text));
        return diag_fix(diags, "write a switch and true or false, as in devops.enabled=true");
    }
    VEC_PUSH(arena, &context->assumed, (struct chart_switch){name, str_is(value, "true"), true});
    return 0;
}

static int create_context(struct chart_context **out, struct arena *arena,
                          const struct chart_source *source, const struct chart_options *options,
                          struct diags *diags)
{
    struct chart_context *context = *out = ARENA_NEW(arena, struct chart_context);
    context->options = *options;
    struct str *ns = &context->options.release_ns;
    *ns = ns->len ? str_copy(arena, *ns) : STR(BASELINE_NAMESPACE);
    if (!is_namespace_name(*ns)) {
        diag_error(diags, NO_LOCATION, "usage", "Kubernetes refuses '%s' as a namespace", ns->ptr);
        return diag_fix(diags, "give --namespace lower-case letters, digits and '-'");
    }
    VEC_EACH (const struct str, argument, &options->assumptions)
        for (struct str rest = *argument, text; str_next(&text, &rest, ',');)
            if (add_assumption(context, arena, text, diags) < 0)
                return -1;
    return values_load(&context->values, arena, source->values, source->values_file, options,
                       diags);
}

/* A misspelt switch would leave the real one free without a word. */
static int check_assumptions(const struct reader *reader)
{
    if (!str_contains(reader->text.utf8, STR("{{")))
        return 0;
    VEC_EACH (const struct chart_switch, assumed, &reader->context->assumed) {
        struct suggestion suggestion = {assumed->name};
        bool is_known = values_find(reader->context->values, assumed->name) != NULL;
        str_vec mentions = values_mentioned(reader->arena, reader->text.utf8);
        VEC_EACH (const struct str, name, &mentions) {
            is_known |= str_eq(*name, assumed->name);
            suggestion_offer(&suggestion, *name);
        }
        if (is_known)
            continue;
        diag_error(reader->diags, (struct location){reader->text.file}, "unknown-switch",
                   "--assume names %.*s, which is no value of this chart", STR_ARG(assumed->name));
        if (suggestion.best.len)
            return diag_fix(reader->diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
        return diag_fix(reader->diags, "'syncrules inventory' lists the switches");
    }
    return 0;
}

/* Fills in chart, except under READ_ONE_SETTING, and baseline. */
static int read_source(struct chart *chart, struct configmap *baseline, struct arena *arena,
                       const struct chart_source *source, const struct chart_options *options,
                       enum read_mode mode, struct diags *diags)
{
    struct chart_context *context;
    struct reader reader;
    if (create_context(&context, arena, source, options, diags) < 0 ||
        reader_start(&reader, arena, context, source->bytes, source->file, diags) < 0 ||
        check_assumptions(&reader) < 0)
        return -1;
    *chart = (struct chart){.file = source->file,
                            .root = source->home.root,
                            .path = str_of(source->path),
                            .bytes = source->bytes,
                            .context = context};
    if (options->rendered)
        return rendered_read(chart, baseline, &reader, context, &source->home);

    size_t error_count = diag_count(diags, SEVERITY_ERROR);
    reader.mode = mode;
    int status = reader_find_baseline(baseline, &reader, source->home.root != NULL);
    if (status == 0 && mode == READ_ONE_SETTING)
        *baseline = reader_locate_configmap(&reader, baseline);
    else if (status == 0)
        status = entries_collect(chart, &reader, baseline);
    if (!reader.obstacle.what.len || diag_count(diags, SEVERITY_ERROR) > error_count)
        return status;
    return rendered_read(chart, baseline, &reader, context, &source->home);
}

int chart_read_file(struct chart *out, struct arena *arena, const char *path,
                    const struct chart_options *options, struct diags *diags)
{
    struct chart_source source;
    struct configmap baseline;
    if (chart_open_file(&source, arena, path, diags) < 0)
        return -1;
    return read_source(out, &baseline, arena, &source, options, READ_EVERY_SETTING, diags);
}

int chart_read_revision(struct chart *out, struct arena *arena, const struct revision *revision,
                        const char *path, const struct chart_options *options, struct diags *diags)
{
    struct chart_source source;
    struct configmap baseline;
    if (chart_open_revision(&source, arena, revision, path, diags) < 0)
        return -1;
    return read_source(out, &baseline, arena, &source, options, READ_EVERY_SETTING, diags);
}

int chart_render_revision(struct configmap *out, struct arena *arena,
                          const struct revision *revision, const char *path,
                          const struct chart_options *options, struct diags *diags)
{
    struct chart_source source;
    struct chart chart;
    if (chart_open_revision(&source, arena, revision, path, diags) < 0)
        return -1;
    return read_source(&chart, out, arena, &source, options, READ_ONE_SETTING, diags);
}

static int reread(struct chart *out, struct reader *reader, const struct chart *chart)
{
    struct configmap baseline;
    if (chart->rendered)
        return rendered_reread(out, reader, chart);
    VEC_EACH (const struct chart_switch, known, &chart->switches)
        VEC_PUSH(reader->arena, &out->switches, *known);
    if (reader_find_baseline(&baseline, reader, chart->root != NULL) < 0)
        return -1;
    return entries_collect(out, reader, &baseline);
}

int chart_reread(struct chart *out, struct arena *arena, const struct chart *chart,
                 struct str bytes, struct diags *diags)
{
    struct diags found = {arena};
    struct reader reader;
    *out = (struct chart){.file = chart->file,
                          .root = chart->root,
                          .path = chart->path,
                          .bytes = bytes,
                          .context = chart->context};
    int status = reader_start(&reader, arena, chart->context, bytes, chart->file, &found);
    if (status == 0)
        status = reread(out, &reader, chart);
    if (reader.obstacle.what.len)
        diag_error(&found, (struct location){chart->file, reader.obstacle.line},
                   "unsupported-template", "%s", reader.obstacle.what.ptr);
    if (status < 0) /* the first reading gave the warnings */
        diags_append(diags, &found);
    return status;
}

struct chart_options chart_used_options(struct arena *arena, const struct chart *chart)
{
    struct chart_options options = chart->context->options;
    str_vec paths = values_mentioned(arena, chart->layout->text.utf8);
    VEC_EACH (const struct str, helper, &chart->context->helpers) {
        str_vec more = values_mentioned(arena, *helper);
        VEC_EACH (const struct str, path, &more)
            VEC_PUSH(arena, &paths, *path);
    }
    values_narrow(&options, arena, &paths);
    return options;
}

const struct layer *chart_layer(struct arena *arena, const struct chart *chart)
{
    struct layer *layer = layer_create(arena, chart->ns, chart->name, chart->weight);
    layer->is_baseline = true;
    layer->loc.file = chart->file;
    VEC_EACH (const struct chart_entry, entry, &chart->entries)
        if (entry->active)
            VEC_PUSH(arena, &layer->rules[entry->rule.kind], entry->rule);
    return layer;
}
