#include "emit/report_sections.h"

#include "emit/wording.h"

struct layer_row {
    const struct layer *layer; /* without rules: it only gives the order */
    struct str owner;
    size_t rule_count;
    const struct planned_configmap *planned; /* NULL for the baseline and the --with layers */
};

typedef VEC(struct layer_row) layer_row_vec;

static int compare_rows(const void *left, const void *right)
{
    const struct layer_row *a = left, *b = right;
    return layer_compare(a->layer, b->layer);
}

static struct layer_row baseline_row(struct arena *arena, const struct migration *migration)
{
    struct layer *layer = layer_create(arena, migration->baseline_ns, migration->baseline_name,
                                       migration->baseline_weight);
    layer->is_baseline = true;
    struct layer_row row = {layer, STR("baseline")};
    VEC_EACH (const struct entry, entry, &migration->entries)
        row.rule_count += !entry->moved && entry->line.active;
    return row;
}

static layer_row_vec end_state(struct arena *arena, const struct migration *migration)
{
    layer_row_vec rows = {0};
    struct intern planned_ids = {arena};
    VEC_PUSH(arena, &rows, baseline_row(arena, migration));
    VEC_EACH (const struct product, product, &migration->products) {
        VEC_EACH (const struct planned_configmap, each, &product->configmaps) {
            const struct layer *layer = layer_create(arena, each->ns, each->name, each->weight);
            intern_add(&planned_ids, layer->id, NULL);
            VEC_PUSH(arena, &rows,
                     (struct layer_row){layer, product->name,
                                        each->carried.count + each->entries.count, each});
        }
    }
    VEC_EACH (const struct other_layer, other, &migration->others) {
        const struct layer *layer = layer_create(arena, other->ns, other->name, other->weight);
        if (intern_find(&planned_ids, layer->id) == INTERN_ABSENT)
            VEC_PUSH(arena, &rows,
                     (struct layer_row){layer, STR("already there"), other->rules.count});
    }
    VEC_SORT(&rows, compare_rows);
    return rows;
}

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

void report_add_layers(struct page *page, const struct migration *migration)
{
    struct arena *arena = page->out.arena;
    layer_row_vec rows = end_state(arena, migration);
    page_add(page, "layers", NULL);
    VEC_EACH (const struct layer_row, row, &rows) {
        PAGE_ADD(page, "layer", {"rank", page_number(page, row - rows.items + 1)},
                 {"id", row->layer->id}, {"owner", row->owner},
                 {"role", row->layer->is_baseline ? STR("baseline") : STR("")},
                 {"tone", row->planned ? STR("moved") : STR("kept")},
                 {"rules", count_text(arena, row->rule_count, "rule", "rules")},
                 {"weight", page_number(page, row->layer->weight)});
        if (row->planned && row->planned->guards.count)
            add_guards(page, migration, row->planned);
        page_add(page, "layer_end", NULL);
    }
    page_add(page, "layers_end", NULL);
}
