#include "plan/site_view.h"

const struct layer *layer_renamed(struct arena *arena, const struct layer *layer, struct str ns,
                                  struct str name)
{
    struct layer *copy = arena_copy(arena, layer, 1, sizeof *copy);
    copy->ns = ns;
    copy->name = name;
    copy->id = layer_id(arena, ns, name);
    return copy;
}

struct str site_view_planned_id(const struct site_view *view, const struct layer *layer)
{
    VEC_EACH (const struct renaming, renaming, &view->renamings)
        if (str_eq(renaming->ns, layer->ns) && str_eq(renaming->name, layer->name))
            return renaming->planned_id;
    return layer->id;
}

static struct ruleset renamed_layers(struct arena *arena, const struct site_view *view,
                                     const struct ruleset *planned)
{
    struct ruleset set = {0};
    VEC_EACH (const struct layer *const, each, &planned->layers) {
        const struct layer *layer = *each;
        VEC_EACH (const struct renaming, renaming, &view->renamings)
            if (str_eq(renaming->planned_id, (*each)->id))
                layer = layer_renamed(arena, layer, renaming->ns, renaming->name);
        ruleset_put(&set, arena, layer);
    }
    return set;
}

/* Gives each product those of its entries that the variant has, by their places there. */
static void renumber_entries(struct rollout *there, struct arena *arena,
                             const struct site_chart *variant, size_t entry_count)
{
    struct rollout_product **owners = ARENA_ARRAY(arena, struct rollout_product *, entry_count);
    VEC_EACH (struct rollout_product, product, &there->products) {
        VEC_EACH (const size_t, entry, &product->entries)
            owners[*entry] = product;
        product->entries = (index_vec){0};
    }
    for (size_t i = 0; i < variant->originals.count; i++) {
        size_t original = variant->originals.items[i];
        if (original != NO_INDEX && owners[original])
            VEC_PUSH(arena, &owners[original]->entries, i);
    }
}

struct rollout site_view_rollout(struct arena *arena, const struct site_view *view,
                                 const struct rollout *rollout)
{
    struct rollout there = *rollout;
    there.others = view->layers;
    there.unsettled = view->unsettled;
    VEC_UNSHARE(arena, &there.products);
    VEC_EACH (struct rollout_product, product, &there.products)
        product->configmaps = renamed_layers(arena, view, &product->configmaps);
    if (view->baseline) {
        there.chart = &view->baseline->chart;
        renumber_entries(&there, arena, view->baseline, rollout->chart->entries.count);
    }
    return there;
}
