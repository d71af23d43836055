#include "workflow/rounds.h"

#include "stage/stage_file.h"
#include "workflow/earlier_charts.h"

/* Products are sorted by name and entries refer to them by index, so both must make room. */
static void insert_product(struct migration *migration, struct arena *arena,
                           const struct product *product)
{
    size_t index = 0;
    while (index < migration->products.count &&
           str_compare(migration->products.items[index].name, product->name) < 0)
        index++;
    VEC_PUSH(arena, &migration->products, (struct product){0});
    struct product *place = &migration->products.items[index];
    memmove(place + 1, place, (migration->products.count - 1 - index) * sizeof *place);
    *place = *product;
    VEC_EACH (struct entry, entry, &migration->entries)
        entry->product += entry->product != NO_INDEX && entry->product >= index;
}

static const struct product *shipped_as_before(struct product *product, const struct migration *old)
{
    VEC_EACH (const struct product, before, &old->products) {
        if (str_eq(before->name, product->name)) {
            product->stem = before->stem;
            product->ship = before->ship;
        }
    }
    return product;
}

static int refuse_loss(const lost_rule_vec *lost, const char *old_plan, struct diags *diags)
{
    diag_error(
        diags, (struct location){old_plan}, "earlier-round",
        "%zu %s that this plan moved %s left the input, such as '%.*s' in %.*s; applying new "
        "manifests without them would erase them",
        lost->count, plural(lost->count, "rule", "rules"), plural(lost->count, "has", "have"),
        STR_ARG(lost->items[0].text), STR_ARG(lost->items[0].configmap));
    return diag_fix(diags,
                    "pass the ConfigMaps as they are now with --cluster DUMP, or with --with "
                    "OUT/products; if those rules were dropped on purpose, choose another OUT");
}

static int refuse_missing_plan(const char *manifests, struct diags *diags)
{
    diag_error(diags, (struct location){manifests}, "earlier-round",
               "these manifests may hold the only copy of rules that an earlier round moved, and "
               "the " STAGE_FILE_NAME " that would tell is missing");
    return diag_fix(diags, "restore " STAGE_FILE_NAME
                           ", or choose another OUT and pass these manifests with --with");
}

static void adopt_configmaps(struct inventory *inventory, struct arena *arena,
                             const struct migration *old)
{
    str_vec ids = {0};
    VEC_EACH (const struct product, product, &old->products)
        VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
            VEC_PUSH(arena, &ids, layer_id(arena, configmap->ns, configmap->name));
    inventory_adopt(inventory, arena, &ids);
}

int rounds_carry_over(struct inventory *inventory, struct arena *arena, const struct outdir *outdir,
                      struct diags *diags)
{
    const char *old_plan = outdir_previous(outdir, STAGE_FILE_NAME);
    const char *old_manifests = outdir_previous(outdir, "products");
    if (!old_plan)
        return old_manifests ? refuse_missing_plan(old_manifests, diags)
                             : earlier_charts_recall(inventory, arena, NULL, diags);
    struct migration old;
    struct stage *earlier;
    if (stage_load(&old, &earlier, arena, old_plan, diags) < 0)
        return -1;
    adopt_configmaps(inventory, arena, &old);
    if (inventory_stage(inventory, arena, diags) < 0)
        return -1;
    stage_attach_earlier(inventory->stage, earlier);
    lost_rule_vec lost = query_lost_rules(inventory->stage);
    product_vec forgotten = query_forgotten_products(inventory->stage);
    VEC_EACH (struct product, product, &forgotten)
        insert_product(&inventory->migration, arena, shipped_as_before(product, &old));
    if (earlier_charts_recall(inventory, arena, &old, diags) < 0)
        return -1;
    return lost.count ? refuse_loss(&lost, old_plan, diags) : stage_status(inventory->stage, diags);
}
