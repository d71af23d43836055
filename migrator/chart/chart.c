#include "chart/chart.h"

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
