#include "commands/migrate/report/sections.h"

#include "pages/wording.h"

/* Of the layers before the baseline, and again of those after it. */
enum { SHOWN_LAYERS = 10 };

static struct phrase holdings(struct arena *arena, const struct configmap_contents *contents)
{
    struct phrase list = counted(arena, "n-entries", contents->entries.count);
    if (contents->earlier.count)
        list = phrase_and(arena, list, counted(arena, "n-earlier-rules", contents->earlier.count));
    return contents->guards.count
               ? phrase_and(arena, list, counted(arena, "n-guards", contents->guards.count))
               : list;
}

static void add_layer(struct report *report, const struct end_state_layer *layer, size_t rank)
{
    struct page *page = &report->page;
    struct phrase held =
        counted(report->arena, layer->is_baseline ? "n-entries" : "n-rules", layer->rule_count);
    PAGE_ADD(page, "layer", NUMBER_ARGUMENT("rank", rank), {"id", layer->id},
             {"role", layer->is_baseline ? STR("baseline") : STR("")});
    if (layer->product == NO_INDEX) {
        PAGE_ADD(page, "layer_tag",
                 PHRASE_ARGUMENT("text",
                                 FIXED_PHRASE(layer->is_baseline ? "baseline" : "already-there")));
    } else {
        PAGE_ADD(page, "layer_product",
                 {"product", report->migration->products.items[layer->product].name});
        held =
            holdings(report->arena, &report->products[layer->product].configmaps[layer->configmap]);
    }
    PAGE_ADD(page, "layer_end", PHRASE_ARGUMENT("held", held),
             NUMBER_ARGUMENT("weight", layer->weight));
}

void report_add_layers(struct report *report)
{
    end_state_layer_vec layers = query_end_state_layers(report->stage, report->only);
    size_t baseline = 0;
    while (baseline < layers.count && !layers.items[baseline].is_baseline)
        baseline++;
    struct fold before = {.from = SHOWN_LAYERS, .to = baseline, .total = layers.count};
    struct fold after = fold_after(baseline + 1 + SHOWN_LAYERS, layers.count);

    report_open_section(report, "layers", "layers-title", FIXED_PHRASE("layers-lede"));
    page_add(&report->page, "rows", NULL);
    for (size_t i = 0; i <= layers.count; i++) {
        report_fold(report, i <= baseline ? before : after, i);
        if (i < layers.count)
            add_layer(report, &layers.items[i], i + 1);
    }
    page_add(&report->page, "rows_end", NULL);
    page_add(&report->page, "section_end", NULL);
}
