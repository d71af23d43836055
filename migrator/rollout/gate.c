#include "rollout/gate.h"

#include "base/duration.h"
#include "base/timestamp.h"
#include "rollout/charts_on_site.h"
#include "rollout/defaults.h"
#include "rollout/hot_fixes.h"
#include "rollout/premises.h"
#include "rollout/progress.h"

#include <assert.h>

#define DUMP_AGAIN "wait until etcd-sync has processed it, and dump again"
#define PLAN_AGAIN "plan again: 'syncrules migrate --cluster' with this dump"

struct wait {
    const struct site_source *last;
    int64_t seconds;
};

struct check {
    const struct gate *gate;
    struct wait *wait;
    struct prover prover; /* on the site */
    const struct site *site;
    struct arena *arena;
    struct diags *diags;
    enum gate_result result;
};

#define refuse(check, ...) \
    ((check)->result = GATE_CLOSED, (void)diag_add((check)->diags, SEVERITY_ERROR, __VA_ARGS__))

static void review_lines(const struct gate *gate, size_t product)
{
    const struct planned *planned = gate->prover.planned;
    struct diags *diags = gate->prover.diags;
    struct rule_table *present = rule_table_create(gate->prover.arena);
    VEC_EACH (const struct chart_entry, entry, &gate->chart->entries) {
        const struct rule *rule = &entry->rule;
        rule_table_add(present, rule, 0);
        if (planned_product_of(planned, rule) != product ||
            planned_entry_of(planned, gate->chart, entry) != NO_INDEX ||
            rule_table_has(planned->kept, rule))
            continue;
        diag_warning(diags, rule->loc, "line-stays", "'%.*s' stays in the chart, because %s",
                     STR_ARG(rule->text),
                     has_chart(&planned->migration->products.items[product])
                         ? "it is no longer written as in the product's chart"
                     : entry->tests.count ? "it now stands under a condition"
                                          : "it is no longer a plain line");
        diag_set_fix(diags, "the product's ConfigMap holds it as the plan had it; if that is "
                            "right, delete this line by hand");
    }
    /* One that prints other values now is still there, and has had its warning. */
    VEC_EACH (const struct entry, entry, &planned->migration->entries)
        if (entry->product == product && defaults_reprinted(planned->migration, entry, gate->chart))
            rule_table_add(present, &entry->line.rule, 0);
    rule_vec gone = planned_missing(gate->prover.arena, planned, product, present);
    if (gone.count)
        diag_note(diags, (struct location){gate->chart->file}, "already-gone",
                  "%zu of the product's rules %s already left the chart, such as '%.*s'",
                  gone.count, plural(gone.count, "has", "have"), STR_ARG(gone.items[0].text));
}

static enum gate_result review_chart(const struct gate *gate)
{
    VEC_EACH (const size_t, product, &gate->products)
        defaults_review(&gate->prover, *product, gate->chart);
    VEC_EACH (const size_t, product, &gate->products)
        review_lines(gate, *product);
    if (gate->chart->has_one_rendering && gate->chart->as_rendered &&
        !gate->prover.planned->migration->has_one_rendering)
        diag_warning(gate->prover.diags, (struct location){gate->chart->file}, "one-rendering",
                     "not every branch of the chart is known now, so the proof covers this "
                     "rendering and the live baselines, not every setting of the switches");
    bool is_covered =
        chart_require_no_doubt(gate->chart, gate->prover.diags) == 0 &&
        premises_hold_in_chart(gate->prover.planned->migration, gate->chart, gate->prover.diags);
    return is_covered ? GATE_OPEN : GATE_CLOSED;
}

/* The ConfigMap that will be the last to have been accepted for long enough. */
static void note_age(struct check *check, const struct site_source *live)
{
    int64_t left = live->accepted_at + check->gate->stable_for - check->site->taken_at;
    if (!live->accepted_at) {
        refuse(check, live->source->configmap->loc, "not-stable",
               "%s has no readable " ANNOTATION_PROCESSED_AT, live->source->id.ptr);
        diag_set_fix(check->diags, DUMP_AGAIN);
    } else if (left > check->wait->seconds) {
        *check->wait = (struct wait){live, left};
    }
}

