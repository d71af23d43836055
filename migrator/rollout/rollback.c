#include "rollout/rollback.h"

#include "chart/restore.h"
#include "rollout/observed.h"

struct job {
    struct rollback *out;
    const struct prover *prover;
    struct arena *arena;
    size_t product;
    const planned_layer_vec *layers; /* the product's */
    struct chart restored;
};

const char *way_name(enum way way)
{
    static const char *const names[] = {"delete", "unlabel", "restore"};
    return names[way];
}

static int restore_lines(struct job *job, const struct chart *chart)
{
    const struct planned *planned = job->prover->planned;
    struct rollback *out = job->out;
    job->restored = *chart;
    out->missing =
        planned_missing(job->arena, planned, job->product, chart_constant_rules(job->arena, chart));
    if (!out->missing.count)
        return 0;
    struct rule_table *wanted = rule_table_create(job->arena);
    VEC_EACH (const struct rule, rule, &out->missing)
        rule_table_add(wanted, rule, 0);
    if (chart_restore(&job->restored, job->arena, chart, planned->migration->bytes, wanted,
                      job->prover->diags) < 0)
        return -1;
    out->restored_bytes = job->restored.bytes;
    return 0;
}

/* It has this product's ConfigMaps, and those of each product that the chart has lost lines of. */
static struct site suppose_site(const struct job *job)
{
    const struct planned *planned = job->prover->planned;
    const struct rule_table *present = chart_constant_rules(job->arena, &job->restored);
    struct site site = {0};
    site.others = ruleset_merge(job->arena, &site.others, &planned->others);
    for (size_t i = 0; i < planned->migration->products.count; i++)
        if (i == job->product || planned_missing(job->arena, planned, i, present).count)
            VEC_EACH (const struct planned_layer, layer, &planned->layers[i])
                ruleset_put(&site.others, job->arena, layer->layer);
    return site;
}

static void add_obstacle(const struct job *job, struct str sentence)
{
    VEC_PUSH(job->arena, &job->out->obstacles, sentence);
}

/* Keeps the worst result: a difference is worse than an open question. */
static void record(struct rollout_proof *worst, const struct job *job, const struct site *site,
                   struct rollout_proof proof)
{
    if (proof.result == PROOF_SAME || worst->result == PROOF_DIFFERENT)
        return;
    if (site->name)
        proof.failure = str_printf(job->arena, "on %s, %.*s", site->name, STR_ARG(proof.failure));
    *worst = proof;
}

/* False if the live baseline is not known to hold the product's lines. */
static bool check_baseline(const struct job *job, const struct site *site)
{
    if (!site->baseline) {
        add_obstacle(job, str_printf(job->arena, "%s shows no accepted baseline", site->name));
        return false;
    }
    rule_vec missing = planned_missing(job->arena, job->prover->planned, job->product,
                                       rule_table_of_layer(job->arena, site->baseline));
    if (missing.count) {
        VEC_PUSH(job->arena, &job->out->sites_behind, str_of(site->name));
        add_obstacle(job,
                     str_printf(job->arena,
                                "the live baseline of %s lacks %zu of the rules, such as '%.*s'",
                                site->name, missing.count, STR_ARG(missing.items[0].text)));
        return false;
    }
    const struct source *source = source_find(&site->sources, site->baseline->id);
    if (source && observed_read(job->arena, source).staleness.len)
        add_obstacle(job,
                     str_printf(job->arena, "etcd-sync has not yet processed the baseline of %s",
                                site->name));
    return true;
}

/* What is in force of the product's own ConfigMaps does not decide where the rollback ends. */
static void check_rejected(const struct job *job, const struct site *site)
{
    VEC_EACH (const struct source, source, &site->rejected)
        if (!site->has_previous && !planned_owns(job->prover->planned, job->product, source->id))
            add_obstacle(job, str_printf(job->arena,
                                         "%s is rejected on %s, so its version in force is "
                                         "unknown; --previous supplies it",
                                         source->id.ptr, site->name));
}

/* The product's layers as the site has them. The plan's stands in for one that is gone or unknown,
 * since that is what the site should be replicating. */
static struct ruleset own_layers(const struct job *job, const struct site *site)
{
    struct ruleset own = {0};
    VEC_EACH (const struct planned_layer, planned, job->layers) {
        const struct layer *live = ruleset_find(&site->others, planned->layer->id);
        bool awaited = site_awaits(job->arena, site, planned);
        job->out->edited |= source_find(&site->rejected, planned->layer->id) ||
                            (!awaited && !layers_are_alike(job->arena, live, planned->layer));
        ruleset_put(&own, job->arena, awaited ? planned->layer : live);
    }
    return own;
}

