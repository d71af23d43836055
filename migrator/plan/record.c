/* Copies a finished draft into the migration, in words that a person can act on. */
#include "plan/draft.h"

/* A switch that the line needs both on and off, or NO_INDEX. */
static size_t contradicted_switch(const struct chart_entry *line)
{
    VEC_EACH (const struct switch_test, a, &line->tests)
        VEC_EACH (const struct switch_test, b, &line->tests)
            if (a->switch_index == b->switch_index && a->wanted != b->wanted)
                return a->switch_index;
    return NO_INDEX;
}

static struct str switch_reason(struct arena *arena, const struct migration *migration,
                                const struct chart_entry *line)
{
    size_t contradicted = contradicted_switch(line);
    if (contradicted != NO_INDEX)
        return str_printf(arena,
                          "It is never rendered, as it needs %.*s both on and off; delete it.",
                          STR_ARG(migration->switches.items[contradicted].name));
    str_vec names = {0}, settings = {0};
    VEC_EACH (const struct switch_test, test, &line->tests) {
        const struct chart_switch *tested = &migration->switches.items[test->switch_index];
        if (line->pin == PIN_DISABLED && tested->assumed && tested->value != test->wanted)
            return str_printf(
                arena,
                "It is never rendered under --assume %.*s=%s; delete it if that holds everywhere.",
                STR_ARG(tested->name), tested->value ? "true" : "false");
        if (!tested->assumed) {
            VEC_PUSH(arena, &names, tested->name);
            VEC_PUSH(arena, &settings,
                     str_printf(arena, "--assume %.*s=%s", STR_ARG(tested->name),
                                test->wanted ? "true" : "false"));
        }
    }
    return str_printf(arena, "It depends on %s; pass %s if that holds on every installation.",
                      str_join(arena, &names, " and ").ptr, str_join(arena, &settings, " ").ptr);
}

/* Why an entry was never a candidate for moving. */
static struct str standing_reason(struct arena *arena, const struct migration *migration,
                                  const struct entry *entry)
{
    if (entry->owner == OWNER_PLATFORM)
        return STR("It belongs to the platform.");
    if (entry->owner == OWNER_UNOWNED)
        return STR("No product claims it; claim it in products.yaml if one should.");
    if (entry->owner == OWNER_CONTESTED)
        return str_printf(
            arena, "It is contested (%.*s); give one of them a stronger claim in products.yaml.",
            STR_ARG(entry->claim));
    switch (entry->line.pin) {
    case PIN_CONDITION:
    case PIN_DISABLED:
        return switch_reason(arena, migration, &entry->line);
    case PIN_VALUES:
        return STR("Its text comes from the chart's values; write it out in the chart to free it.");
    case PIN_RENDERED:
        return STR("It is known only from Helm's output; make it a literal line outside every "
                   "control block to free it.");
    default:
        return STR("Its line cannot be cut out safely; write the value as a plain | block, without "
                   "an anchor or alias, to free it.");
    }
}

