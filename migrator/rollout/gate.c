#include "rollout/gate.h"

#include "base/duration.h"
#include "base/timestamp.h"
#include "rollout/observed.h"

#define DUMP_AGAIN "wait until etcd-sync has processed it, and dump again"
#define PLAN_AGAIN "plan again: 'syncrules migrate --with' this dump"

struct check {
    const struct gate *gate;
    const struct site *site;
    struct arena *arena;
    struct diags *diags;
    struct str product;
    enum gate_result result;
};

#define refuse(check, ...) \
    ((check)->result = GATE_CLOSED, (void)diag_add((check)->diags, SEVERITY_ERROR, __VA_ARGS__))

void gate_review_chart(const struct gate *gate)
{
    const struct planned *planned = gate->prover.planned;
    struct diags *diags = gate->prover.diags;
    struct rule_table *present = rule_table_create(gate->prover.arena);
    VEC_EACH (const struct chart_entry, entry, &gate->chart->entries) {
        const struct rule *rule = &entry->rule;
        rule_table_add(present, rule, 0);
        if (entry->pin == PIN_NONE || planned_product_of(planned, rule) != gate->product ||
            rule_table_has(planned->kept, rule))
            continue;
        diag_warning(diags, rule->loc, "line-stays", "'%.*s' stays in the chart, because %s",
                     STR_ARG(rule->text),
                     entry->tests.count ? "it now stands under a condition"
                                        : "it is no longer a plain line");
        diag_set_fix(diags, "the product's ConfigMap holds it under every setting; if that is "
                            "right, delete this line by hand");
    }
    rule_vec gone = planned_missing(gate->prover.arena, planned, gate->product, present);
    if (gone.count)
        diag_note(diags, (struct location){gate->chart->file}, "already-gone",
                  "%zu of the product's rules %s already left the chart, such as '%.*s'",
                  gone.count, plural(gone.count, "has", "have"), STR_ARG(gone.items[0].text));
    if (gate->chart->rendered && !planned->migration->rendered)
        diag_warning(diags, (struct location){gate->chart->file}, "one-rendering",
                     "the chart now needs Helm, so the proof covers this one rendering and the "
                     "live baselines, not every setting of the switches");
}

static void check_age(struct check *check, const struct source *source, int64_t processed_at)
{
    struct arena *arena = check->arena;
    struct location loc = source->configmap->loc;
    int64_t changed_at = source->configmap->data_changed_at;
    int64_t stable_at = processed_at + check->gate->stable_for;
    if (!processed_at) {
        refuse(check, loc, "not-stable", "%s has no readable " ANNOTATION_PROCESSED_AT,
               source->id.ptr);
        diag_set_fix(check->diags, DUMP_AGAIN);
    } else if (changed_at > processed_at) {
        refuse(check, loc, "stale-status",
               "the data of %s was written at %s, after it was last processed at %s",
               source->id.ptr, timestamp_text(arena, changed_at).ptr,
               timestamp_text(arena, processed_at).ptr);
        diag_set_fix(check->diags, DUMP_AGAIN);
    } else if (check->gate->now < stable_at) {
        refuse(check, loc, "not-stable", "%s was accepted at %s, which is not yet %s ago",
               source->id.ptr, timestamp_text(arena, processed_at).ptr,
               duration_text(arena, check->gate->stable_for).ptr);
        diag_set_fix(check->diags, "come back in %s, or lower --stable-for",
                     duration_text(arena, stable_at - check->gate->now).ptr);
    }
}

static void check_accepted(struct check *check, const struct planned_layer *planned)
{
    const char *id = planned->layer->id.ptr;
    const struct source *source = source_find(&check->site->sources, planned->layer->id);
    struct location loc = site_location(check->site, source);
    if (!source || source->status == SOURCE_UNSELECTED) {
        refuse(check, loc, "not-applied", "%s %s", id,
               source ? "lacks the label " LABEL_ENABLED : "is not in this cluster");
        diag_set_fix(check->diags, "apply it there, as the product's PR.md says");
        return;
    }
    struct observed observed = observed_read(check->arena, source);
    if (source_find(&check->site->rejected, source->id)) {
        refuse(check, loc, "not-accepted", "%s is rejected: %.*s", id,
               STR_ARG(site_rejection(check->arena, source)));
        diag_set_fix(check->diags, "mend it, " DUMP_AGAIN);
    } else if (site_awaits(check->arena, check->site, planned)) {
        refuse(check, loc, "not-applied", "%s is still as an earlier round left it", id);
        diag_set_fix(check->diags, "apply this round's version, as the product's PR.md says");
    } else if (observed.status == OBSERVED_NONE) {
        refuse(check, loc, "not-accepted", "%s has no status: it has not been accepted", id);
        diag_set_fix(check->diags, DUMP_AGAIN "; 'syncrules status' says more");
    } else if (observed.staleness.len) {
        refuse(check, loc, "stale-status", "the 'accepted' of %s is stale: %s", id,
               observed.staleness.ptr);
        diag_set_fix(check->diags, DUMP_AGAIN);
    } else {
        check_age(check, source, observed.processed_at);
    }
}

