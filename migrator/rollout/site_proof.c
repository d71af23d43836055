#include "rollout/site_proof.h"

#include "rollout/charts_on_site.h"

#include <assert.h>

struct prover prover_on_site(const struct prover *prover, const struct site *site)
{
    struct prover there = *prover;
    there.site = site;
    there.planned = planned_on_site(prover->arena, prover->planned, site, prover->chart);
    return there;
}

site_baseline_vec site_baselines(const struct prover *prover, const struct chart *chart)
{
    struct arena *arena = prover->arena;
    const struct site *site = prover->site;
    site_baseline_vec baselines = {0};
    VEC_PUSH(arena, &baselines, (struct site_baseline){*chart, "the chart"});
    if (!site->baseline)
        return baselines;
    struct live_baseline live = live_baseline_compare(arena, site, chart, prover->planned->moved);
    struct chart added = live_baseline_added_to_chart(arena, &live).chart;
    if (added.entries.count > chart->entries.count)
        VEC_PUSH(arena, &baselines,
                 (struct site_baseline){added, "the chart and the live baseline's own lines"});
    VEC_PUSH(arena, &baselines,
             (struct site_baseline){site_baseline_as_chart(arena, site), "the live baseline"});
    return baselines;
}

/* Every proof goes through here, so none can pass over what is not known of the site. */
static struct rollout_proof prove(const struct prover *prover, struct rollout rollout)
{
    const struct site *site = prover->site;
    struct rollout_proof in_doubt = {PROOF_UNDECIDED, site_doubt(prover->arena, site)};
    bool covers_unknown = in_doubt.failure.len && !diag_is_accepted(prover->diags, "unknown-layer");
    if (site->name && !site->baseline)
        return in_doubt;
    struct ruleset all = ruleset_merge(prover->arena, &site->others, &rollout.chart->shipped);
    VEC_PUSH(
        prover->arena, &all.layers,
        layer_create(prover->arena, rollout.chart->ns, rollout.chart->name, rollout.chart->weight));
    VEC_EACH (const struct rollout_product, product, &rollout.products) {
        if (covers_unknown && site_has_unknown(site, &product->configmaps))
            return in_doubt;
        VEC_EACH (const struct layer *const, layer, &product->configmaps.layers)
            VEC_PUSH(prover->arena, &all.layers, *layer);
    }
    rollout.others = site->others;
    rollout.unsettled =
        covers_unknown ? site_with_anything(prover->arena, site, &all) : site->unsettled;
    VEC_EACH (const struct layer *const, layer, &rollout.chart->shipped.layers)
        if (!(*layer)->migrated_as.len) /* which the plan's steps bring */
            rollout.others = ruleset_merge(prover->arena, &rollout.others,
                                           &(struct ruleset){{(const struct layer **)layer, 1}});
    charts_join_rollout(&rollout, prover->arena, prover->planned);
    struct rollout_proof proof =
        rollout_prove(prover->arena, &rollout, prover->budget, prover->diags);
    if (covers_unknown && proof.result == PROOF_DIFFERENT)
        return in_doubt;
    /* The live baseline has no switches: these are the ones that the site leaves open. */
    if (proof.result == PROOF_DIFFERENT && chart_is_live_baseline(rollout.chart) &&
        rollout.chart->switches.count)
        return (struct rollout_proof){
            .result = PROOF_UNDECIDED,
            .needs_values = true,
            .failure =
                str_printf(prover->arena, "under a setting that the dump does not rule out, %.*s",
                           STR_ARG(proof.failure))};
    return proof;
}

/* One product of the rollout for each of the plan's, with its lines and no ConfigMap. A line that
 * is among `staying` is left alone. */
static struct rollout rollout_of_lines(const struct prover *prover, const struct chart *chart,
                                       const struct rule_table *staying)
{
    struct rollout rollout = {chart};
    VEC_EACH (const struct product, product, &prover->planned->migration->products)
        VEC_PUSH(prover->arena, &rollout.products, (struct rollout_product){product->name});
    for (size_t i = 0; i < chart->entries.count; i++) {
        size_t index = planned_entry_of(prover->planned, chart, &chart->entries.items[i]);
        const struct entry *moved =
            index == NO_INDEX ? NULL : &prover->planned->migration->entries.items[index];
        if (!moved || (staying && rule_table_has(staying, &moved->line.rule)))
            continue;
        assert(moved->product < rollout.products.count);
        VEC_PUSH(prover->arena, &rollout.products.items[moved->product].entries, i);
    }
    return rollout;
}