static void carry_rules(carried_rule_vec *out, struct arena *arena, const struct layer *layer)
{
    for (enum rule_kind kind = 0; layer && kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            VEC_PUSH(arena, out, (struct carried_rule){kind, str_copy(arena, rule->text)});
}

static struct guard record_guard(struct arena *arena, const struct draft_guard *drafted)
{
    struct guard guard = {drafted->rule.kind, str_copy(arena, drafted->rule.text), drafted->copies,
                          drafted->flips};
    guard.flips.key = str_copy(arena, guard.flips.key);
    guard.flips.value = str_copy(arena, guard.flips.value);
    guard.flips.state = str_copy(arena, guard.flips.state);
    return guard;
}

static int compare_guards(const void *left, const void *right)
{
    const struct guard *a = left, *b = right;
    return a->copies != b->copies ? COMPARE(a->copies, b->copies) : str_compare(a->text, b->text);
}

static void record_slot(struct migration *migration, struct arena *arena, const struct slot *slot)
{
    struct product *product = &migration->products.items[slot->product->index];
    struct planned_configmap configmap = {product->ns, str_copy(arena, slot->layer->name),
                                          slot->layer->weight, slot->existing != NULL};
    carry_rules(&configmap.carried, arena, slot->existing);
    if (slot->existing)
        configmap.carried_notes = str_copy(arena, slot->existing->guard_notes);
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
            VEC_PUSH(arena, &configmap.guards, record_guard(arena, slot->guards.items[i]));
    VEC_SORT(&configmap.guards, compare_guards);
    if (configmap.existed || configmap.entries.count || configmap.guards.count)
        VEC_PUSH(arena, &product->configmaps, configmap);
}

static void record_reasons(struct migration *migration, struct arena *arena,
                           const struct draft *draft)
{
    for (size_t i = 0; i < draft->units.count; i++) {
        const struct unit *unit = draft->units.items[i];
        struct str reason = unit->place == PLACE_RULES ? STR("It needs no override.")
                                                       : str_copy(arena, unit->reason);
        VEC_EACH (const size_t, index, &unit->entries)
            migration->entries.items[*index].reason = reason;
    }
    VEC_EACH (struct entry, entry, &migration->entries)
        if (!entry->reason.len)
            entry->reason = standing_reason(arena, migration, entry);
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
static struct str remedy(struct arena *arena, const struct draft *draft, const struct unit *unit,
                         const struct family_rule *right)
{
    struct origin origin = draft_origin(draft, right);
    if (unit->place == PLACE_BASELINE)
        return str_printf(arena, "Line %u stays in the baseline.", unit->rule->loc.line);
    if (right && origin.unit != unit && has_guard_copying(unit->product, origin.entry))
        return str_printf(arena, "The product carries a guard that copies line %u.",
                          right->rule->loc.line);
    if (origin.unit && origin.unit->place == PLACE_BASELINE)
        return str_printf(arena, "Line %u stays in the baseline.", origin.unit->rule->loc.line);
    if (origin.unit && origin.unit->place == PLACE_OVERRIDE)
        unit = origin.unit;
    if (unit->place == PLACE_OVERRIDE)
        return str_printf(arena, "Line %u goes to %s, which is asked first.", unit->rule->loc.line,
                          unit->product->slots[PLACE_OVERRIDE].layer->id.ptr);
    return STR("The plan's other overrides and guards cover this key too.");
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
        const struct family_rule *right = witness->decisions[BEFORE].rule;
        const struct unit *unit = culprit(draft, witness);
        const void *identity[] = {unit ? unit->product : NULL, right};
        bool added;
        intern_add(&seen, INTERN_KEY(identity, COUNT_OF(identity)), &added);
        if (unit && added)
            VEC_PUSH(arena, &migration->hazards,
                     (struct hazard){unit->product->index,
                                     states_example(arena, &draft->states, witness),
                                     describe_rule(arena, right),
                                     describe_rule(arena, witness->decisions[AFTER].rule),
                                     remedy(arena, draft, unit, right)});
    }
}

void draft_record(struct migration *migration, struct arena *arena, const struct draft *draft,
                  const struct comparison *plain_split)
{
    for (size_t i = 0; i < migration->products.count; i++)
        for (size_t place = 0; place < SLOT_COUNT; place++)
            record_slot(migration, arena, &draft->products[i].slots[place]);
    record_reasons(migration, arena, draft);
    record_hazards(migration, arena, draft, plain_split);
    for (size_t i = 0; i < draft->options->others.layers.count; i++) {
        const struct layer *layer = draft->options->others.layers.items[i];
        struct other_layer other = {layer->ns, layer->name, layer->weight};
        carry_rules(&other.rules, arena, layer);
        VEC_PUSH(arena, &migration->others, other);
    }
    migration->planned = true;
}
