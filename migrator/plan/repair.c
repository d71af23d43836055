/* Turns each counterexample into one change of the draft. Every change adds a guard, lifts a unit
 * into its override or sends one back to the baseline for good, and guards are limited, so the
 * repairs end. */
#include "plan/draft.h"
#include "plan/own_keys.h"

#include <assert.h>

/* Trimming often merges several guards into one, so the limit bites in earnest only after it. */
enum { GUARD_SLACK = 2 };

static struct unit *responsible_unit(struct origin origin)
{
    return origin.guard ? origin.guard->unit : origin.unit;
}

static bool is_moved(const struct unit *unit)
{
    return unit && unit->place != PLACE_BASELINE;
}

/* The code of the reason why the slot may not hold a copy of this rule; NULL if it may. */
static const char *copy_obstacle(const struct draft *draft, const struct slot *slot,
                                 const struct placed_rule *needed)
{
    size_t entry = draft_origin(draft, needed).entry;
    if (needed->rule->is_stand_in)
        return "bypasses-generated";
    if (entry == NO_INDEX)
        return needed->home->layer->is_baseline ? "bypasses-site-line" : "copies-other-layer";
    const struct chart_entry *line = &draft->migration->entries.items[entry].line;
    if (line_can_be_copied(draft->migration, line, draft_shipping(draft, slot->product)))
        return NULL;
    if (line_can_be_copied(draft->migration, line, SHIP_HELM))
        return "copies-needs-chart";
    switch (line->pin) {
    case PIN_CONDITION:
        return "copies-conditional";
    case PIN_VALUES:
        return "copies-values";
    case PIN_GENERATED:
        return "copies-rendered";
    default:
        return line->pin == PIN_UNCUTTABLE && line->tests.count ? "copies-conditional"
                                                                : "no-guard-fits";
    }
}

/* A moved rule or a guard may be gone by the time that the plan is done, so it is cited by the line
 * of the baseline that it copies. */
static struct phrase citing(const struct draft *draft, const char *code,
                            const struct placed_rule *rule)
{
    struct origin origin = draft_origin(draft, rule);
    size_t copied = !origin.slot   ? NO_INDEX
                    : origin.guard ? origin.guard->copies
                                   : origin.unit->entries.items[0];
    struct phrase cited =
        copied == NO_INDEX
            ? draft_cite(draft->arena, draft, rule)
            : cite_baseline_rule(draft->arena, &draft->migration->entries.items[copied].line.rule);
    return PHRASE(draft->arena, code, PHRASE_ARGUMENT("rule", cited));
}

static void lift(struct draft *draft, struct unit *unit, const struct placed_rule *rival)
{
    draft_move(draft, unit, PLACE_OVERRIDE);
    unit->reason = citing(draft, "asked-before", rival);
}

static bool lies_within(const struct placed_rule *inner, const struct placed_rule *outer)
{
    return kinds[outer->rule->kind].match != MATCH_EQUAL && str_starts(inner->start, outer->start);
}

static void add_guard(struct draft *draft, struct draft_guard *guard, struct unit *unit,
                      const struct placed_rule *needed)
{
    if (!guard_keeps_to_own_keys(draft, guard))
        draft_keep_for_width(draft, unit, guard);
    else if (!draft_add_guard(draft, guard, unit))
        draft_keep(draft, unit, citing(draft, "no-guard-fits", needed));
    else if (unit_counted_guards(unit) >= GUARD_SLACK)
        draft_limit_guards(draft, unit, unit_counted_guards(unit) / GUARD_SLACK);
    else
        draft_limit_guards(draft, unit, unit_counted_guards(unit));
}

/* Under some readings a filter concludes by itself, while a sync-equal line escapes the filters of
 * its own layer. An opaque filter may fit any key, so no other team's such line may follow it. */
static bool is_stopped_by_opaque_filter(const struct rule *needed, const struct rule *scope)
{
    return needed->kind == KIND_SYNC_EQUAL && scope->kind == KIND_IGNORE_KVS &&
           rule_is_opaque(scope);
}

