#include "rollout/rollback.h"

#include "chart/restore.h"
#include "rollout/defaults.h"
#include "rollout/hot_fixes.h"

struct job {
    struct rollback *out;
    const struct prover *prover;
    struct arena *arena;
    size_t product;
    const struct chart *chart; /* NULL if today's is not known */
    struct chart restored;
};

const char *way_name(enum way way)
{
    static const char *const names[] = {"delete", "unlabel", "restore"};
    return names[way];
}

static bool ships_chart(const struct job *job)
{
    return has_chart(&job->prover->planned->migration->products.items[job->product]);
}

static int restore_lines(struct job *job, const struct chart *chart)
{
    const struct planned *planned = job->prover->planned;
    struct rollback *out = job->out;
    job->restored = *chart;
    out->missing = planned_missing_from(job->arena, planned, job->product, chart);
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
    struct site site = {0};
    site.others = ruleset_merge(job->arena, &site.others, &planned->others);
    for (size_t i = 0; i < planned->migration->products.count; i++)
        if (i == job->product || planned_missing_from(job->arena, planned, i, &job->restored).count)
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

static void add_once(struct arena *arena, str_vec *list, struct str text)
{
    VEC_EACH (const struct str, each, list)
        if (str_eq(*each, text))
            return;
    VEC_PUSH(arena, list, text);
}

/* The product's rules that the live baseline lacks, with an obstacle if there are any. */
static struct rule_table *check_baseline(const struct job *job, const struct prover *there)
{
    const struct site *site = there->site;
    rule_vec missing = planned_missing(job->arena, there->planned, job->product,
                                       rule_table_of_layer(job->arena, site->baseline));
    if (!missing.count)
        return NULL;
    VEC_PUSH(job->arena, &job->out->sites_behind, str_of(site->name));
    add_obstacle(job, str_printf(job->arena,
                                 "the live baseline of %s lacks %zu of the rules, such as '%.*s'",
                                 site->name, missing.count, STR_ARG(missing.items[0].text)));
    struct rule_table *lacking = rule_table_create(job->arena);
    VEC_EACH (const struct rule, rule, &missing)
        rule_table_add(lacking, rule, 0);
    return lacking;
}

static void warn_of_lost_rules(const struct job *job, const struct prover *there)
{
    VEC_EACH (const struct planned_layer, planned, &there->planned->layers[job->product]) {
        struct str id = planned->layer->id;
        if (site_source(there->site, id))
            continue;
        diag_warning(
            there->diags, site_location(there->site, source_find(&there->site->sources, id)),
            "rules-lost",
            "%s is gone while the live baseline lacks its rules: they are not in force", id.ptr);
        diag_set_fix(there->diags, "unless that is meant, apply it again at once, which does "
                                   "change replication; then roll back");
    }
}

static void find_edits(const struct job *job, const struct prover *there)
{
    VEC_EACH (const struct planned_layer, planned, &there->planned->layers[job->product]) {
        const struct site_source *live = site_source(there->site, planned->layer->id);
        const struct layer *dumped = live ? live->source->layer : NULL;
        job->out->rules_out_replace |=
            planned->deployer.len || planned->unrenamed || ships_chart(job);
        if (planned->other_values.len) {
            job->out->values_differ = true;
            add_obstacle(job, str_printf(job->arena,
                                         "on %s, %s was rendered with other values than the "
                                         "baseline: it %s",
                                         there->site->name, planned->layer->id.ptr,
                                         planned->other_values.ptr));
            continue;
        }
        if (!live || layers_are_alike(job->arena, dumped, planned->layer) ||
            (dumped && layers_are_alike(job->arena, dumped, planned->earlier)))
            continue;
        add_once(job->arena, &job->out->edits_to_revert,
                 str_printf(job->arena, "Revert the edits of %s through %s.",
                            planned->layer->id.ptr,
                            planned->deployer.len ? planned->deployer.ptr : "whatever deploys it"));
    }
}

/* What each of the product's ConfigMaps that the site has would hold afterwards. */
static struct ruleset taken_back(const struct job *job, const struct prover *there, enum way way)
{
    struct ruleset after = {0};
    VEC_EACH (const struct planned_layer, planned, &there->planned->layers[job->product]) {
        const struct layer *layer = planned->layer;
        if (!there->site->name || site_source(there->site, layer->id))
            ruleset_put(&after, job->arena,
                        way == WAY_RESTORE && planned->earlier
                            ? planned->earlier
                            : layer_create(job->arena, layer->ns, layer->name, layer->weight));
    }
    return after;
}

/* The place after the nearest earlier line of that kind that the baseline has; or else its head. */
static size_t old_place(const struct chart *baseline, const struct chart_entry *lines, size_t index)
{
    enum rule_kind kind = lines[index].rule.kind;
    while (index-- > 0)
        for (size_t i = 0; lines[index].rule.kind == kind && i < baseline->entries.count; i++)
            if (baseline->entries.items[i].rule.kind == kind &&
                str_eq(baseline->entries.items[i].rule.text, lines[index].rule.text))
                return i + 1;
    return 0;
}

/* Adds the lines to a live baseline as the site's values will print them. Only the product's
 * ConfigMaps show those values now. */
static void bring_back(struct chart *baseline, const struct prover *there,
                       const struct rule_table *lacking)
{
    const struct chart_entry *lines = there->planned->lines;
    for (size_t i = 0; i < there->planned->migration->entries.count; i++) {
        if (!lines[i].active || !rule_table_has(lacking, &lines[i].rule))
            continue;
        size_t place = lines[i].rule.kind == KIND_PRE_SYNC ? old_place(baseline, lines, i)
                                                           : baseline->entries.count;
        VEC_PUSH(there->arena, &baseline->entries, (struct chart_entry){0});
        struct chart_entry *at = &baseline->entries.items[place];
        memmove(at + 1, at, (baseline->entries.count - 1 - place) * sizeof *at);
        *at = (struct chart_entry){lines[i].rule, .active = true};
    }
}

/* lacking is what step 2 brings back to the live baseline, or NULL. */
static void prove_site(const struct job *job, const struct prover *there,
                       const struct rule_table *lacking)
{
    struct rollback *out = job->out;
    const struct site *site = there->site;
    site_baseline_vec baselines = site_baselines(there, &job->restored);
    bool upgrades = out->missing.count || lacking;
    if (lacking && ships_chart(job)) {
        bring_back(&VEC_LAST(&baselines)->chart, there, lacking);
    } else if (lacking) {
        struct live_baseline live =
            live_baseline_compare(job->arena, site, &job->restored, there->planned->moved);
        VEC_LAST(&baselines)->chart = live_baseline_fitted_chart(job->arena, &live, lacking).chart;
    }
    if (upgrades && site->baseline)
        record(&out->restore, job, site, prove_upgrade(there, &job->restored));
    VEC_EACH (const struct site_baseline, baseline, &baselines) {
        if (upgrades)
            record(&out->restore, job, site,
                   prove_restoration(there, &baseline->chart, job->product));
        for (enum way way = 0; way < WAY_COUNT; way++) {
            struct ruleset after = taken_back(job, there, way);
            record(&out->ways[way].proof, job, site,
                   prove_replacement(there, &baseline->chart, &after, ROLLOUT_TAKING_BACK));
        }
    }
}

static void check_site(const struct job *job, const struct prover *there)
{
    const struct site *site = there->site;
    struct str doubt = site_doubt(job->arena, site);
    bool is_accepted = site->baseline && diag_is_accepted(there->diags, "unknown-layer");
    job->out->in_doubt |= doubt.len && !is_accepted;
    if (doubt.len && is_accepted)
        diag_risk(there->diags, site_location(site, NULL), "unknown-layer", "%s", doubt.ptr);
    if (!site->baseline)
        add_obstacle(job, str_printf(job->arena, "on %s, %s", site->name, doubt.ptr));
    const struct rule_table *lacking = site->baseline ? check_baseline(job, there) : NULL;
    if (lacking)
        warn_of_lost_rules(job, there);
    if (site->baseline && job->chart && (job->out->missing.count || lacking)) {
        struct live_baseline live =
            live_baseline_compare(job->arena, site, job->chart, there->planned->moved);
        hot_fixes_report(job->arena, &live, there->planned, false, there->diags);
    }
    find_edits(job, there);
    for (enum way way = 0; way < WAY_COUNT; way++)
        record(&job->out->ways[way].proof, job, site, prove_text_known(there, job->product));
    prove_site(job, there, lacking);
}

typedef VEC(struct prover) prover_vec;

/* One script serves every site. So kubectl is out for a ConfigMap that has a deployer on any, and
 * a command that is not for all of them says which it is for. */
static void write_steps(const struct job *job, const prover_vec *sites, size_t index,
                        const struct planned_layer *planned)
{
    str_vec names = {0}, deployers = {0};
    bool is_immutable = false;
    VEC_EACH (const struct prover, there, sites) {
        const struct planned_layer *same = &there->planned->layers[job->product].items[index];
        if (!str_eq(same->layer->id, planned->layer->id) ||
            (there->site->name && !site_source(there->site, same->layer->id)))
            continue;
        VEC_PUSH(job->arena, &names, str_of(there->site->name));
        const struct site_source *live = site_source(there->site, same->layer->id);
        is_immutable |= live && live->source->configmap->immutable;
        if (same->deployer.len)
            add_once(job->arena, &deployers, same->deployer);
        else if (ships_chart(job))
            add_once(job->arena, &deployers, STR("the product's Helm release"));
    }
    for (enum way way = 0; names.count && way < WAY_COUNT; way++) {
        struct rollback_way *out = &job->out->ways[way];
        if (way == WAY_RESTORE && is_immutable)
            add_once(job->arena, &out->changes,
                     str_printf(job->arena,
                                "%s is immutable, so its data cannot be set: delete it and create "
                                "it anew, while etcd-sync is stopped.",
                                planned->layer->id.ptr));
        else if (deployers.count)
            add_once(
                job->arena, &out->changes,
                undo_change(job->arena, way, planned, str_join(job->arena, &deployers, " and ")));
        else
            add_once(job->arena, &out->commands,
                     undo_command(job->arena, way, planned,
                                  names.count < sites->count ? str_join(job->arena, &names, ", ")
                                                             : STR("")));
    }
}

int rollback_plan(struct rollback *out, const struct prover *prover, size_t product,
                  const struct chart *chart, const site_vec *sites)
{
    struct arena *arena = prover->arena;
    struct job job = {.out = out,
                      .prover = prover,
                      .arena = arena,
                      .product = product,
                      .chart = chart,
                      .restored = migration_chart(arena, prover->planned->migration)};
    *out = (struct rollback){.restore = {PROOF_SAME}};
    for (enum way way = 0; way < WAY_COUNT; way++)
        out->ways[way].proof.result = PROOF_SAME;
    if (chart && restore_lines(&job, chart) < 0)
        return -1;
    if (chart)
        defaults_review(prover, product, &job.restored);
    if (out->missing.count)
        add_obstacle(&job, STR("the chart lacks the rules"));
    if (!chart)
        add_obstacle(&job, STR("no chart was given, and it may lack the rules"));

    prover_vec provers = {0};
    VEC_EACH (const struct site, site, sites) {
        VEC_PUSH(arena, &provers, prover_on_site(prover, site));
        check_site(&job, VEC_LAST(&provers));
    }
    struct site supposed = suppose_site(&job);
    if (!sites->count) {
        add_obstacle(&job, STR("no --cluster was given, and a live baseline may lack the rules"));
        VEC_PUSH(arena, &provers, prover_on_site(prover, &supposed));
        prove_site(&job, VEC_LAST(&provers), NULL);
    }
    if (diags_at_risk(prover->diags))
        add_obstacle(&job, STR("a risk is not accepted"));
    VEC_EACH (const struct prover, there, &provers)
        for (size_t i = 0; i < there->planned->layers[product].count; i++)
            write_steps(&job, &provers, i, &there->planned->layers[product].items[i]);
    if (ships_chart(&job) && out->ways[WAY_DELETE].changes.count)
        VEC_PUSH(
            arena, &out->ways[WAY_DELETE].changes,
            STR("If the release holds nothing but these ConfigMaps, helm uninstall does that."));
    return 0;
}