static void report_wait(const struct gate *gate, struct wait wait)
{
    struct arena *arena = gate->prover.arena;
    const struct source *source = wait.last->source;
    diag_error(gate->prover.diags, source->configmap->loc, "not-stable",
               "%s was accepted at %s, which is not %s before this dump", source->id.ptr,
               timestamp_text(arena, wait.last->accepted_at).ptr,
               duration_text(arena, gate->stable_for).ptr);
    diag_set_fix(gate->prover.diags, "take the dumps %s later, at %s, or lower --stable-for",
                 duration_text(arena, wait.seconds).ptr,
                 timestamp_text(arena, wait.last->accepted_at + gate->stable_for).ptr);
}

static void check_accepted(struct check *check, const struct planned_layer *planned)
{
    struct str id = planned->layer->id;
    const struct site_source *live = site_source(check->site, id);
    const struct source *source = source_find(&check->site->sources, id);
    struct location loc = site_location(check->site, source);
    if (!live) {
        refuse(check, loc, "not-applied", "%s %s", id.ptr,
               source ? "lacks the label " LABEL_ENABLED : "is not in this cluster");
        diag_set_fix(check->diags, "apply it there, as the product's PR.md says");
    } else if (live->standing != STANDING_REJECTED &&
               site_awaits(check->arena, check->site, planned)) {
        refuse(check, loc, "not-applied", "%s is still as an earlier round left it", id.ptr);
        diag_set_fix(check->diags, "apply this round's version, as the product's PR.md says");
    } else if (live->standing == STANDING_ACCEPTED) {
        note_age(check, live);
    } else {
        static const char *const fixes[] = {
            [STANDING_REJECTED] = "mend it, " DUMP_AGAIN,
            [STANDING_TERMINATING] = "apply it again once it has gone",
            [STANDING_STALE] = DUMP_AGAIN,
            [STANDING_NO_STATUS] = (DUMP_AGAIN "; 'syncrules status' says more")};
        refuse(check, loc, live->standing == STANDING_STALE ? "stale-status" : "not-accepted",
               "%s %s", id.ptr, live->trouble.ptr);
        diag_set_fix(check->diags, "%s", fixes[live->standing]);
    }
}

static void check_other_source(struct check *check, const struct site_source *live)
{
    static const char *const codes[] = {[STANDING_REJECTED] = "source-rejected",
                                        [STANDING_TERMINATING] = "terminating",
                                        [STANDING_STALE] = "stale-status",
                                        [STANDING_NO_STATUS] = "no-status"};
    const struct source *source = live->source;
    if (live->unknown) {
        refuse(check, source->configmap->loc, codes[live->standing],
               "%s %s; its version in force is unknown", source->id.ptr, live->trouble.ptr);
        diag_set_fix(check->diags, "%s; or give this site's last snapshot.json as --previous",
                     live->standing == STANDING_REJECTED ? "mend it" : DUMP_AGAIN);
    } else if (live->standing != STANDING_ACCEPTED &&
               (live->standing != STANDING_NO_STATUS || live->unsettled)) {
        diag_warning(check->diags, source->configmap->loc, codes[live->standing],
                     "%s %s; the proof %s", source->id.ptr, live->trouble.ptr,
                     live->unsettled ? "covers it in force as it is, and not"
                                     : "takes what --previous has of it");
    }
}

static bool is_gated(const struct check *check, struct str id)
{
    VEC_EACH (const size_t, product, &check->gate->products)
        if (planned_owns(check->prover.planned, *product, id))
            return true;
    return false;
}

static void check_baseline(struct check *check)
{
    const struct site *site = check->site;
    const struct site_source *source = site_source(site, site->baseline_id);
    if (site->baseline) {
        struct live_baseline live = live_baseline_compare(check->arena, site, check->gate->chart,
                                                          check->prover.planned->moved);
        /* Given values that do not explain the dump are not the site's. */
        hot_fixes_report(check->arena, &live, check->prover.planned, site->rendering != NULL,
                         check->diags);
        report_retired(&check->prover);
        if (!premises_hold(&check->prover, true))
            check->result = GATE_CLOSED;
    } else if (!source || !source->unknown) {
        refuse(check, site_location(site, NULL), "no-baseline",
               "no live baseline %s is known here, so a hot-fix could not be seen",
               site->baseline_id.ptr);
        diag_set_fix(check->diags, "it has no label, so dump without a selector: kubectl get cm -A "
                                   "-o yaml --show-managed-fields");
    }
}

