#include "chart/chart.h"

#include "render/defaults.h"
#include "render/rendering.h"

#include <assert.h>
#include <inttypes.h>

const char *pin_name(enum entry_pin pin)
{
    static const char *const names[] = {"none",   "condition", "disabled",
                                        "values", "rendered",  "uncuttable"};
    return names[pin];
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

proof_line_vec chart_proof_lines(struct arena *arena, const struct chart *chart)
{
    proof_line_vec lines = {0};
    size_t count = chart->as_rendered ? 0 : chart->generated.count, next = 0;
    for (size_t i = 0; i <= chart->entries.count; i++) {
        for (; next < count && chart->generated.items[next].entries_before <= i; next++)
            VEC_PUSH(arena, &lines,
                     (struct proof_line){&chart->generated.items[next].line, SIZE_MAX});
        if (i < chart->entries.count && !(count && entry_is_generated(&chart->entries.items[i])))
            VEC_PUSH(arena, &lines, (struct proof_line){&chart->entries.items[i], i});
    }
    assert(next == count);
    return lines;
}

bool generated_may_print(const generated_vec *generated, const struct rule *rule)
{
    VEC_EACH (const struct generated_text, each, generated)
        if (each->line.rule.kind == rule->kind && str_starts(rule->text, each->line.rule.key))
            return true;
    return false;
}

int chart_require_no_doubt(const struct chart *chart, struct diags *diags)
{
    const struct diag *doubt = chart->doubt;
    if (!doubt || chart->as_rendered)
        return 0;
    diag_error(diags, doubt->loc, doubt->code,
               "%s, so no proof covers all that the chart may print", doubt->message.ptr);
    return diag_fix(
        diags,
        "%s; or take the chart as Helm renders it for the values given, with --accept as-rendered",
        doubt->fix.ptr);
}

/* Is each item of a setting's value, such as "{a,b}", a truth or a part of what the plan shows? */
static bool is_shown(struct arena *arena, const struct chart *chart, struct str setting)
{
    struct str items = str_from(setting, str_find_byte(setting, '=') + 1);
    items = str_replace(arena, str_replace(arena, items, STR("{"), STR("")), STR("}"), STR(""));
    for (struct str item; str_next(&item, &items, ',');) {
        bool is = word_is_among(item, " true false null ") || str_eq(item, chart->ns) ||
                  str_eq(item, chart->name) ||
                  str_eq(item, str_printf(arena, "%" PRId64, chart->weight));
        VEC_EACH (const struct chart_entry, entry, &chart->entries)
            is |= entry_is_generated(entry) && str_contains(entry->rule.text, item);
        if (!is)
            return false;
    }
    return true;
}

static str_vec shown_settings(struct arena *arena, const struct chart *chart,
                              const str_vec *arguments)
{
    str_vec kept = {0};
    VEC_EACH (const struct str, argument, arguments)
        for (struct str rest = *argument, setting; setting_next(&setting, &rest);)
            if (is_shown(arena, chart, setting))
                VEC_PUSH(arena, &kept, str_copy(arena, setting));
    return kept;
}

struct chart_options chart_kept_options(struct arena *arena, const struct chart *chart)
{
    const struct chart_context *context = chart->context;
    struct chart_options kept = context->options;
    kept.sets = shown_settings(arena, chart, &kept.sets);
    kept.set_strings = shown_settings(arena, chart, &kept.set_strings);
    VEC_EACH (const struct set_file, file, &kept.files_read)
        VEC_PUSH(arena, &kept.value_files, file->path);
    kept.files_read = (file_set){0};
    if (context->chart && context->chart->parent)
        kept.umbrella = str_of(context->source.package.top);
    return kept;
}

int chart_print(struct str *out, const struct chart *chart, struct str template_text,
                struct str defaults, struct diags *diags)
{
    return context_print(out, chart->context, template_text, defaults, diags);
}

int chart_changed_default(struct str *path, struct arena *arena, const struct chart *chart,
                          struct str template_text, const struct set_file *values_file,
                          struct diags *diags)
{
    struct buf still_used = {arena};
    json_t *old;
    VEC_EACH (const struct chart_entry, entry, &chart->entries) {
        buf_add(&still_used, entry->source);
        VEC_EACH (const struct switch_test, test, &entry->tests) {
            struct str words = chart->switches.items[test->switch_index].test;
            if (words.len)
                buf_printf(&still_used, "{{ %.*s }}", STR_ARG(words));
        }
    }
    if (values_parse(&old, arena, values_file->bytes, values_file->path.ptr, diags) < 0)
        return -1;
    return defaults_find_change(path, chart->context, template_text, old, buf_str(&still_used),
                                diags);
}

int chart_values_used(struct str *out, struct arena *arena, const struct chart *chart,
                      struct str template_text, bool given, struct diags *diags)
{
    return values_needed(out, arena, chart->context, template_text, given, diags);
}
