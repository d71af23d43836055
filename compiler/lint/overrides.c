/* A rule that decides a key against what another team's layer would have said. */
#include "lint/proving.h"

#include "rules/marks.h"

struct search {
    struct lint *lint;
    bool *settled; /* by serial: reported already, a guard, or spared */
};

static void report(struct search *search, const struct decision *winner,
                   const struct decision *loser, const struct witness *witness)
{
    struct lint *lint = search->lint;
    const struct rule *rule = winner->rule->rule;
    bool baseline = winner->rule->home->layer->is_baseline || loser->rule->home->layer->is_baseline;
    enum lint_id id = baseline ? LINT_BASELINE_OVERRIDE : LINT_LAYER_OVERRIDE;
    search->settled[winner->rule->serial] = true;
    lint_report(lint, id, rule->loc, "'%.*s' overrides %s: %s gets %s instead of %s",
                STR_ARG(rule->text), lint_name_rule(lint, loser->rule),
                lint_name_event(lint, &witness->event), action_name(winner->action),
                action_name(loser->action));
    lint_set_witness(lint, witness->event.key);
    diag_set_fix(lint->diags, "unless that layer's owners have agreed, narrow this rule");
}

static void compare_with_layer(struct search *search, struct region *region,
                               const struct decision *winner, match_vec layer)
{
    const struct placed_layer *own = winner->rule->home, *other = layer.items[0].placed->home;
    bool can_differ = winner->action == ACTION_IGNORE;
    VEC_EACH (const struct match, match, &layer)
        can_differ |= kinds[match->placed->rule->kind].role != ROLE_CANDIDATE;
    if (!can_differ || other->rank <= own->rank ||
        str_eq(layer_team(own->layer), layer_team(other->layer)))
        return;
    decision_vec losers = region_decisions_among(region, layer, winner->when);
    VEC_EACH (const struct decision, loser, &losers) {
        struct witness witness;
        if (loser->rule && loser->action != winner->action &&
            region_witness(&witness, region->scratch, region, loser->when) &&
            !witness_is_contrived(&witness)) {
            report(search, winner, loser, &witness);
            return;
        }
    }
}

static bool is_candidate(const struct placed_rule *placed)
{
    return kinds[placed->rule->kind].role == ROLE_CANDIDATE;
}

/* Is there a rule that might decide, with one of the opposite sense in a later layer? */
static bool may_override(struct region *region, void *context)
{
    const struct search *search = context;
    size_t last_ranks[2] = {0}; /* by is_candidate() */
    VEC_EACH (const struct match, match, &region->matches) {
        size_t *last = &last_ranks[is_candidate(match->placed)], rank = match->placed->home->rank;
        *last = rank > *last ? rank : *last;
    }
    const struct placed_rule *certain = region_first_certain(region, AFTER);
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        if (!search->settled[placed->serial] &&
            last_ranks[!is_candidate(placed)] > placed->home->rank &&
            placed_is_reached(placed, certain))
            return true;
    }
    return false;
}

/* A pattern may win against another that a later layer's filter overrules; or a filter that
 * overrules a pattern may win against a later layer's pattern. */
static bool may_take_two_patterns(const struct region *region, void *context)
{
    const struct search *search = context;
    const bool *filtered = region_filtered_layers(region);
    size_t last_pattern_rank = 0, last_filtered_rank = 0;
    VEC_EACH (const struct match, match, &region->matches) {
        size_t rank = match->placed->home->rank;
        if (match->placed->rule->pattern && rank > last_pattern_rank)
            last_pattern_rank = rank;
        if (filtered[rank] && rank > last_filtered_rank)
            last_filtered_rank = rank;
    }
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        size_t rank = placed->home->rank;
        bool may_win = placed->rule->pattern
                           ? rank < last_filtered_rank
                           : !is_candidate(placed) && filtered[rank] && rank < last_pattern_rank;
        if (may_win && !search->settled[placed->serial])
            return true;
    }
    return false;
}

static bool search_region(struct region *region, void *context)
{
    struct search *search = context;
    match_vec all = region->matches;
    decision_vec winners = region_decisions(region, AFTER, ALWAYS);
    VEC_EACH (const struct decision, winner, &winners) {
        /* It might match anything, so it would be said to override everyone. */
        if (winner->rule && rule_is_opaque(winner->rule->rule))
            continue;
        for (size_t start = 0, end;
             winner->rule && start < all.count && !search->settled[winner->rule->serial];
             start = end) {
            end = matches_layer_end(all, start);
            compare_with_layer(search, region, winner, (match_vec){all.items + start, end - start});
        }
    }
    return true;
}

int lint_overrides(struct lint *lint)
{
    const struct lint_input *input = lint->input;
    if (input->set->layers.count < 2 ||
        (input->disabled[LINT_LAYER_OVERRIDE] && input->disabled[LINT_BASELINE_OVERRIDE]))
        return 0;
    /* Two layers can disagree only where one of them can say "ignore". */
    unsigned ignoring_kinds = 0;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        ignoring_kinds |= (unsigned)(kinds[kind].role != ROLE_CANDIDATE) << kind;
    struct problem *problem = lint_problem(lint, input->reading, ignoring_kinds);
    struct search search = {lint, lint_flag_spared(lint_guard_flags(lint), lint)};
    return lint_walk(lint, problem,
                     &(struct lint_question){.subject = "overrides",
                                             .is_open = may_override,
                                             .ask = search_region,
                                             .needs_two_patterns = may_take_two_patterns,
                                             .context = &search});
}
