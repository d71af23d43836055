#include "plan/draft.h"

#include "base/escape.h"
#include "prove/problem_builder.h"
#include "rules/override.h"

#include <assert.h>

enum { MIN_EFFORT = 500 };

static struct placed_rule *place_rule(struct draft *draft, const struct placed_layer *home,
                                      const struct rule *rule, condition when, struct origin origin)
{
    bool can_change = home->side == AFTER && (origin.unit || origin.guard);
    assert(draft->origins.count == draft->problem->rule_count); /* so serials index them */
    VEC_PUSH(draft->arena, &draft->origins, origin);
    return problem_place(draft->problem, home, rule, when, can_change);
}

void draft_place_layer(struct draft *draft, const struct placed_layer *home,
                       const struct layer *layer, condition when, const struct site_view *view)
{
    struct origin origin = {NO_INDEX, .view = view};
    conditional_rule_vec rules =
        states_rules_of(&draft->states, layer, &draft->options->earlier, when);
    VEC_EACH (const struct conditional_rule, each, &rules)
        place_rule(draft, home, each->rule, each->when, origin);
}

static void add_product(struct draft *draft, size_t index)
{
    static const char *const suffixes[SLOT_COUNT] = {"rules", "override"};
    const struct product *named = &draft->migration->products.items[index];
    struct draft_product *product = &draft->products[index];
    const struct layer *layers[SLOT_COUNT];
    product->index = index;
    product->unit_identities.arena = draft->arena;
    for (size_t place = 0; place < SLOT_COUNT; place++) {
        struct str name =
            str_printf(draft->arena, "%.*s-%s", STR_ARG(product_stem(named)), suffixes[place]);
        int64_t weight =
            place == PLACE_RULES ? 0 : override_weight(draft->migration->baseline_weight);
        struct layer *layer = layer_create(draft->arena, named->ns, name, weight);
        const struct layer *existing = ruleset_find(&draft->options->others, layer->id);
        if (existing)
            layer->weight = existing->weight; /* another weight would change what its rules do */
        layers[place] = layer;
        product->slots[place] =
            (struct slot){.product = product,
                          .place = (enum place)place,
                          .layer = layer,
                          .existing = existing,
                          .home = problem_add_layer(draft->problem, layer, AFTER),
                          .guard_identities = {draft->arena}};
        if (!existing)
            continue;
        draft_place_layer(draft, product->slots[place].home, existing, (condition){0}, NULL);
        draft_place_layer(draft, problem_add_layer(draft->problem, existing, BEFORE), existing,
                          (condition){0}, NULL);
    }
    struct product_variables variables =
        states_add_product(&draft->states, named->name, layers, SLOT_COUNT);
    product->not_cleaned = states_and(&draft->states, (condition){0}, variables.cleaned_up, false);
    for (size_t place = 0; place < SLOT_COUNT; place++)
        product->slots[place].applied =
            states_and(&draft->states, (condition){0}, variable_applied(variables, place), true);
}

bool draft_has_existing(const struct draft *draft, struct str id)
{
    for (size_t i = 0; i < draft->migration->products.count; i++)
        for (size_t place = 0; place < SLOT_COUNT; place++)
            if (draft->products[i].slots[place].existing &&
                str_eq(draft->products[i].slots[place].layer->id, id))
                return true;
    return false;
}

/* Its pin does not tell which conditions such a line has. */
static bool is_uncuttable_but_literal(const struct migration *migration,
                                      const struct chart_entry *line, enum shipping ship)
{
    VEC_EACH (const struct switch_test, test, &line->tests) {
        const struct chart_switch *tested = &migration->switches.items[test->switch_index];
        if (!tested->assumed && !(ship == SHIP_HELM && tested->test.len))
            return false;
    }
    return line->pin == PIN_UNCUTTABLE;
}

bool line_can_be_copied(const struct migration *migration, const struct chart_entry *line,
                        enum shipping ship)
{
    if (entry_is_generated(line) && !(migration->accepted & RISK_AS_RENDERED))
        return false;
    bool is_literal = line->pin == PIN_NONE || is_uncuttable_but_literal(migration, line, ship);
    if (ship != SHIP_HELM)
        return is_literal;
    /* Only a literal block can have conditions between its lines. */
    return (is_literal || (line->portable && line->pin != PIN_DISABLED)) &&
           fits_literal_block(line->rule.text);
}

bool entry_is_free(const struct migration *migration, const struct entry *entry)
{
    return entry->owner == OWNER_PRODUCT && entry->line.pin != PIN_UNCUTTABLE &&
           line_can_be_copied(migration, &entry->line,
                              migration->products.items[entry->product].ship);
}

static struct chart_entry shipped(const struct draft *draft, size_t entry)
{
    return line_as_shipped(draft->arena, draft->migration,
                           &draft->migration->entries.items[entry].line);
}

