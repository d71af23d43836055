#include "plan/plan.h"

#include "plan/draft.h"
#include "plan/own_keys.h"

/* A ConfigMap of ours must never replace the baseline itself. */
static void rule_out_name_clashes(struct draft *draft)
{
    const struct migration *migration = draft->migration;
    for (size_t i = 0; i < draft->units.count; i++) {
        struct unit *unit = draft->units.items[i];
        for (size_t place = 0; place < SLOT_COUNT; place++) {
            const struct layer *layer = unit->product->slots[place].layer;
            if (str_eq(layer->ns, migration->baseline_ns) &&
                str_eq(layer->name, migration->baseline_name)) {
                unit->barred = true;
                unit->reason = FIXED_PHRASE("name-clash");
            }
        }
    }
}

/* Moves every unit that has no reason to stay, as a person would without this tool. */
static void split_plainly(struct draft *draft)
{
    for (size_t i = 0; i < draft->units.count; i++) {
        struct unit *unit = draft->units.items[i];
        if (unit->rule->kind == KIND_PRE_SYNC || unit->barred)
            continue;
        bool lifted_earlier =
            layer_has_rule(unit->product->slots[PLACE_OVERRIDE].existing, unit->rule);
        draft_move(draft, unit, lifted_earlier ? PLACE_OVERRIDE : PLACE_RULES);
        if (lifted_earlier)
            unit->reason = FIXED_PHRASE("earlier-override");
    }
}

static size_t data_len(const struct slot *slot)
{
    size_t len = 0;
    for (enum rule_kind kind = 0; slot->existing && kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &slot->existing->rules[kind])
            len += rule->text.len + 1;
    for (size_t i = 0; i < slot->guards.count; i++)
        len += slot->guards.items[i]->unit ? slot->guards.items[i]->line.rule.text.len + 1 : 0;
    for (size_t i = 0; i < slot->product->units.count; i++) {
        const struct unit *unit = slot->product->units.items[i];
        if (unit->place == slot->place && !layer_has_rule(slot->existing, unit->rule))
            len += unit->rule->text.len + 1;
    }
    return len;
}

/* Pre-sync lines are spared: taking one back could reorder the list. */
static void keep_overflow(struct draft *draft, const struct slot *slot)
{
    size_t len = data_len(slot);
    for (size_t i = slot->product->units.count; i-- > 0 && len > CONFIGMAP_MAX_DATA_LEN;) {
        struct unit *unit = slot->product->units.items[i];
        if (unit->place != slot->place || unit->rule->kind == KIND_PRE_SYNC ||
            layer_has_rule(slot->existing, unit->rule))
            continue;
        len -= unit->rule->text.len + 1;
        draft_keep(draft, unit,
                   PHRASE(draft->arena, "too-large", TEXT_ARGUMENT("configMap", slot->layer->id)));
    }
}

/* A guard that could be shown neither needless nor needed has no example to explain it. And the
 * line that made a guard's keys the product's own may have gone back since. */
static void keep_for_unfit_guards(struct draft *draft, const struct slot *slot)
{
    for (size_t i = 0; i < slot->guards.count; i++) {
        const struct draft_guard *guard = slot->guards.items[i];
        if (guard->unit && !guard->explained)
            draft_keep_for_budget(draft, guard->unit, guard->placed->start);
        else if (guard->unit && !guard_keeps_to_own_keys(draft, guard))
            draft_keep_for_width(draft, guard->unit, guard);
    }
}

static void enforce_limits(struct draft *draft)
{
    for (size_t i = 0; i < draft->units.count; i++)
        draft_limit_guards(draft, draft->units.items[i],
                           unit_counted_guards(draft->units.items[i]));
    for (size_t i = 0; i < draft->migration->products.count; i++) {
        for (size_t place = 0; place < SLOT_COUNT; place++) {
            keep_for_unfit_guards(draft, &draft->products[i].slots[place]);
            keep_overflow(draft, &draft->products[i].slots[place]);
        }
    }
}

/* *faults, which must be empty but for its arena, gets those of the plain split. */
static void split_and_repair(struct comparison *faults, struct draft *draft)
{
    rule_out_name_clashes(draft);
    draft_move_pre_sync(draft);
    size_t mark = draft->journal.count;
    split_plainly(draft);
    draft_repair(faults, draft, mark);
}

static void trim_to_limits(struct draft *draft)
{
    for (;;) {
        draft_trim(draft);
        size_t mark = draft->journal.count;
        enforce_limits(draft);
        if (mark == draft->journal.count)
            return;
        draft_repair(&(struct comparison){.skip_replay = true, .arena = draft->arena}, draft, mark);
    }
}

uint64_t plan_migration(struct migration *migration, struct arena *arena,
                        const struct plan_options *options, struct diags *diags)
{
    struct arena scratch = {0};
    struct draft draft;
    struct comparison plain_split = {.arena = &scratch};
    draft_create(&draft, &scratch, migration, options, diags);
    split_and_repair(&plain_split, &draft);
    trim_to_limits(&draft);
    draft_record(migration, arena, &draft, &plain_split);
    uint64_t steps = draft.problem->budget.spent;
    arena_release(&scratch);
    return steps;
}

/* Trimming gives no unit more guards, so in such a draft it changes no entry's fate. */
static bool is_within_limits(const struct draft *draft, size_t max_guards)
{
    for (size_t i = 0; i < draft->units.count; i++) {
        const struct unit *unit = draft->units.items[i];
        if (unit_counted_guards(unit) > max_guards)
            return false;
        for (size_t j = 0; j < unit->guards.count; j++)
            if (unit->guards.items[j]->unit &&
                !guard_keeps_to_own_keys(draft, unit->guards.items[j]))
                return false;
    }
    for (size_t i = 0; i < draft->migration->products.count; i++)
        for (size_t place = 0; place < SLOT_COUNT; place++)
            if (data_len(&draft->products[i].slots[place]) > CONFIGMAP_MAX_DATA_LEN)
                return false;
    return true;
}

struct plan_trial plan_try(struct arena *arena, const struct migration *migration,
                           const struct plan_options *options, size_t max_guards)
{
    struct arena scratch = {0};
    struct diags unheard = {&scratch};
    struct plan_options raised = *options;
    raised.max_guards = max_guards;
    struct draft draft;
    draft_create(&draft, &scratch, migration, &raised, &unheard);
    draft.is_trial = true;
    split_and_repair(&(struct comparison){.skip_replay = true, .arena = &scratch}, &draft);
    if (!is_within_limits(&draft, options->max_guards))
        trim_to_limits(&draft);
    struct plan_trial trial = draft_record_trial(arena, &draft);
    arena_release(&scratch);
    return trial;
}
