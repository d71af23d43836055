#include "chart/read/assumption.h"

#include "base/suggest.h"
#include "helm/values.h"
#include "render/given.h"
#include "render/rendering.h"

static bool is_mentioned(struct suggestion *suggestion, const struct reader *reader,
                         struct str name)
{
    bool is_found = false;
    VEC_EACH (const struct library_file, file, &reader->context->files) {
        named_value_vec named = values_named_in(reader->arena, file->bytes);
        VEC_EACH (const struct named_value, value, &named) {
            is_found |= value_paths_overlap(value->path, name);
            suggestion_offer(suggestion, value->path);
        }
    }
    VEC_EACH (const struct str, path, &reader->outline.switches.names.keys) {
        is_found |= value_paths_overlap(*path, name);
        suggestion_offer(suggestion, *path);
    }
    return is_found;
}

static bool is_mistyped_truth(const struct assumption *assumption)
{
    static const char *const negations[] = {"off", "no", "n", "none", "nil", "disabled"};
    struct str value = assumption->value;
    bool is_text = !assumption->is_truth && value.len && !word_is_among(value, " 0 1 null ");
    bool is_negation = str_contains(value, STR("false"));
    for (size_t i = 0; i < COUNT_OF(negations); i++)
        is_negation |= str_is_any_case(value, negations[i]);
    return is_text && (is_negation || assumption->is_boolean);
}

int assumption_check(const struct reader *reader, size_t index, bool has_entries)
{
    const struct assumption *assumption = &reader->context->assumptions.items[index];
    const struct switch_table *table = &reader->outline.switches;
    struct diags *diags = reader->diags;
    struct location loc = {reader->text.file};
    struct suggestion suggestion = {assumption->name};
    size_t named = intern_find(&table->names, assumption->name);
    if (named != INTERN_ABSENT && assumption->is_truth && !reader->is_blind &&
        table->list.items[named].of_chart.value != str_is(assumption->value, "true")) {
        diag_error(diags, loc, "usage", "--assume says that %.*s is %.*s, but the values do not",
                   STR_ARG(assumption->name), STR_ARG(assumption->value));
        return diag_fix(diags, "give values under which it is, with --values or --set");
    }
    if (named != INTERN_ABSENT && !reader->context->options.from_plan &&
        is_mistyped_truth(assumption)) {
        diag_error(diags, loc, "usage",
                   "--assume %.*s=%.*s gives a text, and any text is true in an 'if'",
                   STR_ARG(assumption->name), STR_ARG(assumption->value));
        return diag_fix(diags, "write true or false");
    }
    if (reader->context->options.from_plan || reader->freeing & assumption_bit(index))
        return 0;
    if (reader->is_template && !assumption->was_given &&
        !is_mentioned(&suggestion, reader, assumption->name)) {
        diag_error(diags, loc, "unknown-switch",
                   "--assume names %.*s, which this chart does not use", STR_ARG(assumption->name));
        if (suggestion.best.len)
            return diag_fix(diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
        return diag_fix(diags, "'syncrules inventory' lists the switches");
    }
    if (!has_entries)
        return 0;
    diag_warning(diags, loc, "assume-frees-nothing", "--assume %.*s=%.*s frees no line",
                 STR_ARG(assumption->name), STR_ARG(assumption->value));
    diag_set_fix(diags, "leave it out, or assume the rest of what 'syncrules inventory' shows "
                        "beside the lines");
    return 0;
}

static bool holds(struct arena *arena, const struct assumption *assumption,
                  const struct chart *plain, const json_t *values)
{
    bool truth = str_is(assumption->value, "true");

    if (str_contains(assumption->name, STR(" ")) || str_starts(assumption->name, STR("."))) {
        VEC_EACH (const struct chart_switch, each, &plain->switches)
            if (str_eq(each->name, assumption->name))
                return each->value == truth;
        return true; /* the chart no longer asks */
    }
    const json_t *value = values_find(values, assumption->name);
    if (assumption->is_truth)
        return value_is_true(value) == truth;
    json_t *assumed = json_kept(arena, json_object());
    struct str printed;
    setting_apply(assumed, arena, str_printf(arena, "value=%.*s", STR_ARG(assumption->value)),
                  false, &(struct diags){arena});
    return value_print(&printed, arena, value)
               ? str_eq(printed, assumption->value)
               : json_equal(value ? value : json_null(), json_object_get(assumed, "value"));
}

int chart_broken_assumption(struct str *out, const struct chart *chart, const struct chart *plain,
                            struct diags *diags)
{
    struct arena *arena = plain->context->arena;
    const json_t *values;
    *out = STR("");
    VEC_EACH (const struct assumption, each, &chart->context->assumptions) {
        if (context_find_values(&values, plain->context, true, diags) < 0)
            return -1;
        if (!out->len && !holds(arena, each, plain, values))
            *out = str_printf(arena, "%.*s=%.*s", STR_ARG(each->name), STR_ARG(each->value));
    }
    return 0;
}

int chart_defaults_keep(bool *out, struct arena *arena, const struct chart *chart,
                        struct str assumption, struct diags *diags)
{
    struct chart_context one = {.arena = arena,
                                .source = chart->context->source,
                                .chart = chart->context->chart,
                                .options = {.assumptions = {&assumption, 1}}};
    struct chart plain;
    struct diags found = diags_aside(diags);
    struct str broken;
    if (given_load(&one, &found) < 0 ||
        chart_read_for_site(&plain, arena, chart, &(str_vec){0}, &found) < 0 ||
        chart_broken_assumption(&broken, &(struct chart){.context = &one}, &plain, &found) < 0)
        return diags_append(diags, &found);
    *out = !broken.len;
    return 0;
}
