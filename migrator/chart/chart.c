#include "chart/chart.h"

#include "template/expression.h"

#include <ctype.h>

const char *pin_name(enum entry_pin pin)
{
    static const char *const names[] = {"none",   "condition", "disabled",
                                        "values", "rendered",  "uncuttable"};
    return names[pin];
}

struct str switch_assumption(struct arena *arena, const struct chart_switch *tested, bool wanted)
{
    static const struct expr top = {EXPR_TOP};
    const struct expr *test =
        expr_parse(arena, tested->test, &(struct binding){.name = STR("."), .value = &top});
    for (size_t i = 1;
         test && expr_calls(test, wanted ? "eq" : "ne") && test->parts.count == 3 && i < 3; i++) {
        struct str path, value = expr_string(test->parts.items[3 - i]);
        /* --assume would read some texts as a number, a Boolean or a list. */
        if (expr_is_value(&path, arena, test->parts.items[i]) && value.len &&
            isalpha((unsigned char)value.ptr[0]) && !str_contains(value, STR(",")) &&
            !str_contains(value, STR("\\")) && !word_is_among(value, " true false null "))
            return str_printf(arena, "%.*s=%.*s", STR_ARG(path), STR_ARG(value));
    }
    return str_printf(arena, "%.*s=%s", STR_ARG(tested->name), wanted ? "true" : "false");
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
