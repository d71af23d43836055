/* Copies a finished draft into the migration. */
#include "plan/draft.h"
#include "plan/standing_reason.h"

#include <assert.h>

static struct guard record_guard(struct arena *arena, const struct migration *migration,
                                 const struct draft_guard *drafted)
{
    struct guard guard = {.kind = drafted->line.rule.kind,
                          .text = str_copy(arena, drafted->line.rule.text),
                          .source = str_copy(arena, drafted->line.source),
                          .copies = drafted->copies,
                          .flips = drafted->flips};
    struct chart_entry copied =
        line_as_shipped(arena, migration, &migration->entries.items[guard.copies].line);
    VEC_EACH (const struct switch_test, test, &drafted->line.tests)
        if (!tests_include(&copied.tests, *test))
            VEC_PUSH(arena, &guard.more_tests, *test);
    guard.flips.key = str_copy(arena, guard.flips.key);
    guard.flips.value = str_copy(arena, guard.flips.value);
    guard.flips.state = phrase_copy(arena, guard.flips.state);
    return guard;
}

static int compare_guards(const void *left, const void *right)
{
    const struct guard *a = left, *b = right;
    return a->copies != b->copies ? COMPARE(a->copies, b->copies) : str_compare(a->text, b->text);
}

/* An earlier round's chart passes on its lines for every setting, not just those that it rendered.
 */
static line_vec carried_rules(struct arena *arena, const struct draft *draft,
                              const struct layer *existing)
{
    const line_vec *lines = existing ? chart_lines_of(&draft->options->earlier, existing) : NULL;
    return lines ? *lines : lines_of_layer(arena, existing);
}

static void record_slot(struct migration *migration, struct arena *arena, const struct draft *draft,
                        const struct slot *slot)
{
    struct product *product = &migration->products.items[slot->product->index];
    struct planned_configmap configmap = {.ns = product->ns,
                                          .name = str_copy(arena, slot->layer->name),
                                          .weight = slot->layer->weight,
                                          .existed = slot->existing != NULL};
    configmap.carried = carried_rules(arena, draft, slot->existing);
    if (slot->existing) {
        configmap.carried_notes = str_copy(arena, slot->existing->guard_notes);
        configmap.carried_known = str_copy(arena, slot->existing->known);
        configmap.carried_risks = slot->existing->accepted;
        configmap.carried_assumed = str_copy(arena, slot->existing->assumed);
    }
    for (size_t i = 0; i < slot->product->units.count; i++) {
        const struct unit *unit = slot->product->units.items[i];
        if (unit->place != slot->place)
            continue;
        VEC_PUSH(arena, &configmap.entries, unit->entries.items[0]);
        VEC_EACH (const size_t, index, &unit->entries) {
            migration->entries.items[*index].moved = true;
            migration->entries.items[*index].configmap = product->configmaps.count;
        }
    }
    for (size_t i = 0; i < slot->guards.count; i++)
        if (slot->guards.items[i]->unit)
            VEC_PUSH(arena, &configmap.guards,
                     record_guard(arena, migration, slot->guards.items[i]));
    VEC_SORT(&configmap.guards, compare_guards);
    if (configmap.existed || configmap.entries.count || configmap.guards.count)
        VEC_PUSH(arena, &product->configmaps, configmap);
}

static void record_reasons(struct migration *migration, struct arena *arena,
                           const struct draft *draft)
{
    VEC_EACH (struct entry, entry, &migration->entries)
        if (!entry_is_free(migration, entry))
            entry->reason = standing_reason(arena, migration, entry);
    for (size_t i = 0; i < draft->units.count; i++) {
        const struct unit *unit = draft->units.items[i];
        assert(unit->place == PLACE_RULES || unit->reason.code);
        struct phrase reason = unit->place == PLACE_RULES ? FIXED_PHRASE("no-override")
                                                          : phrase_copy(arena, unit->reason);
        VEC_EACH (const size_t, index, &unit->entries)
            migration->entries.items[*index].reason = reason;
    }
}

static bool has_guard_copying(const struct draft_product *product, size_t entry)
{
    for (size_t place = 0; place < SLOT_COUNT; place++) {
        const struct slot *slot = &product->slots[place];
        for (size_t i = 0; i < slot->guards.count; i++)
            if (slot->guards.items[i]->unit && slot->guards.items[i]->copies == entry)
                return true;
    }
    return false;
}

