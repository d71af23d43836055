#include "prove/witness.h"

#include "prove/key_search.h"
#include "prove/key_trie.h"
#include "prove/logic.h"
#include "prove/substrings.h"
#include "reference/reference.h"

/* False if the event, by its sketches, lacks text that the rule needs. */
static bool may_fit(const struct problem *problem, const struct placed_rule *placed,
                    const struct sketch *key, const struct sketch *value)
{
    if (placed->rule->pattern)
        return sketch_holds_any(key, &problem->patterns.items[placed->operand].sketches);
    return !placed->rule->substring.len ||
           sketch_holds(value, &problem->substring_sketches.items[placed->operand]);
}

static bool fits_witness(struct region *region, const struct match *match,
                         const struct witness *witness)
{
    const struct rule *rule = match->placed->rule;
    if (!rule->pattern)
        return !rule->substring.len || str_contains(witness->event.value, rule->substring);
    enum glob_sense sense =
        witness->reading & READING_GLOB_CROSSES_SLASH ? SENSE_CROSSING : SENSE_IN_SEGMENT;
    return region_pattern_fits(region, match, sense, witness->event.key);
}

/* The matches of one side that hold for the witness, as certainties. */
static match_vec matches_that_hold(struct region *region, enum side side,
                                   const struct witness *witness)
{
    match_vec holding = {0};
    struct sketch in_key = sketch_of(witness->event.key),
                  in_value = sketch_of(witness->event.value);
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        if (placed->home->side == side && may_fit(region->problem, placed, &in_key, &in_value) &&
            condition_holds(placed->when, &witness->true_variables) &&
            fits_witness(region, match, witness))
            VEC_PUSH(region->scratch, &holding, (struct match){placed, .when = ALWAYS});
    }
    matches_sort(&holding);
    return holding;
}

static int compare_placed(const void *a, const void *b)
{
    return placed_compare(*(const struct placed_rule *const *)a,
                          *(const struct placed_rule *const *)b);
}

static bool is_present(const struct placed_rule *placed, const struct witness *witness)
{
    const struct placed_rule *decider = witness->decisions[placed->home->side].rule;
    return !placed->absent && (!decider || placed->home->rank <= decider->home->rank) &&
           condition_holds(placed->when, &witness->true_variables);
}

/* The rules of both sides in the witness's state, in order. To keep a replay cheap it leaves out
 * rules whose literal text the event lacks, and layers after the one that is claimed to conclude.
 */
static placed_vec rules_in_state(struct arena *arena, const struct problem *problem,
                                 const struct witness *witness)
{
    struct str key = witness->event.key;
    struct sketch in_key = sketch_of(key), in_value = sketch_of(witness->event.value);
    placed_vec present = {0};
    for (const struct key_node *node = problem->root; node; node = key_trie_next(node, key)) {
        for (size_t i = 0; i < node->literals.count; i++) {
            const struct placed_rule *placed = node->literals.items[i];
            if (may_fit(problem, placed, &in_key, &in_value) && is_present(placed, witness))
                VEC_PUSH(arena, &present, placed);
        }
        VEC_EACH (const size_t, number, &node->patterns) {
            const struct placed_pattern *pattern = &problem->patterns.items[*number];
            if (!sketch_holds_any(&in_key, &pattern->sketches))
                continue;
            for (size_t i = 0; i < pattern->rules.count; i++)
                if (is_present(pattern->rules.items[i], witness))
                    VEC_PUSH(arena, &present, pattern->rules.items[i]);
        }
    }
    VEC_SORT(&present, compare_placed);
    return present;
}

static struct ruleset side_as_set(struct arena *arena, const placed_vec *present, enum side side)
{
    struct ruleset set = {0};
    struct layer *layer = NULL;
    for (size_t i = 0; i < present->count; i++) {
        const struct placed_rule *placed = present->items[i];
        if (placed->home->side != side)
            continue;
        if (!layer || placed->home != present->items[i - 1]->home) {
            layer = ARENA_NEW(arena, struct layer);
            *layer = (struct layer){.id = placed->home->layer->id,
                                    .weight = placed->home->layer->weight};
            VEC_PUSH(arena, &set.layers, layer);
        }
        VEC_PUSH(arena, &layer->rules[placed->rule->kind], *placed->rule);
    }
    return set;
}