index_vec lines_of_product(const struct prover *prover, const struct chart *chart, size_t product)
{
    return rollout_of_lines(prover, chart, NULL).products.items[product].entries;
}

static struct rollout_proof prove_lines(const struct prover *prover, const struct chart *chart,
                                        size_t product, enum rollout_kind kind)
{
    struct rollout_product lines = rollout_of_lines(prover, chart, NULL).products.items[product];
    return prove(prover, (struct rollout){.chart = chart, .products = {&lines, 1}, .kind = kind});
}

struct rollout_proof prove_cut(const struct prover *prover, const struct chart *chart,
                               size_t product)
{
    return prove_lines(prover, chart, product, ROLLOUT_FORWARD);
}

struct rollout_proof prove_restoration(const struct prover *prover, const struct chart *chart,
                                       size_t product)
{
    return prove_lines(prover, chart, product, ROLLOUT_RESTORING);
}

struct rollout_proof prove_upgrade(const struct prover *prover, const struct chart *chart)
{
    struct live_baseline live = live_baseline_compare(prover->arena, prover->site, chart, NULL);
    struct chart baseline = site_baseline_as_chart(prover->arena, prover->site);
    return prove(prover, rollout_of_lines(prover, &baseline, live.rendered_rules));
}

struct rollout_proof prove_remaining(const struct prover *prover, const struct chart *chart)
{
    struct rollout rollout = rollout_of_lines(prover, chart, NULL);
    for (size_t i = 0; i < rollout.products.count; i++) {
        struct rollout_product *product = &rollout.products.items[i];
        /* What a team does with its ConfigMaps after the clean-up is no step of the plan. */
        if (prover->planned->remains[i].cleaned_up && !product->entries.count)
            continue;
        VEC_EACH (const struct planned_layer, planned, &prover->planned->layers[i]) {
            const struct site_source *live = site_source(prover->site, planned->layer->id);
            /* While its own gate is closed, no clean-up is ahead. */
            if ((live && live->unsettled) || planned->unknown_text.len)
                product->entries.count = 0;
            else if (site_awaits(prover->arena, prover->site, planned))
                ruleset_put(&product->configmaps, prover->arena, planned->layer);
        }
    }
    return prove(prover, rollout);
}

struct rollout_proof prove_replacement(const struct prover *prover, const struct chart *chart,
                                       const struct ruleset *layers, enum rollout_kind kind)
{
    struct rollout_product product = {STR("nothing"), *layers};
    return prove(prover, (struct rollout){.chart = chart, .products = {&product, 1}, .kind = kind});
}

struct rollout_proof prove_applied(const struct prover *prover, const struct chart *chart,
                                   const index_vec *products)
{
    struct arena *arena = prover->arena;
    struct ruleset before = {0};
    VEC_EACH (const size_t, product, products) {
        struct remains remains = prover->planned->remains[*product];
        if (chart ? planned_missing_from(arena, prover->planned, *product, chart).count > 0
                  : !remains.left_count || remains.left_count < remains.moved_count)
            continue;
        VEC_EACH (const struct planned_layer, planned, &prover->planned->layers[*product]) {
            const struct layer *layer = planned->layer;
            if (layers_are_alike(arena, ruleset_find(&prover->site->others, layer->id), layer))
                ruleset_put(&before, arena,
                            planned->earlier
                                ? planned->earlier
                                : layer_create(arena, layer->ns, layer->name, layer->weight));
        }
    }
    if (!before.layers.count)
        return (struct rollout_proof){PROOF_SAME};
    struct chart baseline = chart ? *chart : site_baseline_as_chart(arena, prover->site);
    return prove_replacement(prover, &baseline, &before, ROLLOUT_TAKING_BACK);
}

bool is_renamed(const struct prover *prover, size_t product)
{
    VEC_EACH (const struct planned_layer, planned, &prover->planned->layers[product])
        if (planned->unrenamed)
            return true;
    return false;
}

void report_if_changed(const struct prover *prover, size_t product, struct rollout_proof applied)
{
    if (applied.result != PROOF_DIFFERENT)
        return;
    diag_risk(
        prover->diags, site_location(prover->site, NULL), "already-changed",
        "with the ConfigMaps of %.*s, this site does not replicate what it would without: %.*s",
        STR_ARG(prover->planned->migration->products.items[product].name),
        STR_ARG(applied.failure));
    diag_set_fix(prover->diags, "take them back and plan again with this "
                                "site's dump as --cluster");
}