static struct unit *unit_of(struct draft *draft, size_t index)
{
    const struct entry *entry = &draft->migration->entries.items[index];
    if (!entry_is_free(draft->migration, entry))
        return NULL;
    struct draft_product *product = &draft->products[entry->product];
    struct chart_entry line = shipped(draft, index);
    bool added;
    size_t number =
        intern_add(&product->unit_identities, line_identity(draft->arena, &line), &added);
    if (added) {
        struct unit *unit = ARENA_NEW(draft->arena, struct unit);
        *unit = (struct unit){
            .product = product, .line = line, .rule = &unit->line.rule, .place = PLACE_BASELINE};
        VEC_PUSH(draft->arena, &draft->units, unit);
        VEC_PUSH(draft->arena, &product->units, unit);
    }
    return product->units.items[number];
}

struct baseline_homes draft_add_baseline(struct draft *draft, int64_t weight)
{
    const struct migration *migration = draft->migration;
    struct layer *baseline =
        layer_create(draft->arena, migration->baseline_ns, migration->baseline_name, weight);
    baseline->is_baseline = true;
    struct baseline_homes homes;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        homes.sides[side] = problem_add_layer(draft->problem, baseline, side);
    return homes;
}

void draft_place_line(struct draft *draft, struct baseline_homes homes,
                      const struct chart_entry *line, condition where, struct origin origin)
{
    condition rendered;
    if (!states_baseline_condition(&rendered, &draft->states, line))
        return;
    origin.present = states_both(&draft->states, rendered, where);
    origin.unit = origin.entry == NO_INDEX ? NULL : unit_of(draft, origin.entry);
    place_rule(draft, homes.sides[BEFORE], &line->rule, origin.present, origin);
    struct placed_rule *placed =
        place_rule(draft, homes.sides[AFTER], &line->rule, origin.present, origin);
    if (origin.unit)
        VEC_PUSH(draft->arena, &origin.unit->lines, placed);
}

static void place_chart(struct draft *draft)
{
    const struct migration *migration = draft->migration;
    struct baseline_homes homes = draft_add_baseline(draft, migration->baseline_weight);
    struct chart chart = migration_chart(draft->arena, migration);
    proof_line_vec lines = chart_proof_lines(draft->arena, &chart);
    VEC_EACH (const struct proof_line, each, &lines) {
        size_t serial = draft->origins.count;
        draft_place_line(draft, homes, each->line, draft->chart_in_use,
                         (struct origin){each->entry});
        if (serial < draft->origins.count && draft->origins.items[serial].unit)
            VEC_PUSH(draft->arena, &draft->origins.items[serial].unit->entries, each->entry);
    }
}

void draft_create(struct draft *draft, struct arena *arena, const struct migration *migration,
                  const struct plan_options *options, struct diags *diags)
{
    struct problem *problem = problem_create(arena, EVERY_READING, options->budget, diags);
    problem_share_patterns(problem, options->patterns);
    *draft = (struct draft){
        .arena = arena,
        .migration = migration,
        .options = options,
        .problem = problem,
        .states = states_create(problem, migration->switches.items, migration->switches.count),
        .products = ARENA_ARRAY(arena, struct draft_product, migration->products.count),
    };
    draft_choose_views(draft);
    for (size_t i = 0; i < migration->products.count; i++)
        add_product(draft, i);
    place_chart(draft);
    draft_place_views(draft);
}

struct origin draft_origin(const struct draft *draft, const struct placed_rule *placed)
{
    return placed ? draft->origins.items[placed->serial] : (struct origin){NO_INDEX};
}

/* The line must outlive the draft's problem. */
static struct placed_rule *place_in_slot(struct draft *draft, const struct chart_entry *line,
                                         struct origin origin)
{
    condition rendered;
    bool possible = states_line_condition(&rendered, &draft->states, line);
    assert(possible); /* or the baseline would not have it */
    return place_rule(draft, origin.slot->home, &line->rule,
                      states_both(&draft->states, rendered, origin.slot->applied), origin);
}

static void set_place(struct draft *draft, struct unit *unit, enum place place)
{
    if (unit->place != PLACE_BASELINE)
        unit->moved[unit->place]->absent = true;
    unit->place = place;
    for (size_t i = 0; i < unit->lines.count; i++) {
        struct placed_rule *line = unit->lines.items[i];
        condition present = draft_origin(draft, line).present;
        line->when = place == PLACE_BASELINE
                         ? present
                         : states_both(&draft->states, present, unit->product->not_cleaned);
    }
    if (place == PLACE_BASELINE)
        return;
    struct slot *slot = &unit->product->slots[place];
    if (!unit->moved[place])
        unit->moved[place] = place_in_slot(
            draft, &unit->line, (struct origin){.entry = NO_INDEX, .unit = unit, .slot = slot});
    unit->moved[place]->absent = false;
}