static void check_other_source(struct check *check, const struct source *source)
{
    const struct site *site = check->site;
    struct location loc = source->configmap->loc;
    if (!source_find(&site->rejected, source->id)) {
        struct observed observed = observed_read(check->arena, source);
        if (observed.status == OBSERVED_NONE && !source->layer->is_baseline)
            diag_warning(check->diags, loc, "no-status",
                         "the proof takes %s as in force, but it has no status", source->id.ptr);
        if (observed.staleness.len)
            diag_warning(check->diags, loc, "stale-status",
                         "the proof takes %s as it is, but its 'accepted' is stale: %s",
                         source->id.ptr, observed.staleness.ptr);
    } else if (site->has_previous) {
        diag_warning(check->diags, loc, "source-rejected",
                     "%s is rejected; the proof takes what --previous has of it", source->id.ptr);
    } else {
        refuse(check, loc, "source-rejected",
               "%s is rejected, so its version in force is unknown: %.*s", source->id.ptr,
               STR_ARG(site_rejection(check->arena, source)));
        diag_set_fix(check->diags, "mend it, or give this site's last snapshot.json as --previous");
    }
}

static void check_baseline(struct check *check)
{
    const struct gate *gate = check->gate;
    const struct site *site = check->site;
    struct str id = layer_id(check->arena, gate->chart->ns, gate->chart->name);
    if (site->baseline) {
        struct live_baseline live = live_baseline_compare(check->arena, site, gate->chart);
        live_baseline_report(check->arena, &live, gate->prover.planned, check->diags);
    } else if (site->has_previous || !source_find(&site->rejected, id)) {
        refuse(check, site_location(site, NULL), "no-baseline",
               "no live baseline %s is known here, so a hot-fix could not be seen", id.ptr);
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
        diag_error(check->diags, loc, "undecided", "the proof is undecided: %.*s",
                   STR_ARG(proof.failure));
        diag_set_fix(check->diags, "simplify the rules there, or raise --budget");
        if (check->result == GATE_OPEN)
            check->result = GATE_UNDECIDED;
    }
    return proof.result == PROOF_SAME;
}

/* The live layer, with the plan's rules that it has lost. A moved rule that has left the chart too
 * was dropped on purpose, and an earlier round's rules are not this plan's business. */
static struct layer *with_lost_rules(const struct check *check, const struct layer *live,
                                     const struct planned_layer *planned, const struct rule **first)
{
    struct arena *arena = check->arena;
    const struct rule_table *moved = check->gate->prover.planned->moved;
    const struct rule_table *in_live = rule_table_of_layer(arena, live);
    const struct rule_table *in_chart =
        rule_table_of_layer(arena, chart_layer(arena, check->gate->chart));
    struct layer *mended = layer_create(arena, live->ns, live->name, live->weight);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct rule, rule, &live->rules[kind])
            VEC_PUSH(arena, &mended->rules[kind], *rule);
        VEC_EACH (const struct rule, rule, &planned->layer->rules[kind]) {
            if (rule_table_has(in_live, rule) || layer_has_rule(planned->earlier, rule) ||
                (rule_table_find(moved, rule) == check->gate->product &&
                 !rule_table_has(in_chart, rule)))
                continue;
            VEC_PUSH(arena, &mended->rules[kind], *rule);
            *first = *first ? *first : rule;
        }
    }
    return mended;
}

/* A layer that is asked before the baseline changes replication the moment that it loses a rule.
 * The cut would then change nothing more, and still take away the last copy. */
