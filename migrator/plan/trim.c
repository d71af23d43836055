/* Repairs are made one fault at a time, so they leave more than the plan needs. Each step here
 * makes a change, proves the keys that it can affect, and undoes it unless nothing differs. */
#include "plan/draft.h"
#include "plan/own_keys.h"
#include "prove/problem_builder.h"

/* A merged guard that reaches over more rules than this would tie a product to the rest of the
 * chart, and make every later proof there dearer. */
enum { MAX_RULES_UNDER_MERGED = 400 };

/* Past this many changes, proving a guard again is quicker than checking each change. */
enum { MAX_CHANGES_READ = 256 };

/* The witness may be NULL. */
static void explain(struct draft_guard *guard, struct draft *draft, const struct witness *witness)
{
    guard->explained = witness != NULL;
    guard->explained_at = draft->journal.count;
    if (witness && draft->is_trial)
        guard->flips.key = str_copy(draft->arena, witness->event.key);
    else if (witness)
        guard->flips = states_example(draft->arena, &draft->states, witness);
}

/* A guard's example holds until a change reaches its key. */
static bool is_still_explained(const struct draft *draft, const struct draft_guard *guard)
{
    if (!guard->explained || draft->journal.count - guard->explained_at > MAX_CHANGES_READ)
        return false;
    for (size_t i = guard->explained_at; i < draft->journal.count; i++)
        if (str_starts(guard->flips.key, draft->journal.items[i].prefix))
            return false;
    return true;
}

/* On failure, the counterexample, if one was found, explains the guard `needed`, which may be NULL.
 * It is first sought under `likely`, unless that is empty. */
static bool accept_if_safe(struct draft *draft, size_t mark, struct draft_guard *needed,
                           struct str likely)
{
    struct arena scratch = {0};
    struct comparison comparison = {
        .first_only = true, .skip_replay = !needed || draft->is_trial, .arena = &scratch};
    if (likely.len)
        compare_keys_under(&comparison, draft->problem, likely);
    if (!comparison.differences.count)
        draft_compare_since(&comparison, draft, mark, NULL);
    bool safe = comparison_result(&comparison) == PROOF_SAME;
    if (!safe)
        draft_undo(draft, mark);
    if (needed)
        explain(needed, draft, comparison.differences.items);
    arena_release(&scratch);
    return safe;
}

static bool drop_needless_guards(struct draft *draft, const struct slot *slot)
{
    bool dropped = false;
    for (size_t i = slot->guards.count; i-- > 0;) {
        struct draft_guard *guard = slot->guards.items[i];
        if (!guard->unit || is_still_explained(draft, guard))
            continue;
        size_t mark = draft->journal.count;
        /* An opaque line reaches every key, but it was copied for those of its unit. */
        struct str likely = rule_is_opaque(&guard->line.rule) ? guard->unit->rule->key : STR("");
        draft_drop_guard(draft, guard);
        dropped |= accept_if_safe(draft, mark, guard, likely);
    }
    return dropped;
}

/* Moves a unit from its override to NAME-rules, and its guards there with it or into the bin. */
static void lower(struct draft *draft, struct unit *unit, bool with_guards)
{
    draft_move(draft, unit, PLACE_RULES);
    for (size_t i = 0; i < unit->guards.count; i++) {
        struct draft_guard *guard = unit->guards.items[i];
        if (guard->unit != unit || guard->slot->place != PLACE_OVERRIDE)
            continue;
        draft_drop_guard(draft, guard);
        struct slot *slot = &unit->product->slots[PLACE_RULES];
        if (with_guards)
            draft_add_guard(
                draft,
                guard_is_twin(draft, guard)
                    ? draft_twin(draft, slot, guard->copies)
                    : draft_copy(draft, slot, guard->copies, draft_key_start(draft, guard->placed)),
                unit);
    }
}

/* A rule that an earlier round put in the override is there whatever we do. */
static bool can_be_lowered(const struct unit *unit)
{
    return unit->place == PLACE_OVERRIDE &&
           !layer_has_rule(unit->product->slots[PLACE_OVERRIDE].existing, unit->rule);
}

static bool lower_needless_lifts(struct draft *draft, const struct draft_product *product)
{
    /* Lifted units can hold each other up, so try them all together first. */
    size_t start = draft->journal.count;
    for (size_t i = 0; i < product->units.count; i++)
        if (can_be_lowered(product->units.items[i]))
            lower(draft, product->units.items[i], true);
    accept_if_safe(draft, start, NULL, STR(""));

    for (size_t i = 0; i < product->units.count; i++) {
        struct unit *unit = product->units.items[i];
        for (int with_guards = 0; with_guards <= (unit->guard_count > 0) && can_be_lowered(unit);
             with_guards++) {
            size_t mark = draft->journal.count;
            lower(draft, unit, with_guards);
            accept_if_safe(draft, mark, NULL, STR(""));
        }
    }
    return draft->journal.count > start;
}

static int compare_guards(const void *left, const void *right)
{
    const struct draft_guard *a = *(struct draft_guard *const *)left;
    const struct draft_guard *b = *(struct draft_guard *const *)right;
    return a->copies != b->copies ? COMPARE(a->copies, b->copies)
                                  : str_compare(a->line.rule.key, b->line.rule.key);
}

/* Tries one wider copy in place of two narrowed copies of the same line. */
static bool merge(struct draft *draft, struct draft_guard *a, struct draft_guard *b)
{
    struct printed shared =
        printed_common(draft_key_start(draft, a->placed), draft_key_start(draft, b->placed));
    if (problem_rules_under(draft->problem, shared.text) > MAX_RULES_UNDER_MERGED)
        return false;
    struct draft_guard *merged = draft_copy(draft, a->slot, a->copies, shared);
    if (!guard_keeps_to_own_keys(draft, merged))
        return false;
    size_t mark = draft->journal.count;
    struct unit *unit = a->unit->guard_count <= b->unit->guard_count ? a->unit : b->unit;
    draft_drop_guard(draft, a);
    draft_drop_guard(draft, b);
    draft_add_guard(draft, merged, unit);
    return accept_if_safe(draft, mark, NULL, STR(""));
}

static bool merge_guards(struct draft *draft, const struct slot *slot)
{
    VEC(struct draft_guard *) guards = {0};
    for (size_t i = 0; i < slot->guards.count; i++)
        if (slot->guards.items[i]->unit && !guard_is_twin(draft, slot->guards.items[i]))
            VEC_PUSH(draft->arena, &guards, slot->guards.items[i]);
    VEC_SORT(&guards, compare_guards);
    bool merged = false;
    for (size_t i = 1; i < guards.count; i++) {
        struct draft_guard *a = guards.items[i - 1], *b = guards.items[i];
        if (a->copies == b->copies && a->unit && b->unit)
            merged |= merge(draft, a, b);
    }
    return merged;
}

/* Each change leaves fewer guards, or as many and fewer lifted units. The last pass changes
 * nothing, so the examples that it finds or keeps are true of the final draft. */
void draft_trim(struct draft *draft)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < draft->migration->products.count; i++) {
            const struct draft_product *product = &draft->products[i];
            changed |= lower_needless_lifts(draft, product);
            for (size_t place = 0; place < SLOT_COUNT; place++) {
                changed |= drop_needless_guards(draft, &product->slots[place]);
                changed |= merge_guards(draft, &product->slots[place]);
            }
        }
    }
}