/* Nothing tells opaque filters apart, so a slot that needs one needs them all. To find each by its
 * own counterexample would take a pass over all keys for each. */
static void add_other_opaque_filters(struct draft *draft, struct slot *slot, struct unit *unit)
{
    const struct migration *migration = draft->migration;
    for (size_t i = 0; i < migration->entries.count && is_moved(unit); i++) {
        const struct chart_entry *line = &migration->entries.items[i].line;
        if (line->rule.kind == KIND_IGNORE_KVS && rule_is_opaque(&line->rule) &&
            !line->tests.count &&
            line_can_be_copied(migration, line, draft_shipping(draft, slot->product)))
            draft_add_guard(draft, draft_copy(draft, slot, i, (struct printed){STR("")}), unit);
    }
}

/* Gives a slot the rule that it needs beside `scope`, for the sake of unit. */
static void supply(struct draft *draft, struct slot *slot, const struct placed_rule *needed,
                   const struct placed_rule *scope, struct unit *unit)
{
    struct origin origin = draft_origin(draft, needed);
    const char *obstacle = copy_obstacle(draft, slot, needed);
    if (!obstacle && origin.unit && origin.unit->product == slot->product &&
        origin.unit->place == PLACE_RULES && slot->place == PLACE_OVERRIDE &&
        lies_within(needed, scope)) {
        lift(draft, origin.unit, scope);
        return;
    }
    struct draft_guard *copy =
        obstacle ? NULL : draft_copy(draft, slot, origin.entry, draft_key_start(draft, scope));
    bool filter_lacks_candidate =
        scope->rule->kind == KIND_IGNORE_KVS && !draft_origin(draft, scope).slot;
    bool may_copy = copy && guard_keeps_to_own_keys(draft, copy);
    bool is_stopped = !may_copy && !filter_lacks_candidate &&
                      is_stopped_by_opaque_filter(needed->rule, scope->rule);
    if (is_stopped)
        slot->against_opaque = citing(draft, "opaque-filter-first", needed);
    /* Or each unit of the slot would take its own pass over all keys to find that out. */
    if (is_stopped || (slot->against_opaque.code && needed->rule->kind == KIND_IGNORE_KVS &&
                       rule_is_opaque(needed->rule)))
        draft_keep(draft, unit, slot->against_opaque);
    else if (filter_lacks_candidate && !may_copy)
        add_guard(draft, draft_twin(draft, slot, draft_origin(draft, scope).entry), unit, needed);
    else if (copy)
        add_guard(draft, copy, unit, needed);
    else
        draft_keep(draft, unit, citing(draft, obstacle, needed));
    if (copy && needed->rule->kind == KIND_IGNORE_KVS && rule_is_opaque(needed->rule))
        add_other_opaque_filters(draft, slot, unit);
}

void draft_keep_for_width(struct draft *draft, struct unit *unit, const struct draft_guard *guard)
{
    const struct rule *copied = &draft->migration->entries.items[guard->copies].line.rule;
    draft_keep(draft, unit,
               PHRASE(draft->arena, "guard-too-wide",
                      PHRASE_ARGUMENT("rule", cite_baseline_rule(draft->arena, copied))));
}

void draft_limit_guards(struct draft *draft, struct unit *unit, size_t need)
{
    if (unit->guard_need < need)
        unit->guard_need = need;
    if (need <= draft->options->max_guards)
        return;
    assert(unit_counted_guards(unit) > 0);
    size_t first = 0;
    while (unit->guards.items[first]->unit != unit ||
           rule_is_opaque(&unit->guards.items[first]->line.rule))
        first++;
    const struct rule *copied =
        &draft->migration->entries.items[unit->guards.items[first]->copies].line.rule;
    draft_keep(draft, unit,
               PHRASE(draft->arena, "too-many-guards",
                      NUMBER_ARGUMENT("count", draft->options->max_guards),
                      PHRASE_ARGUMENT("rule", cite_baseline_rule(draft->arena, copied))));
}