/* False, with an error, unless the proof holds. */
static bool require_proof(struct check *check, struct rollout_proof proof, const char *code,
                          struct str what, const char *fix)
{
    struct location loc = site_location(check->site, NULL);
    if (proof.result == PROOF_DIFFERENT) {
        refuse(check, loc, code, "%s: %.*s", what.ptr, STR_ARG(proof.failure));
        diag_set_fix(check->diags, "%s", fix);
    } else if (proof.result == PROOF_UNDECIDED) {
        report_undecided(check->diags, loc, "the clean-up", proof);
        if (check->result == GATE_OPEN)
            check->result = GATE_UNDECIDED;
    }
    return proof.result == PROOF_SAME;
}

/* The live layer, with the plan's rules that it has lost. A moved rule that has left the chart too
 * was dropped on purpose, and an earlier round's rules are not this plan's business. */
static struct layer *with_lost_rules(const struct check *check, size_t product,
                                     const struct layer *live, const struct planned_layer *planned,
                                     const struct rule **first)
{
    struct arena *arena = check->arena;
    const struct rule_table *moved = check->prover.planned->moved;
    const struct rule_table *in_live = rule_table_of_layer(arena, live);
    const struct rule_table *in_chart =
        rule_table_of_layer(arena, chart_layer(arena, check->gate->chart));
    struct layer *mended = layer_create(arena, live->ns, live->name, live->weight);
    mended->migrated_as = live->migrated_as;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct rule, rule, &live->rules[kind])
            VEC_PUSH(arena, &mended->rules[kind], *rule);
        VEC_EACH (const struct rule, rule, &planned->layer->rules[kind]) {
            if (rule_table_has(in_live, rule) || layer_has_rule(planned->earlier, rule) ||
                (rule_table_find(moved, rule) == product && !rule_table_has(in_chart, rule)))
                continue;
            VEC_PUSH(arena, &mended->rules[kind], *rule);
            *first = *first ? *first : rule;
        }
    }
    return mended;
}

/* A layer that is asked before the baseline changes replication the moment that it loses a rule.
 * The cut would then change nothing more, and still take away the last copy. */
static void check_edits(struct check *check, size_t product, const struct planned_layer *planned)
{
    const struct layer *live = ruleset_find(&check->site->others, planned->layer->id);
    if (site_awaits(check->arena, check->site, planned) ||
        layers_are_alike(check->arena, live, planned->layer))
        return;
    diag_warning(check->diags, live->loc, "drifted",
                 "%s was edited since the plan; the proof takes it as it is", live->id.ptr);
    const struct rule *first = NULL;
    struct ruleset mended = {0};
    ruleset_put(&mended, check->arena, with_lost_rules(check, product, live, planned, &first));
    if (first)
        require_proof(
            check, prove_replacement(&check->prover, check->gate->chart, &mended, ROLLOUT_FORWARD),
            "lost-rule",
            str_printf(check->arena,
                       "%s has lost planned rules, such as '%.*s', and putting them back "
                       "changes a verdict",
                       live->id.ptr, STR_ARG(first->text)),
            "apply the plan's version again; or, if it is meant, " PLAN_AGAIN
            ", after deleting a dropped line from the chart too");
}

static bool is_applied(const struct check *check, size_t product)
{
    VEC_EACH (const struct planned_layer, planned, &check->prover.planned->layers[product])
        if (site_awaits(check->arena, check->site, planned))
            return false;
    return true;
}

/* False, with an error, if the product's cut alone is known to change replication. */
static bool check_cut(struct check *check, const struct site_baseline *baseline, size_t product)
{
    struct rollout_proof cut = prove_cut(&check->prover, &baseline->chart, product);
    struct str name = check->prover.planned->migration->products.items[product].name;
    return cut.result != PROOF_DIFFERENT ||
           require_proof(check, cut, "unsafe-cut",
                         str_printf(check->arena,
                                    "with %s, cleaning up %.*s would change replication",
                                    baseline->name, STR_ARG(name)),
                         "undo the edit that this depends on, or " PLAN_AGAIN);
}

