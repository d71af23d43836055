#include "commands/migrate/rounds/rounds.h"

#include "commands/migrate/rounds/earlier_charts.h"
#include "rules/rule_table.h"
#include "stage/stage_file.h"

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
    VEC_EACH (struct entry, entry, &migration->entries) {
        entry->product += entry->product != NO_INDEX && entry->product >= index;
        VEC_EACH (struct claim, claim, &entry->claims)
            claim->product += claim->product != NO_INDEX && claim->product >= index;
    }
}

static bool is_live(struct arena *arena, const struct inventory *inventory,
                    const struct planned_configmap *configmap)
{
    return ruleset_find(&inventory->others.set, layer_id(arena, configmap->ns, configmap->name));
}

/* Adds each product of the old plan that the migration lacks, but that has a live ConfigMap. */
static void recall_products(struct inventory *inventory, struct arena *arena,
                            const struct migration *old)
{
    struct intern names = {arena};
    VEC_EACH (const struct product, product, &inventory->migration.products)
        intern_add(&names, product->name, NULL);
    VEC_EACH (const struct product, before, &old->products) {
        VEC_EACH (const struct planned_configmap, configmap, &before->configmaps) {
            bool is_forgotten = false;
            if (is_live(arena, inventory, configmap))
                intern_add(&names, before->name, &is_forgotten);
            if (is_forgotten)
                insert_product(&inventory->migration, arena,
                               &(struct product){.name = before->name,
                                                 .ns = configmap->ns,
                                                 .stem = before->stem,
                                                 .ship = before->ship});
        }
    }
}

/* Rules that the old plan put in a ConfigMap, and that are now in no layer. */
struct losses {
    struct arena *arena;
    const struct inventory *inventory;
    struct rule_table *present;
    size_t count;
    struct str first_text, first_configmap;
};

/* A line that depends on values is not lost while its ConfigMap is live: a site may have it off. */
static void expect_rule(struct losses *losses, const struct rule *rule, bool uses_values,
                        const struct planned_configmap *configmap)
{
    if (rule_table_has(losses->present, rule) ||
        (uses_values && is_live(losses->arena, losses->inventory, configmap)))
        return;
    if (!losses->count) {
        losses->first_text = rule->text;
        losses->first_configmap = layer_id(losses->arena, configmap->ns, configmap->name);
    }
    losses->count++;
}

/* Guards do not count, since a new plan works them out again. */
static struct losses find_losses(struct arena *arena, const struct inventory *inventory,
                                 const struct migration *old)
{
    struct losses losses = {
        .arena = arena, .inventory = inventory, .present = rule_table_create(arena)};
    VEC_EACH (const struct entry, entry, &inventory->migration.entries)
        rule_table_add(losses.present, &entry->line.rule, 0);
    VEC_EACH (const struct layer *const, layer, &inventory->others.set.layers)
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind])
                rule_table_add(losses.present, rule, 0);

    VEC_EACH (const struct entry, entry, &old->entries)
        if (entry->moved)
            expect_rule(&losses, &entry->line.rule,
                        entry->line.pin != PIN_NONE || entry->line.source.len,
                        &old->products.items[entry->product].configmaps.items[entry->configmap]);
    VEC_EACH (const struct product, product, &old->products)
        VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
            VEC_EACH (const struct chart_entry, line, &configmap->carried)
                expect_rule(&losses, &line->rule, line->source.len || line->tests.count, configmap);
    return losses;
}

static int refuse_loss(const struct losses *lost, const char *old_plan, struct diags *diags)
{
    diag_error(
        diags, (struct location){old_plan}, "earlier-round",
        "%zu %s that this plan moved %s left the input, such as '%.*s' in %.*s; applying new "
        "manifests without them would erase them",
        lost->count, plural(lost->count, "rule", "rules"), plural(lost->count, "has", "have"),
        STR_ARG(lost->first_text), STR_ARG(lost->first_configmap));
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

int rounds_open(struct earlier_round *out, struct arena *arena, const char *output,
                struct diags *diags)
{
    *out = (struct earlier_round){0};
    if (outdir_open(&out->outdir, arena, output, diags) < 0)
        return -1;
    out->plan_path = outdir_previous(out->outdir, STAGE_FILE_NAME);
    if (out->plan_path)
        return stage_load(&out->plan, arena, out->plan_path, diags);
    const char *manifests = outdir_previous(out->outdir, "products");
    return manifests ? refuse_missing_plan(manifests, diags) : 0;
}

int rounds_carry_over(struct inventory *inventory, struct arena *arena,
                      const struct earlier_round *earlier, struct diags *diags)
{
    const struct migration *old = &earlier->plan;
    if (!earlier->plan_path)
        return earlier_charts_recall(inventory, arena, NULL, diags);
    adopt_configmaps(inventory, arena, old);
    recall_products(inventory, arena, old);
    if (earlier_charts_recall(inventory, arena, old, diags) < 0)
        return -1;
    struct losses lost = find_losses(arena, inventory, old);
    return lost.count ? refuse_loss(&lost, earlier->plan_path, diags) : 0;
}
