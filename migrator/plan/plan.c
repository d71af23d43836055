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
                unit->reason = PLAIN_PHRASE("name-clash");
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
            unit->reason = PLAIN_PHRASE("earlier-override");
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
        if (unit_counted_guards(draft->units.items[i]) > draft->options->max_guards)
            draft_keep_for_guards(draft, draft->units.items[i]);
    for (size_t i = 0; i < draft->migration->products.count; i++) {
        for (size_t place = 0; place < SLOT_COUNT; place++) {
            keep_for_unfit_guards(draft, &draft->products[i].slots[place]);
            keep_overflow(draft, &draft->products[i].slots[place]);
        }
    }
}

struct plan_cost plan_migration(struct migration *migration, struct arena *arena,
                                const struct plan_options *options, struct diags *diags)
{
    struct arena scratch = {0};
    struct draft draft;
    draft_create(&draft, &scratch, migration, options, diags);
    rule_out_name_clashes(&draft);
    draft_move_pre_sync(&draft);

    size_t mark = draft.journal.count;
    split_plainly(&draft);
    struct comparison plain_split = {.arena = &scratch};
    draft_repair(&plain_split, &draft, mark);
    for (;;) {
        draft_trim(&draft);
        mark = draft.journal.count;
        enforce_limits(&draft);
        if (mark == draft.journal.count)
            break;
        draft_repair(&(struct comparison){.skip_replay = true, .arena = &scratch}, &draft, mark);
    }

    draft_record(migration, arena, &draft, &plain_split);
    struct plan_cost cost = {draft.problem->budget.spent,
                             ARENA_ARRAY(arena, size_t, migration->entries.count)};
    for (size_t i = 0; i < draft.units.count; i++)
        VEC_EACH (const size_t, entry, &draft.units.items[i]->entries)
            cost.guard_counts[*entry] = unit_counted_guards(draft.units.items[i]);
    arena_release(&scratch);
    return cost;
}
