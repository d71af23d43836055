#include "audit/trial.h"

#include "audit/checks.h"
#include "audit/collector.h"
#include "audit/remedies.h"

enum { MAX_TRIAL_COUNT = 6 };

/* What is known of one key: a bit for the code of each finding, without the edits and with them. */
struct key_record {
    uint16_t before, after;
    bool is_blamed;
};

struct trial {
    struct arena arena;
    struct pair *pair;
    struct edits *edits;
    struct key_record *records; /* by item_number() */
    bool has_failed;
};

/* The lines of one list. An edit's own line is parsed, as it would be from a ConfigMap. */
static rule_vec edit_list(struct trial *trial, const struct layer *layer, enum rule_kind kind)
{
    struct arena *arena = &trial->arena;
    struct layer added = {0};
    struct intern removed = {arena};
    VEC_EACH (struct edit *const, each, &trial->edits->all) {
        const struct edit *edit = *each;
        if (!edit->is_on_trial || edit->layer != layer || edit->kind != kind)
            continue;
        if (edit->type == EDIT_REMOVE)
            intern_add(&removed, edit->text, NULL);
        else
            layer_add_rule(&added, arena, kind, edit->text, NO_LOCATION, STR(""),
                           &(struct diags){arena});
    }
    VEC_EACH (const struct rule, rule, &layer->rules[kind])
        if (intern_find(&removed, rule->text) == INTERN_ABSENT)
            VEC_PUSH(arena, &added.rules[kind], *rule);
    return added.rules[kind];
}

/* Gives an empty set if there is nothing to try. */
static struct ruleset apply_remedies(struct trial *trial, const struct findings *findings)
{
    struct ruleset set = {0};
    bool has_edits = false;
    VEC_EACH (struct edit *, edit, &trial->edits->all)
        (*edit)->is_on_trial = false;
    VEC_EACH (const struct finding_group, group, &findings->groups)
        VEC_EACH (const struct finding, finding, &group->findings)
            for (size_t i = 0; finding->remedy && i < finding->remedy->count; i++)
                has_edits = finding->remedy->edits[i]->is_on_trial = true;
    for (size_t i = 0; has_edits && i < trial->pair->decider->set.layers.count; i++) {
        const struct layer *layer = trial->pair->decider->set.layers.items[i];
        struct layer *edited = arena_copy(&trial->arena, layer, 1, sizeof *layer);
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            edited->rules[kind] = edit_list(trial, layer, kind);
        VEC_PUSH(&trial->arena, &set.layers, edited);
    }
    return set;
}

static struct key_record *record_of(const struct trial *trial, const struct item *item)
{
    return &trial->records[item_number(trial->pair, item)];
}

static uint16_t code_bit(const struct finding *finding)
{
    return (uint16_t)(1U << causes[finding->common->cause].code);
}

static void blame(struct trial *trial, const struct str *key)
{
    const struct item *item = key ? cluster_find(&trial->pair->clusters[PRIMARY], *key) : NULL;
    if (item)
        record_of(trial, item)->is_blamed = true;
}

static void find_new_losses(struct trial *trial, const struct findings *found)
{
    VEC_EACH (const struct finding_group, group, &found->groups) {
        VEC_EACH (const struct finding, finding, &group->findings) {
            struct key_record *record = record_of(trial, finding->item);
            record->after |= code_bit(finding);
            if (weight_of(finding->common) < WEIGHT_LOSS || record->before & code_bit(finding))
                continue;
            trial->has_failed = record->is_blamed = true;
            blame(trial, finding->related);
            blame(trial, finding->root);
        }
    }
    VEC_EACH (struct edit *, edit, &trial->edits->all)
        if ((*edit)->is_on_trial && (*edit)->target && record_of(trial, (*edit)->target)->is_blamed)
            (*edit)->is_barred = true;
}

static bool is_mended(const struct trial *trial, const struct finding *finding)
{
    const struct item *item = finding->item;
    if (!item || list_of(finding->common) == LIST_SURPLUS)
        return decider_decide(trial->pair->decider, &(struct event){EVENT_DELETE, *finding->key})
                   .action == ACTION_DELETE;
    if (finding->remedy->leaves_it_behind)
        return !item->present && !(record_of(trial, item)->after & code_bit(finding));
    if (finding->root && (!item->present || item->fate != FATE_KEPT))
        return false;
    return !(record_of(trial, item)->after & code_bit(finding));
}

static void judge(struct trial *trial, const struct findings *findings)
{
    struct findings found = {{&trial->arena}};
    trial->records = ARENA_ARRAY(&trial->arena, struct key_record, pair_item_count(trial->pair));
    VEC_EACH (const struct finding_group, group, &findings->groups)
        VEC_EACH (const struct finding, finding, &group->findings)
            if (finding->item)
                record_of(trial, finding->item)->before |= code_bit(finding);
    collector_run(&found, trial->pair);
    check_copies(&found, trial->pair);
    check_encryption(&found, trial->pair);
    find_new_losses(trial, &found);
    VEC_EACH (const struct finding_group, group, &findings->groups) {
        VEC_EACH (const struct finding, finding, &group->findings) {
            if (!finding->remedy || is_mended(trial, finding))
                continue;
            trial->has_failed = true;
            for (size_t i = 0; i < finding->remedy->count; i++)
                finding->remedy->edits[i]->is_barred = true;
        }
    }
}

/* After a failure, leaves the pair as the real rules have it. */
static bool remedies_pass(const struct findings *findings, struct edits *edits,
                          struct str kvs_separator)
{
    struct trial trial = {.pair = edits->pair, .edits = edits};
    struct decider *real = trial.pair->decider, edited;
    struct ruleset set = apply_remedies(&trial, findings);
    if (set.layers.count)
        trial.has_failed = decider_compile(&edited, &trial.arena, &set, real->reading,
                                           kvs_separator, &(struct diags){&trial.arena}) < 0;
    if (set.layers.count && !trial.has_failed) {
        pair_decide(trial.pair, &edited);
        judge(&trial, findings);
    }
    trial.pair->decider = real;
    if (trial.has_failed) {
        struct findings again = {{&trial.arena}};
        pair_decide(trial.pair, real);
        collector_run(&again, trial.pair);
        check_copies(&again, trial.pair);
    }
    arena_release(&trial.arena);
    return !trial.has_failed;
}

void offer_remedies(struct findings *findings, struct pair *pair, struct str kvs_separator)
{
    struct arena scratch = {0};
    struct edits edits = {pair, {&scratch}};
    bool passed = false;
    for (size_t i = 0; i < MAX_TRIAL_COUNT && !passed; i++) {
        remedies_plan(findings, &edits);
        passed = remedies_pass(findings, &edits, kvs_separator);
    }
    for (size_t i = 0; !passed && i < findings->groups.count; i++)
        VEC_EACH (struct finding, finding, &findings->groups.items[i].findings)
            finding->remedy = NULL;
    arena_release(&scratch);
}