void draft_move(struct draft *draft, struct unit *unit, enum place place)
{
    VEC_PUSH(draft->arena, &draft->journal,
             (struct journal_item){
                 .prefix = unit->lines.items[0]->start, .unit = unit, .place = unit->place});
    set_place(draft, unit, place);
}

static void set_guard_unit(struct draft_guard *guard, struct unit *unit)
{
    assert(!guard->unit || guard->unit->guard_count > 0);
    if (guard->unit) {
        guard->unit->guard_count--;
        guard->unit->opaque_guard_count -= rule_is_opaque(&guard->line.rule);
    }
    if (unit) {
        unit->guard_count++;
        unit->opaque_guard_count += rule_is_opaque(&guard->line.rule);
    }
    guard->unit = unit;
    guard->placed->absent = !unit;
}

static void change_guard(struct draft *draft, struct draft_guard *guard, struct unit *unit)
{
    VEC_PUSH(draft->arena, &draft->journal,
             (struct journal_item){
                 .prefix = guard->placed->start, .guard = guard, .guard_unit = guard->unit});
    set_guard_unit(guard, unit);
}

void draft_drop_guard(struct draft *draft, struct draft_guard *guard)
{
    change_guard(draft, guard, NULL);
}

void draft_keep(struct draft *draft, struct unit *unit, struct phrase reason)
{
    draft_move(draft, unit, PLACE_BASELINE);
    unit->reason = reason;
    for (size_t i = 0; i < unit->guards.count; i++)
        if (unit->guards.items[i]->unit == unit)
            draft_drop_guard(draft, unit->guards.items[i]);
}

static struct draft_guard *find_guard(struct draft *draft, struct slot *slot,
                                      struct chart_entry line, size_t entry)
{
    bool added;
    size_t number = intern_add(&slot->guard_identities, line_identity(draft->arena, &line), &added);
    if (added) {
        struct draft_guard *guard = ARENA_NEW(draft->arena, struct draft_guard);
        *guard = (struct draft_guard){line, slot};
        guard->placed = place_in_slot(
            draft, &guard->line, (struct origin){.entry = NO_INDEX, .slot = slot, .guard = guard});
        guard->placed->absent = true;
        VEC_PUSH(draft->arena, &slot->guards, guard);
    }
    struct draft_guard *guard = slot->guards.items[number];
    if (!guard->unit)
        guard->copies = entry;
    return guard;
}

struct draft_guard *draft_copy(struct draft *draft, struct slot *slot, size_t entry,
                               struct printed prefix)
{
    struct chart_entry line = shipped(draft, entry);
    return find_guard(
        draft, slot, printed_narrowed(draft->arena, &line, prefix, draft->migration->kvs_separator),
        entry);
}

struct draft_guard *draft_twin(struct draft *draft, struct slot *slot, size_t entry)
{
    struct chart_entry twin = shipped(draft, entry);
    assert(twin.rule.kind == KIND_IGNORE_KVS);
    twin.rule.kind = KIND_SYNC_KVS;
    return find_guard(draft, slot, twin, entry);
}

struct printed draft_key_start(const struct draft *draft, const struct placed_rule *placed)
{
    struct origin origin = draft_origin(draft, placed);
    assert(origin.guard || origin.unit);
    return printed_key_start(origin.guard ? &origin.guard->line : &origin.unit->line,
                             placed->start);
}

bool draft_add_guard(struct draft *draft, struct draft_guard *guard, struct unit *unit)
{
    if (guard->unit)
        return false;
    VEC_PUSH(draft->arena, &unit->guards, guard);
    change_guard(draft, guard, unit);
    return true;
}

void draft_undo(struct draft *draft, size_t mark)
{
    assert(mark <= draft->journal.count);
    while (draft->journal.count > mark) {
        struct journal_item item = draft->journal.items[--draft->journal.count];
        if (item.unit)
            set_place(draft, item.unit, item.place);
        else
            set_guard_unit(item.guard, item.guard_unit);
    }
}

void draft_compare_since(struct comparison *comparison, struct draft *draft, size_t mark,
                         const str_vec *also)
{
    /* Wide rules can disagree in a number of pairs that is quadratic, and few repairs mend them. */
    comparison->max_effort = MIN_EFFORT + draft->units.count / 4;
    str_vec prefixes = {0};
    for (size_t i = mark; i < draft->journal.count; i++)
        VEC_PUSH(comparison->arena, &prefixes, draft->journal.items[i].prefix);
    for (size_t i = 0; also && i < also->count; i++)
        VEC_PUSH(comparison->arena, &prefixes, also->items[i]);
    VEC_SORT(&prefixes, str_compare_items);
    const struct str *covering = NULL;
    VEC_EACH (const struct str, prefix, &prefixes) {
        if (!covering || !str_starts(*prefix, *covering)) {
            covering = prefix;
            compare_keys_under(comparison, draft->problem, *prefix);
        }
    }
}