/* Unit is the one whose move causes the hazard; right is the rule that should have decided. */
static struct phrase remedy(struct arena *arena, const struct draft *draft, const struct unit *unit,
                            const struct placed_rule *right)
{
    struct origin origin = draft_origin(draft, right);
    if (unit->place == PLACE_BASELINE)
        return PHRASE(arena, "remedy-stays", NUMBER_ARGUMENT("line", unit->rule->loc.line));
    if (right && !right->rule->is_stand_in && origin.unit != unit &&
        has_guard_copying(unit->product, origin.entry))
        return PHRASE(arena, "remedy-guard", NUMBER_ARGUMENT("line", right->rule->loc.line));
    if (origin.unit && origin.unit->place == PLACE_BASELINE)
        return PHRASE(arena, "remedy-stays", NUMBER_ARGUMENT("line", origin.unit->rule->loc.line));
    if (origin.unit && origin.unit->place == PLACE_OVERRIDE)
        unit = origin.unit;
    if (unit->place == PLACE_OVERRIDE)
        return PHRASE(arena, "remedy-override", NUMBER_ARGUMENT("line", unit->rule->loc.line),
                      TEXT_ARGUMENT("configMap", unit->product->slots[PLACE_OVERRIDE].layer->id));
    return FIXED_PHRASE("remedy-shared");
}

/* The unit whose move causes a difference of the plain split. */
static const struct unit *culprit(const struct draft *draft, const struct witness *witness)
{
    const struct decision *before = &witness->decisions[BEFORE],
                          *after = &witness->decisions[AFTER];
    struct origin wrong = draft_origin(draft, after->rule);
    const struct unit *unit = wrong.slot ? wrong.unit : draft_origin(draft, before->rule).unit;
    if (!unit)
        unit = draft_origin(draft, before->candidate).unit;
    return unit ? unit : draft_origin(draft, after->candidate).unit;
}

/* One hazard for each rule that a product's move would defeat, whatever takes its place. */
static void record_hazards(struct migration *migration, struct arena *arena,
                           const struct draft *draft, const struct comparison *plain_split)
{
    struct intern seen = {draft->arena};
    migration->hazards_cut = comparison_is_cut(plain_split) || plain_split->open_questions.count;
    VEC_EACH (const struct witness, witness, &plain_split->differences) {
        const struct placed_rule *right = witness->decisions[BEFORE].rule;
        const struct unit *unit = culprit(draft, witness);
        bool added;
        /* By its text, since each site's baseline has a copy of the rule. */
        intern_add(&seen,
                   str_printf(draft->arena, "%zu %d %.*s", unit ? unit->product->index : NO_INDEX,
                              right ? (int)right->rule->kind : -1,
                              STR_ARG(right ? right->rule->text : STR(""))),
                   &added);
        if (unit && added)
            VEC_PUSH(arena, &migration->hazards,
                     (struct hazard){.product = unit->product->index,
                                     .example = states_example(arena, &draft->states, witness),
                                     .before_rule = draft_cite(arena, draft, right),
                                     .after_rule =
                                         draft_cite(arena, draft, witness->decisions[AFTER].rule),
                                     .remedy = remedy(arena, draft, unit, right)});
    }
}

void draft_record(struct migration *migration, struct arena *arena, const struct draft *draft,
                  const struct comparison *plain_split)
{
    for (size_t i = 0; i < migration->products.count; i++)
        for (size_t place = 0; place < SLOT_COUNT; place++)
            record_slot(migration, arena, draft, &draft->products[i].slots[place]);
    record_reasons(migration, arena, draft);
    record_hazards(migration, arena, draft, plain_split);
    migration->planned = true;
}

struct plan_trial draft_record_trial(struct arena *arena, const struct draft *draft)
{
    const struct migration *migration = draft->migration;
    struct plan_trial trial = {.entries =
                                   ARENA_ARRAY(arena, struct tried_entry, migration->entries.count),
                               .steps = draft->problem->budget.spent};
    for (size_t i = 0; i < migration->entries.count; i++)
        if (!entry_is_free(migration, &migration->entries.items[i]))
            trial.entries[i].reason =
                standing_reason(arena, migration, &migration->entries.items[i]);
    for (size_t i = 0; i < draft->units.count; i++) {
        const struct unit *unit = draft->units.items[i];
        struct tried_entry tried = {.moved = unit->place != PLACE_BASELINE,
                                    .reason = phrase_copy(arena, unit->reason)};
        VEC_EACH (const size_t, index, &unit->entries)
            trial.entries[*index] = tried;
        trial.moved_count += tried.moved ? unit->entries.count : 0;
        if (trial.guard_need < unit->guard_need)
            trial.guard_need = unit->guard_need;
    }
    return trial;
}