/* A product's layer brings a line to a site that does without it. No guard can take that away. */
static bool keep_for_lacking_site(struct draft *draft, const struct witness *witness,
                                  const struct placed_rule *brought)
{
    const struct draft_view *there = draft_view_of(draft, &witness->true_variables);
    struct origin origin = draft_origin(draft, brought);
    if (!there->has_entry || !origin.slot)
        return false;
    size_t entry = origin.guard ? origin.guard->copies : origin.unit->entries.items[0];
    if (there->has_entry[entry])
        return false;
    const struct rule *rule = &draft->migration->entries.items[entry].line.rule;
    draft_keep(draft, responsible_unit(origin),
               PHRASE(draft->arena, "site-lacks-line", TEXT_ARGUMENT("site", there->view->site),
                      PHRASE_ARGUMENT("rule", cite_baseline_rule(draft->arena, rule))));
    return true;
}

/* A rule that the plan put in a product's layer concludes wrongly: add the rule that was right. */
static bool repair_product_layer(struct draft *draft, const struct witness *witness)
{
    const struct decision *after = &witness->decisions[AFTER];
    const struct placed_rule *right = witness->decisions[BEFORE].rule;
    const struct placed_rule *wrong =
        draft_origin(draft, after->rule).slot ? after->rule : after->candidate;
    struct origin origin = draft_origin(draft, wrong);
    if (!origin.slot || !right)
        return false;
    supply(draft, origin.slot, right, wrong, responsible_unit(origin));
    return true;
}

static bool is_asked_before(const struct slot *slot, const struct placed_rule *rival)
{
    return !rival || layer_compare(slot->layer, rival->home->layer) < 0;
}

/* Something else concludes wrongly, because a rule has left the baseline: put that rule first. */
static bool repair_gap(struct draft *draft, const struct witness *witness,
                       const struct placed_rule *gone)
{
    const struct decision *before = &witness->decisions[BEFORE];
    const struct placed_rule *rival = witness->decisions[AFTER].rule;
    struct unit *unit = draft_origin(draft, gone).unit;
    if (!is_moved(unit))
        return false;
    struct slot *slots = unit->product->slots;
    if (is_asked_before(&slots[unit->place], rival)) {
        /* A filter says nothing without a candidate in its own layer. */
        if (gone != before->rule || !before->candidate)
            return false;
        supply(draft, &slots[unit->place], before->candidate, gone, unit);
    } else if (unit->place == PLACE_RULES && is_asked_before(&slots[PLACE_OVERRIDE], rival)) {
        lift(draft, unit, rival);
    } else {
        draft_keep(draft, unit, citing(draft, "outranked", rival));
    }
    return true;
}

/* The last resort, which is always safe: what the baseline still holds needs no proof. */
static bool keep_any(struct draft *draft, const struct witness *witness)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct placed_rule *involved[] = {witness->decisions[side].rule,
                                                witness->decisions[side].candidate};
        for (size_t i = 0; i < COUNT_OF(involved); i++) {
            struct unit *unit = responsible_unit(draft_origin(draft, involved[i]));
            if (is_moved(unit)) {
                draft_keep(
                    draft, unit,
                    PHRASE(draft->arena, "no-repair", TEXT_ARGUMENT("key", witness->event.key)));
                return true;
            }
        }
    }
    return false;
}

static bool repair(struct draft *draft, const struct witness *witness)
{
    const struct decision *before = &witness->decisions[BEFORE];
    return keep_for_lacking_site(draft, witness, witness->decisions[AFTER].rule) ||
           repair_product_layer(draft, witness) || repair_gap(draft, witness, before->rule) ||
           repair_gap(draft, witness, before->candidate);
}

/* The reason quotes the key, so this time its witness is replayed. */
static bool keep_any_at(struct draft *draft, struct str key, struct arena *scratch)
{
    struct comparison comparison = {.first_only = true, .arena = scratch};
    compare_one_key(&comparison, draft->problem, key);
    return comparison.differences.count && keep_any(draft, comparison.differences.items);
}