static bool agree(const struct verdict *verdict, const struct decision *decision)
{
    if (verdict->action != decision->action || !verdict->rule != !decision->rule)
        return false;
    return !verdict->rule || (str_eq(verdict->layer->id, decision->rule->home->layer->id) &&
                              verdict->rule->kind == decision->rule->rule->kind &&
                              str_eq(verdict->rule->text, decision->rule->rule->text));
}

void witness_dispute(const struct witness *witness, const struct region *region, const char *with)
{
    struct problem *problem = region->problem;
    if (budget_exhausted(&problem->budget))
        return;
    diag_error(problem->diags, NO_LOCATION, "internal-error",
               "the prover disagrees with %s about a %s of '%.*s'", with, event_name(region->event),
               STR_ARG(witness->event.key));
    diag_set_fix(problem->diags, "this is a bug in syncrules; please report it with the rules");
    budget_forfeit(&problem->budget);
}

int witness_ask_reference(struct verdict verdicts[SIDE_COUNT], struct arena *arena,
                          struct problem *problem, const struct witness *witness)
{
    problem_rank(problem);
    placed_vec present = rules_in_state(arena, problem, witness);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct ruleset set = side_as_set(arena, &present, side);
        if (reference_decide(&verdicts[side], problem->reference, &set, &witness->event,
                             witness->reading) < 0)
            return -1;
    }
    return 0;
}

bool witness_replay(const struct witness *witness, const struct region *region)
{
    struct problem *problem = region->problem;
    struct verdict verdicts[SIDE_COUNT];
    if (witness_ask_reference(verdicts, region->scratch, problem, witness) < 0)
        budget_forfeit(&problem->budget);
    else if (!agree(&verdicts[BEFORE], &witness->decisions[BEFORE]) ||
             !agree(&verdicts[AFTER], &witness->decisions[AFTER]))
        witness_dispute(witness, region, "the reference interpreter");
    return !budget_exhausted(&problem->budget);
}

bool region_has_witness(struct region *region, formula wanted)
{
    struct str key;
    /* Every region holds a key, so only a pattern can stand in the way. */
    return wanted != NEVER &&
           ((!region->open_patterns.count && !region->holds_key) ||
            key_search(&key, logic_open_values(region->scratch, region->problem->logic), region,
                       wanted)) &&
           !budget_exhausted(&region->problem->budget);
}

bool witness_find(struct witness *witness, struct arena *arena, struct region *region,
                  formula wanted)
{
    struct logic *logic = region->problem->logic;
    struct str key = {0};
    if (wanted == NEVER)
        return false;
    uint8_t *values = logic_open_values(region->scratch, logic);
    formula by_default = bdd_and_not(region->bdd, wanted, logic_reading(logic, READING_COUNT - 1));
    if (by_default != NEVER && key_search(&key, values, region, by_default))
        wanted = by_default;
    else if (wanted == by_default || !key_search(&key, values, region, wanted))
        return false;
    bdd_satisfy(region->bdd, wanted, values, NULL);

    *witness = (struct witness){
        .event = {.type = region->event,
                  .key = str_copy(arena, key),
                  .value = substrings_value(arena, logic, values)},
        .reading = logic_read_reading(logic, values),
        .true_variables = logic_read_variables(arena, logic, values),
    };
    return !budget_exhausted(&region->problem->budget);
}

bool witness_decide(struct witness *witness, struct region *region)
{
    struct problem *problem = region->problem;
    formula reading = problem->reading == EVERY_READING
                          ? logic_reading_is(problem->logic, witness->reading)
                          : ALWAYS;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        decision_vec decisions =
            region_decisions_among(region, matches_that_hold(region, side, witness), reading);
        if (decisions.count == 1)
            witness->decisions[side] = decisions.items[0];
        else
            witness_dispute(witness, region, "itself");
    }
    return !budget_exhausted(&problem->budget);
}

bool region_witness(struct witness *witness, struct arena *arena, struct region *region,
                    formula wanted)
{
    return witness_find(witness, arena, region, wanted) && witness_decide(witness, region) &&
           witness_replay(witness, region);
}

bool witness_is_contrived(const struct witness *witness)
{
    struct str key = witness->event.key;
    return key.len && str_contains(str_from(key, 1), USUAL_KEY_START);
}
