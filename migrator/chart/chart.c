#include "chart/chart.h"

#include "render/used_values.h"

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

const char *chart_other_source(const struct chart *chart)
{
    return context_other_source(chart->context);
}

struct chart_options chart_used_options(struct arena *arena, const struct chart *chart)
{
    return used_options(arena, chart->context);
}

int chart_values_used(struct str *out, struct arena *arena, const struct chart *chart,
                      struct str template_text, bool given, struct diags *diags)
{
    return used_values(out, arena, chart->context, template_text, given, diags);
}
