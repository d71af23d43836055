#include "emit/report_sections.h"

#include "emit/wording.h"

static void add_guards(struct page *page, const struct migration *migration,
                       const struct planned_configmap *configmap)
{
    struct arena *arena = page->out.arena;
    PAGE_ADD(page, "guards",
             {"guards", count_text(arena, configmap->guards.count, "guard", "guards")});
    VEC_EACH (const struct guard, guard, &configmap->guards)
        PAGE_ADD(page, "guard", {"rule", guard->text},
                 {"data_key", str_of(kinds[guard->kind].data_key)},
                 {"source", guard_origin_text(arena, migration, guard)},
                 {"without", example_text(arena, &guard->flips)});
    page_add(page, "details_end", NULL);
}

void report_add_layers(struct page *page, const struct migration *migration, struct stage *stage)
{
    struct arena *arena = page->out.arena;
    end_state_layer_vec layers = query_end_state_layers(stage);
    page_add(page, "layers", NULL);
    VEC_EACH (const struct end_state_layer, layer, &layers) {
        const struct product *product =
            layer->product == NO_INDEX ? NULL : &migration->products.items[layer->product];
        struct str role = layer->is_baseline ? STR("baseline") : STR("");
        PAGE_ADD(page, "layer", NUMBER_ARGUMENT("rank", layer - layers.items + 1),
                 {"id", layer->id}, {"role", role},
                 {"owner", product    ? product->name
                           : role.len ? role
                                      : STR("already there")},
                 {"tone", product ? STR("moved") : STR("kept")},
                 {"rules", count_text(arena, layer->rule_count, "rule", "rules")},
                 NUMBER_ARGUMENT("weight", layer->weight));
        if (product && product->configmaps.items[layer->configmap].guards.count)
            add_guards(page, migration, &product->configmaps.items[layer->configmap]);
        page_add(page, "layer_end", NULL);
    }
    page_add(page, "layers_end", NULL);
}