static struct ruleset layers_after(const struct job *job, const struct site *site, enum way way)
{
    struct ruleset after = {0};
    for (size_t i = 0; i < site->others.layers.count; i++)
        if (!planned_owns(job->prover->planned, job->product, site->others.layers.items[i]->id))
            VEC_PUSH(job->arena, &after.layers, site->others.layers.items[i]);
    VEC_EACH (const struct planned_layer, planned, job->layers)
        if (way == WAY_RESTORE && planned->earlier)
            ruleset_put(&after, job->arena, planned->earlier);
    return after;
}

static void prove_site(const struct job *job, const struct site *site, bool has_lines)
{
    struct rollback *out = job->out;
    struct ruleset own = own_layers(job, site);
    struct site whole = *site;
    whole.others = ruleset_merge(job->arena, &site->others, &own);
    site_baseline_vec baselines = site_baselines(job->prover, site, &job->restored);
    if (site->baseline && !has_lines)
        baselines.count--; /* the live one, which step 2 replaces */

    bool upgrades = out->missing.count || (site->baseline && !has_lines);
    if (upgrades && site->baseline)
        record(&out->restore, job, site, prove_upgrade(job->prover, &whole, &job->restored));
    VEC_EACH (const struct site_baseline, baseline, &baselines) {
        if (upgrades)
            record(
                &out->restore, job, site,
                prove_lines_needless(job->prover, &baseline->chart, job->product, &whole.others));
        for (enum way way = 0; way < WAY_COUNT; way++) {
            struct ruleset after = layers_after(job, site, way);
            record(&out->ways[way].proof, job, site,
                   prove_layers_needless(job->prover, &baseline->chart, &own, &after));
        }
    }
}

static void warn_of_lost_rules(const struct job *job, const struct site *site)
{
    VEC_EACH (const struct planned_layer, planned, job->layers) {
        const struct source *source = source_find(&site->sources, planned->layer->id);
        if (source && source->status != SOURCE_UNSELECTED)
            continue;
        diag_warning(job->prover->diags, site_location(site, source), "rules-lost",
                     "%s is gone while the live baseline lacks its rules: they are not in force",
                     planned->layer->id.ptr);
        diag_set_fix(job->prover->diags, "apply it again at once, as the product's PR.md says");
    }
}

static bool is_anywhere(const site_vec *sites, struct str id)
{
    VEC_EACH (const struct site, site, sites)
        if (source_find(&site->sources, id))
            return true;
    return !sites->count;
}

static void write_commands(const struct job *job, const site_vec *sites)
{
    VEC_EACH (const struct planned_layer, planned, job->layers)
        for (enum way way = 0; way < WAY_COUNT; way++)
            if (planned->earlier || is_anywhere(sites, planned->layer->id))
                VEC_PUSH(job->arena, &job->out->ways[way].commands,
                         undo_command(job->arena, way, planned));
}

int rollback_plan(struct rollback *out, const struct prover *prover, size_t product,
                  const struct chart *chart, const site_vec *sites)
{
    struct arena *arena = prover->arena;
    struct job job = {.out = out,
                      .prover = prover,
                      .arena = arena,
                      .product = product,
                      .layers = &prover->planned->layers[product],
                      .restored = planned_chart(arena, prover->planned)};
    *out = (struct rollback){.restore = {PROOF_SAME}};
    for (enum way way = 0; way < WAY_COUNT; way++)
        out->ways[way].proof.result = PROOF_SAME;
    if (chart && restore_lines(&job, chart) < 0)
        return -1;
    if (out->missing.count)
        add_obstacle(&job, STR("the chart lacks the rules"));
    if (!chart)
        add_obstacle(&job, STR("no chart was given, and it may lack the rules"));

    VEC_EACH (const struct site, site, sites) {
        bool has_lines = check_baseline(&job, site);
        if (site->baseline && !has_lines)
            warn_of_lost_rules(&job, site);
        if (site->baseline && out->missing.count) {
            struct live_baseline live = live_baseline_compare(arena, site, chart);
            live_baseline_report(arena, &live, prover->planned, prover->diags);
        }
        check_rejected(&job, site);
        prove_site(&job, site, has_lines);
    }
    if (!sites->count) {
        struct site supposed = suppose_site(&job);
        add_obstacle(&job, STR("no --cluster was given, and a live baseline may lack the rules"));
        prove_site(&job, &supposed, true);
    }
    write_commands(&job, sites);
    return 0;
}
