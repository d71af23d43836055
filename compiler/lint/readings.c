/* Verdicts that rest on how the guide is read: one finding for each layer and reading. */
#include "lint/proving.h"

#include "prove/logic.h"

struct search {
    struct lint *lint;
    uint8_t *reported; /* by the layer's rank: reading bits */
};

/* The rule that the reading is about: the glob, or else the filter. */
static const struct placed_rule *rule_in_question(const struct decision *given,
                                                  const struct decision *other, unsigned bit)
{
    const struct decision *decisions[] = {given, other};
    for (size_t i = 0; i < COUNT_OF(decisions); i++) {
        const struct placed_rule *rules[] = {decisions[i]->rule, decisions[i]->candidate};
        for (size_t j = 0; j < COUNT_OF(rules); j++)
            if (rules[j] && (bit == READING_GLOB_CROSSES_SLASH
                                 ? rules[j]->rule->kind == KIND_SYNC_GLOB
                                 : kinds[rules[j]->rule->kind].role == ROLE_FILTER))
                return rules[j];
    }
    return NULL;
}

static void report(struct search *search, const struct placed_rule *placed,
                   const struct witness *witness, enum action given, unsigned bit)
{
    struct lint *lint = search->lint;
    search->reported[placed->home->rank] |= (uint8_t)bit;
    lint_report(
        lint, LINT_READING_DEPENDENT, placed->rule->loc,
        "what '%.*s' does depends on the reading %s: %s gets %s, but %s if that is switched",
        STR_ARG(placed->rule->text), reading_text(lint->scratch, bit).ptr,
        lint_name_event(lint, &witness->event), action_name(given),
        action_name(witness->decisions[AFTER].action));
    lint_set_witness(lint, witness->event.key);
    diag_set_fix(lint->diags, "%s",
                 bit == READING_GLOB_CROSSES_SLASH
                     ? "if such keys can exist, write a regexp instead"
                     : "if it matters, try this key on a real etcd-sync");
}

static void try_reading(struct search *search, struct region *region, formula replicates,
                        unsigned bit)
{
    struct logic *logic = region->problem->logic;
    unsigned given = search->lint->input->reading, other = given ^ bit;
    formula differ = bdd_differ(region->bdd, logic_under_reading(logic, replicates, given),
                                logic_under_reading(logic, replicates, other));
    decision_vec firsts = region_decisions(
        region, AFTER, bdd_and(region->bdd, differ, logic_reading_is(logic, given)));
    VEC_EACH (const struct decision, first, &firsts) {
        formula same_events = logic_under_reading(logic, first->when, given);
        decision_vec seconds = region_decisions(
            region, AFTER, bdd_and(region->bdd, same_events, logic_reading_is(logic, other)));
        VEC_EACH (const struct decision, second, &seconds) {
            const struct placed_rule *placed = rule_in_question(first, second, bit);
            struct witness witness;
            if (placed && !(search->reported[placed->home->rank] & bit) &&
                region_witness(&witness, region->scratch, region, second->when))
                report(search, placed, &witness, first->action, bit);
        }
    }
}

/* The readings that a rule here is subject to, and that have no finding in its layer yet. */
static unsigned open_readings(const struct search *search, const struct region *region)
{
    unsigned open_bits = 0;
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        unsigned bits = placed->rule->kind == KIND_SYNC_GLOB ? READING_GLOB_CROSSES_SLASH
                                                             : READING_GLOB_CROSSES_SLASH - 1;
        open_bits |= placed->changed ? bits & ~(unsigned)search->reported[placed->home->rank] : 0;
    }
    return open_bits;
}

static bool reading_may_matter(struct region *region, void *context)
{
    region_drop_unreached(region, NULL);
    return open_readings(context, region);
}

/* A glob that crosses a slash may take a key from a pattern that a filter overrules, or give it to
 * its own layer's filter where a later pattern would have synced it. */
static bool may_take_two_patterns(const struct region *region, void *context)
{
    const bool *filtered = region_filtered_layers(region);
    VEC_EACH (const struct match, match, &region->matches)
        if (filtered[match->placed->home->rank])
            return open_readings(context, region) & READING_GLOB_CROSSES_SLASH;
    return false;
}

static bool search_region(struct region *region, void *context)
{
    struct search *search = context;
    unsigned open_bits = open_readings(search, region);
    formula replicates = region_outcome(region, AFTER).replicates;
    for (unsigned bit = 1; bit < READING_COUNT; bit *= 2)
        if (open_bits & bit)
            try_reading(search, region, replicates, bit);
    return true;
}

int lint_readings(struct lint *lint)
{
    if (lint->input->disabled[LINT_READING_DEPENDENT])
        return 0;
    struct problem *problem =
        lint_problem(lint, EVERY_READING,
                     1U << KIND_SYNC_GLOB | 1U << KIND_IGNORE_KVS | 1U << KIND_DELETE_IGNORE);
    struct search search = {lint, ARENA_ARRAY(lint->scratch, uint8_t, problem->layers.count)};
    return lint_walk(lint, problem,
                     &(struct lint_question){.subject = "verdicts that depend on a reading",
                                             .is_open = reading_may_matter,
                                             .ask = search_region,
                                             .needs_two_patterns = may_take_two_patterns,
                                             .context = &search});
}
