#include "chart/read/assumption.h"

#include "base/suggest.h"
#include "helm/values.h"

static bool is_mentioned(struct suggestion *suggestion, const struct reader *reader,
                         struct str name)
{
    struct usage usage = context_usage(reader->context, reader->arena);
    const str_vec *lists[] = {&usage.values.keys, &reader->outline.switches.names.keys};
    bool is_found = false;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VEC_EACH (const struct str, path, lists[i]) {
            is_found |= value_path_may_hold(*path, name) || value_path_may_hold(name, *path);
            suggestion_offer(suggestion, *path);
        }
    return is_found;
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
