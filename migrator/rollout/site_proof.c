#include "rollout/site_proof.h"

site_baseline_vec site_baselines(const struct prover *prover, const struct site *site,
                                 const struct chart *chart)
{
    struct arena *arena = prover->arena;
    site_baseline_vec baselines = {0};
    VEC_PUSH(arena, &baselines, (struct site_baseline){*chart, "the chart"});
    if (!site->baseline)
        return baselines;
    struct live_baseline live = live_baseline_compare(arena, site, chart);
    struct chart added = live_baseline_added_to_chart(arena, &live, prover->planned);
    if (added.entries.count > chart->entries.count)
        VEC_PUSH(arena, &baselines,
                 (struct site_baseline){added, "the chart and the live baseline's own lines"});
    VEC_PUSH(arena, &baselines,
             (struct site_baseline){live_baseline_as_chart(arena, &live), "the live baseline"});
    return baselines;
}

/* One product of the rollout for each of the plan's, with its lines and no ConfigMap. A line that
 * is among `staying` is left alone. */
static struct rollout rollout_of_lines(const struct prover *prover, const struct chart *chart,
                                       const struct rule_table *staying,
                                       const struct ruleset *others)
{
    struct rollout rollout = {chart, .others = *others};
    VEC_EACH (const struct product, product, &prover->planned->migration->products)
        VEC_PUSH(prover->arena, &rollout.products, (struct rollout_product){product->name});
    for (size_t i = 0; i < chart->entries.count; i++) {
        const struct chart_entry *entry = &chart->entries.items[i];
        size_t product = planned_product_of(prover->planned, &entry->rule);
        if (product < rollout.products.count && entry->pin == PIN_NONE &&
            !(staying && rule_table_has(staying, &entry->rule)))
            VEC_PUSH(prover->arena, &rollout.products.items[product].entries, i);
    }
    return rollout;
}

static struct rollout_proof prove(const struct prover *prover, const struct rollout *rollout)
{
    return rollout_prove(prover->arena, rollout, prover->budget, prover->diags);
}

index_vec lines_of_product(const struct prover *prover, const struct chart *chart, size_t product)
{
    index_vec lines = {0};
    for (size_t i = 0; i < chart->entries.count; i++) {
        const struct chart_entry *entry = &chart->entries.items[i];
        if (entry->pin == PIN_NONE && planned_product_of(prover->planned, &entry->rule) == product)
            VEC_PUSH(prover->arena, &lines, i);
    }
    return lines;
}

struct rollout_proof prove_lines_needless(const struct prover *prover, const struct chart *chart,
                                          size_t product, const struct ruleset *others)
{
    struct rollout_product lines = {prover->planned->migration->products.items[product].name,
                                    .entries = lines_of_product(prover, chart, product)};
    return prove(prover,
                 &(struct rollout){.chart = chart, .products = {&lines, 1}, .others = *others});
}

struct rollout_proof prove_upgrade(const struct prover *prover, const struct site *site,
                                   const struct chart *chart)
{
    struct live_baseline live = live_baseline_compare(prover->arena, site, chart);
    struct chart baseline = live_baseline_as_chart(prover->arena, &live);
    struct rollout rollout =
        rollout_of_lines(prover, &baseline, live.rendered_rules, &site->others);
    return prove(prover, &rollout);
}

struct rollout_proof prove_remaining(const struct prover *prover, const struct site *site,
                                     const struct chart *chart)
{
    struct rollout rollout = rollout_of_lines(prover, chart, NULL, &site->others);
    for (size_t i = 0; i < rollout.products.count; i++)
        VEC_EACH (const struct planned_layer, planned, &prover->planned->layers[i])
            if (site_awaits(prover->arena, site, planned))
                ruleset_put(&rollout.products.items[i].configmaps, prover->arena, planned->layer);
    return prove(prover, &rollout);
}

struct rollout_proof prove_layers_needless(const struct prover *prover, const struct chart *chart,
                                           const struct ruleset *layers,
                                           const struct ruleset *others)
{
    struct rollout_product product = {STR("nothing"), *layers};
    return prove(prover,
                 &(struct rollout){.chart = chart, .products = {&product, 1}, .others = *others});
}