/* One proof covers all that is ahead. If it fails, smaller ones say whether a cut is at fault. */
static bool check_remaining(struct check *check, const struct site_baseline *baseline)
{
    struct rollout_proof whole = prove_remaining(&check->prover, &baseline->chart);
    bool cuts_are_safe = true;
    VEC_EACH (const size_t, product, &check->gate->products)
        if (whole.result != PROOF_SAME && is_applied(check, *product))
            cuts_are_safe &= check_cut(check, baseline, *product);
    return cuts_are_safe &&
           require_proof(
               check, whole, "plan-outdated",
               str_printf(check->arena,
                          "with %s, a remaining step of the plan would change replication",
                          baseline->name),
               "undo the edit that this depends on, or " PLAN_AGAIN);
}

/* The cut would make final what the product's ConfigMaps have changed, or will once the site has
 * today's chart. */
static void check_applied(struct check *check, size_t product)
{
    const index_vec products = {&product, 1};
    struct rollout_proof applied = prove_applied(&check->prover, NULL, &products);
    if (is_renamed(&check->prover, product) && applied.result != PROOF_SAME) {
        require_proof(check, applied, "unsafe-rename",
                      STR("the renamed ConfigMaps have changed replication here, and the cut would "
                          "make that final"),
                      "deploy them under names that sort as the plan's do, or set 'name:' in "
                      "products.yaml and plan again");
        return;
    }
    if (applied.result == PROOF_SAME)
        applied = prove_applied(&check->prover, check->gate->chart, &products);
    report_if_changed(&check->prover, product, applied);
    if (applied.result == PROOF_UNDECIDED)
        require_proof(check, applied, NULL, STR(""), NULL);
}

static void check_proofs(struct check *check)
{
    const struct gate *gate = check->gate;
    VEC_EACH (const size_t, product, &gate->products)
        if (!require_proof(check, prove_text_known(&check->prover, *product), NULL, STR(""), NULL))
            return;
    VEC_EACH (const size_t, product, &gate->products)
        VEC_EACH (const struct planned_layer, planned, &check->prover.planned->layers[*product])
            check_edits(check, *product, planned);
    VEC_EACH (const size_t, product, &gate->products)
        check_applied(check, *product);
    if (!require_proof(check, prove_upgrade(&check->prover, gate->chart), "site-behind",
                       STR("this site cannot take the clean-ups that the chart has had already"),
                       "have that product's ConfigMaps applied and accepted here first"))
        return;
    site_baseline_vec baselines = site_baselines(&check->prover, gate->chart);
    VEC_EACH (const struct site_baseline, baseline, &baselines)
        if (!check_remaining(check, baseline))
            return;
}

static enum gate_result check_site(const struct gate *gate, const struct site *site,
                                   struct wait *wait)
{
    struct prover prover = gate->prover;
    prover.chart = gate->chart;
    struct check check = {.gate = gate,
                          .wait = wait,
                          .prover = prover_on_site(&prover, site),
                          .site = site,
                          .arena = gate->prover.arena,
                          .diags = gate->prover.diags,
                          .result = GATE_OPEN};
    VEC_EACH (const size_t, product, &gate->products)
        VEC_EACH (const struct planned_layer, layer, &check.prover.planned->layers[*product])
            check_accepted(&check, layer);
    for (size_t i = 0; i < site->sources.count; i++)
        if (site->standings[i].source && !is_gated(&check, site->sources.items[i].id))
            check_other_source(&check, &site->standings[i]);
    check_baseline(&check);
    bool same_values = true;
    VEC_EACH (const size_t, product, &gate->products)
        same_values &= charts_check_values(check.prover.planned, site, *product, check.diags);
    if (!same_values)
        return GATE_CLOSED;
    if (site_doubt(check.arena, site).len)
        assert(check.result == GATE_CLOSED); /* each doubt has had its error */
    else
        check_proofs(&check);
    return check.result;
}

enum gate_result gate_check(const struct gate *gate, const site_vec *sites)
{
    struct wait wait = {0};
    enum gate_result result = review_chart(gate);
    VEC_EACH (const struct site, site, sites) {
        enum gate_result here = check_site(gate, site, &wait);
        result = here < result ? here : result;
    }
    if (wait.last)
        report_wait(gate, wait);
    return wait.last || diags_at_risk(gate->prover.diags) ? GATE_CLOSED : result;
}