/* Earlier repairs may have changed the fault, so it is found afresh each time. */
static void repair_key(struct draft *draft, struct str key)
{
    for (bool mended = true; mended;) {
        struct arena scratch = {0};
        struct comparison comparison = {.first_only = true, .skip_replay = true, .arena = &scratch};
        compare_one_key(&comparison, draft->problem, key);
        mended = comparison.differences.count &&
                 (repair(draft, comparison.differences.items) || keep_any_at(draft, key, &scratch));
        arena_release(&scratch);
    }
}

/* A cut comparison shows one fault of a region that may have hundreds, one for each wide rule. They
 * must not take hundreds of passes over all keys. */
static void repair_near_key(struct draft *draft, struct str key, size_t max_effort)
{
    for (size_t journal_len = SIZE_MAX; journal_len != draft->journal.count;) {
        journal_len = draft->journal.count;
        struct arena scratch = {0};
        struct comparison comparison = {
            .skip_replay = true, .max_effort = max_effort, .arena = &scratch};
        compare_near_key(&comparison, draft->problem, key);
        VEC_EACH (const struct witness, witness, &comparison.differences)
            repair_key(draft, witness->event.key);
        arena_release(&scratch);
    }
}

void draft_keep_for_budget(struct draft *draft, struct unit *unit, struct str prefix)
{
    draft_keep(draft, unit, PHRASE(draft->arena, "out-of-budget", TEXT_ARGUMENT("prefix", prefix)));
}

static bool keep_undecided(struct draft *draft, const struct open_question *question,
                           bool patterns_only)
{
    bool kept = false;
    for (size_t i = 0; i < question->rules.count; i++) {
        const struct placed_rule *placed = question->rules.items[i];
        struct unit *unit = responsible_unit(draft_origin(draft, placed));
        if (is_moved(unit) && (placed->rule->pattern || !patterns_only)) {
            draft_keep_for_budget(draft, unit, question->prefix);
            kept = true;
        }
    }
    return kept;
}

/* Patterns are the likely cause, so they go first; the next pass shows whether that was enough. */
static void settle_open_questions(struct draft *draft, const struct comparison *comparison)
{
    bool patterns_kept = false;
    VEC_EACH (const struct open_question, question, &comparison->open_questions)
        patterns_kept |= keep_undecided(draft, question, true);
    VEC_EACH (const struct open_question, question, &comparison->open_questions)
        if (!patterns_kept)
            keep_undecided(draft, question, false);
}

static void repair_found(const struct comparison *comparison, struct draft *draft)
{
    struct intern keys = {comparison->arena};
    VEC_EACH (const struct witness, witness, &comparison->differences) {
        bool added;
        intern_add(&keys, witness->event.key, &added);
        if (!added)
            continue;
        repair_key(draft, witness->event.key);
        if (comparison_is_cut(comparison))
            repair_near_key(draft, witness->event.key, comparison->max_effort);
    }
    settle_open_questions(draft, comparison);
}

/* A pair of rules is reported once, however many keys it spoils, and a repair may mend only some of
 * them. So each pass looks again at the keys that were in doubt and at those that the last repairs
 * can affect, until one changes nothing. */
void draft_repair(struct comparison *found, struct draft *draft, size_t mark)
{
    struct arena arenas[2] = {0}; /* each pass needs the answers of the one before */
    draft_compare_since(found, draft, mark, NULL);
    struct comparison last = *found;
    for (size_t pass = 0;; pass++) {
        size_t repairs = draft->journal.count;
        repair_found(&last, draft);
        if (repairs == draft->journal.count)
            break;
        struct comparison next = {.skip_replay = true, .arena = &arenas[pass % 2]};
        arena_release(next.arena);
        bool saw_all = !comparison_is_cut(&last) && !last.open_questions.count;
        draft_compare_since(&next, draft, saw_all ? repairs : mark,
                            saw_all ? &last.doubtful : NULL);
        last = next;
    }
    arena_release(&arenas[0]);
    arena_release(&arenas[1]);
}