static void check_edits(struct check *check, const struct planned_layer *planned)
{
    const struct layer *live = ruleset_find(&check->site->others, planned->layer->id);
    if (site_awaits(check->arena, check->site, planned) ||
        layers_are_alike(check->arena, live, planned->layer))
        return;
    diag_warning(check->diags, live->loc, "drifted",
                 "%s was edited since the plan; the proof takes it as it is", live->id.ptr);
    const struct rule *first = NULL;
    struct ruleset mended = {0};
    ruleset_put(&mended, check->arena, with_lost_rules(check, live, planned, &first));
    if (first)
        require_proof(check,
                      prove_layers_needless(&check->gate->prover, check->gate->chart, &mended,
                                            &check->site->others),
                      "lost-rule",
                      str_printf(check->arena,
                                 "%s has lost planned rules, such as '%.*s', and putting them back "
                                 "changes a verdict",
                                 live->id.ptr, STR_ARG(first->text)),
                      "apply the plan's version again; or, if it is meant, " PLAN_AGAIN
                      ", after deleting a dropped line from the chart too");
}

/* One proof covers all that is ahead. If it fails, a smaller one says whether the cut is at fault.
 */
static bool check_remaining(struct check *check, const struct site_baseline *baseline, bool applied)
{
    const struct prover *prover = &check->gate->prover;
    struct rollout_proof whole = prove_remaining(prover, check->site, &baseline->chart);
    if (whole.result != PROOF_SAME && applied) {
        struct rollout_proof cut = prove_lines_needless(prover, &baseline->chart,
                                                        check->gate->product, &check->site->others);
        if (cut.result == PROOF_DIFFERENT)
            return require_proof(check, cut, "unsafe-cut",
                                 str_printf(check->arena,
                                            "with %s, cleaning up %.*s would change replication",
                                            baseline->name, STR_ARG(check->product)),
                                 "undo the edit that this depends on, or " PLAN_AGAIN);
    }
    return require_proof(
        check, whole, "plan-outdated",
        str_printf(check->arena, "with %s, a remaining step of the plan would change replication",
                   baseline->name),
        "undo the edit that this depends on, or " PLAN_AGAIN);
}

/* Without a status, etcd-sync may never have loaded a ConfigMap: no clean-up may rest on it. */
static bool check_upgrade(struct check *check)
{
    struct site certain = *check->site;
    certain.others = (struct ruleset){0};
    for (size_t i = 0; i < check->site->others.layers.count; i++) {
        const struct layer *layer = check->site->others.layers.items[i];
        const struct source *source = source_find(&certain.sources, layer->id);
        if (source->status == SOURCE_REJECTED ||
            observed_read(check->arena, source).status != OBSERVED_NONE)
            VEC_PUSH(check->arena, &certain.others.layers, layer);
    }
    return require_proof(check, prove_upgrade(&check->gate->prover, &certain, check->gate->chart),
                         "site-behind",
                         STR("this site cannot take the clean-ups that the chart has had already"),
                         "have that product's ConfigMaps applied and accepted here first");
}

static void check_proofs(struct check *check)
{
    const struct gate *gate = check->gate;
    const struct site *site = check->site;
    bool applied = true;
    VEC_EACH (const struct planned_layer, planned, &gate->prover.planned->layers[gate->product]) {
        applied &= !site_awaits(check->arena, site, planned);
        check_edits(check, planned);
    }
    if (site->baseline && !check_upgrade(check))
        return;
    site_baseline_vec baselines = site_baselines(&gate->prover, site, gate->chart);
    VEC_EACH (const struct site_baseline, baseline, &baselines)
        if (!check_remaining(check, baseline, applied))
            return;
}

enum gate_result gate_check_site(const struct gate *gate, const struct site *site)
{
    const struct planned *planned = gate->prover.planned;
    struct check check = {.gate = gate,
                          .site = site,
                          .arena = gate->prover.arena,
                          .diags = gate->prover.diags,
                          .product = planned->migration->products.items[gate->product].name,
                          .result = GATE_OPEN};
    VEC_EACH (const struct planned_layer, layer, &planned->layers[gate->product])
        check_accepted(&check, layer);
    VEC_EACH (const struct source, source, &site->sources)
        if (source->status != SOURCE_UNSELECTED &&
            !planned_owns(planned, gate->product, source->id))
            check_other_source(&check, source);
    check_baseline(&check);
    /* Without the versions in force there is nothing to prove. Either way it is closed by now. */
    if (!site->rejected.count || site->has_previous)
        check_proofs(&check);
    return check.result;
}