/* kubectl apply leaves a data key that someone else has added. NULL if there is none. */
static const struct layer *with_added_keys(struct arena *arena, const struct layer *planned,
                                           const struct layer *live)
{
    struct layer *merged = NULL;
    for (enum rule_kind kind = 0; live && kind < KIND_COUNT; kind++) {
        if (planned->rules[kind].count || !live->rules[kind].count)
            continue;
        merged = merged ? merged : arena_copy(arena, planned, 1, sizeof *planned);
        merged->rules[kind] = live->rules[kind];
    }
    return merged;
}

struct rollout_proof prove_text_known(const struct prover *prover, size_t product)
{
    VEC_EACH (const struct planned_layer, planned, &prover->planned->layers[product])
        if (planned->unknown_text.len)
            return (struct rollout_proof){
                .result = PROOF_UNDECIDED,
                .needs_values = true,
                .failure = str_printf(prover->arena, "it is not known what '%.*s' prints here",
                                      STR_ARG(planned->unknown_text))};
    return (struct rollout_proof){PROOF_SAME};
}

void report_undecided(struct diags *diags, struct location loc, const char *step,
                      struct rollout_proof proof)
{
    diag_error(diags, loc, proof.needs_values ? "values-unknown" : "undecided",
               "%s is not proved: %.*s", step, STR_ARG(proof.failure));
    diag_set_fix(diags, proof.needs_values
                            ? "name the site's values under 'sites' in products.yaml, then give "
                              "--products and --cluster NAME=FILE"
                            : "simplify the rules there, or raise --budget");
}

struct str apply_doubt(const struct prover *prover, size_t product)
{
    VEC_EACH (const struct planned_layer, planned, &prover->planned->layers[product]) {
        const struct site_source *live = site_source(prover->site, planned->layer->id);
        if (live && live->source->configmap->terminating)
            return str_printf(prover->arena,
                              "%s is terminating, and what is applied to it goes with it",
                              planned->layer->id.ptr);
    }
    return site_doubt(prover->arena, prover->site);
}

/* What applying the plan's manifests can come to. */
enum outcome { OUTCOME_REPLACED, OUTCOME_MERGED, OUTCOME_UNRENAMED, OUTCOME_COUNT };

struct rollout_proof prove_apply(const struct prover *prover, const index_vec *products)
{
    struct arena *arena = prover->arena;
    const struct site *site = prover->site;
    struct ruleset outcomes[OUTCOME_COUNT] = {0};
    bool arises[OUTCOME_COUNT] = {0};
    VEC_EACH (const size_t, product, products) {
        struct rollout_proof known = prove_text_known(prover, *product);
        if (known.result != PROOF_SAME)
            return known;
        VEC_EACH (const struct planned_layer, planned, &prover->planned->layers[*product]) {
            const struct site_source *live = site_source(site, planned->layer->id);
            const struct layer *dumped = live ? live->source->layer : NULL;
            if (live && live->source->configmap->terminating)
                return (struct rollout_proof){PROOF_UNDECIDED, apply_doubt(prover, *product)};
            bool changes = !live || live->unknown || live->standing == STANDING_REJECTED ||
                           !layers_are_alike(arena, dumped, planned->layer) ||
                           planned_has_open_line(planned);
            const struct layer *results[OUTCOME_COUNT] = {
                [OUTCOME_REPLACED] = changes ? planned->layer : NULL,
                [OUTCOME_MERGED] = with_added_keys(arena, planned->layer, dumped),
                [OUTCOME_UNRENAMED] = planned->unrenamed};
            for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
                arises[outcome] |= results[outcome] != NULL;
                if (results[outcome] || changes)
                    ruleset_put(&outcomes[outcome], arena,
                                results[outcome] ? results[outcome] : planned->layer);
            }
        }
    }
    struct chart baseline =
        site->baseline ? site_baseline_as_chart(arena, site) : (struct chart){0};
    struct rollout_proof proof = {PROOF_SAME};
    for (enum outcome outcome = 0; outcome < OUTCOME_COUNT && proof.result == PROOF_SAME; outcome++)
        if (arises[outcome])
            proof = prove_replacement(prover, &baseline, &outcomes[outcome], ROLLOUT_FORWARD);
    return proof;
}
