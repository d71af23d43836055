#include "prove/region.h"

#include "prove/logic.h"
#include "prove/substrings.h"

#include <assert.h>

enum { MANY_MATCHES = 64 };

static int compare_matches(const void *a, const void *b)
{
    return placed_compare(((const struct match *)a)->placed, ((const struct match *)b)->placed);
}

void matches_sort(match_vec *matches)
{
    VEC_SORT(matches, compare_matches);
}

bool region_pattern_fits(const struct region *region, const struct match *match,
                         enum glob_sense sense, struct str key)
{
    struct matcher *matcher = problem_matcher(region->problem, match->placed->operand, sense);
    struct str ending = str_from(key, region->key.len);
    return matcher_accepts(matcher, matcher_run(matcher, match->states[sense], ending));
}

static formula pattern_formula(struct region *region, const struct match *match,
                               enum glob_sense sense)
{
    match_state state = match->states[sense];
    if (state_is_settled(state))
        return state == STATE_MATCHED ? ALWAYS : NEVER;
    struct matcher *matcher = problem_matcher(region->problem, match->placed->operand, sense);
    if (!region->node)
        return matcher_accepts(matcher, state) ? ALWAYS : NEVER;

    struct logic *logic = region->problem->logic;
    size_t pattern = GLOB_SENSE_COUNT * match->placed->operand + sense;
    if (logic_level(logic, UNKNOWN_PATTERN, pattern) == NO_LEVEL)
        VEC_PUSH(region->scratch, &region->open_patterns,
                 (struct open_pattern){
                     .matcher = matcher,
                     .state = state,
                     .sketches = region->problem->patterns.items[match->placed->operand].sketches,
                     .level = logic->unknowns.count});
    return logic_unknown(logic, UNKNOWN_PATTERN, pattern);
}

static formula match_formula(struct region *region, const struct match *match)
{
    struct logic *logic = region->problem->logic;
    const struct placed_rule *placed = match->placed;
    formula present = logic_condition(logic, placed->when), fits = ALWAYS;
    if (rule_match(placed->rule) == MATCH_REGEXP) {
        fits = pattern_formula(region, match, SENSE_IN_SEGMENT);
    } else if (rule_match(placed->rule) == MATCH_GLOB) {
        formula plain = pattern_formula(region, match, SENSE_IN_SEGMENT);
        formula crossing = pattern_formula(region, match, SENSE_CROSSING);
        fits =
            bdd_if(region->bdd, logic_reading(logic, READING_GLOB_CROSSES_SLASH), crossing, plain);
    } else if (placed->rule->substring.len) {
        fits = region->loose ? logic_unknown(logic, UNKNOWN_SUBSTRING, placed->operand)
                             : substrings_formula(region->substrings, logic, placed->operand);
    }
    return bdd_and(region->bdd, present, fits);
}

static int compare_owners(const void *left, const void *right)
{
    const struct match *a = *(struct match *const *)left, *b = *(struct match *const *)right;
    size_t a_owner = VEC_LAST(&a->placed->when)->variable,
           b_owner = VEC_LAST(&b->placed->when)->variable;
    return a_owner != b_owner ? COMPARE(a_owner, b_owner) : COMPARE(a, b);
}

static bool is_conditional_line(const struct placed_rule *placed)
{
    return placed->when.count && placed->home->layer->is_baseline;
}

/* A baseline in mid-rollout is an OR of "not cleaned up, and fits" over many products. That is
 * linear if each product's unknowns are adjacent and exponential if not, so those lines choose
 * their levels first, product by product. */
static void build_conditional_lines(struct region *region)
{
    VEC(struct match *) lines = {0};
    VEC_EACH (struct match, match, &region->matches)
        if (is_conditional_line(match->placed))
            VEC_PUSH(region->scratch, &lines, match);
    VEC_SORT(&lines, compare_owners);
    for (size_t i = 0; i < lines.count; i++)
        lines.items[i]->when = match_formula(region, lines.items[i]);
}

/* A rule decides where "it fits, and no earlier one does". That takes one more node if its unknown
 * lies above the earlier ones, and a copy of them all if it lies below. So among many, the last
 * rule chooses its level first. */
static void build_other_rules(struct region *region)
{
    size_t count = region->matches.count;
    bool backwards = count > MANY_MATCHES && !region->problem->variables.count;
    for (size_t i = 0; i < count; i++) {
        struct match *match = &region->matches.items[backwards ? count - 1 - i : i];
        if (!is_conditional_line(match->placed))
            match->when = match_formula(region, match);
    }
}

static void relate_substrings(struct region *region)
{
    substrings_begin(region->substrings);
    VEC_EACH (const struct match, match, &region->matches)
        if (match->placed->rule->substring.len)
            substrings_add(region->substrings, match->placed->operand);
    substrings_relate(region->substrings);
}

void region_prepare(struct region *region)
{
    logic_reset(region->problem->logic);
    matches_sort(&region->matches);
    region->problem->budget.spent += region->matches.count;
    if (!region->loose)
        relate_substrings(region);
    build_conditional_lines(region);
    build_other_rules(region);
}

static match_vec slice(match_vec matches, size_t start, size_t end)
{
    return start < end ? (match_vec){matches.items + start, end - start} : (match_vec){0};
}

size_t matches_layer_end(match_vec matches, size_t start)
{
    size_t end = start;
    while (end < matches.count &&
           matches.items[end].placed->home == matches.items[start].placed->home)
        end++;
    return end;
}

match_vec region_side(const struct region *region, enum side side)
{
    assert(region->problem->ranked); /* so the side BEFORE sorts first */
    match_vec all = region->matches;
    size_t border = 0;
    while (border < all.count && all.items[border].placed->home->side == BEFORE)
        border++;
    return side == BEFORE ? slice(all, 0, border) : slice(all, border, all.count);
}

/* A layer's matches: the ignores and candidates, then the filters, which sort after them. */
struct layer_matches {
    match_vec rules, filters;
    formula filtered; /* some filter matches */
};

/* Here and below, long lists are joined by halves. Joining one item at a time is quadratic unless
 * the items happen to come in the order of their levels. */
static formula any_match(struct bdd *bdd, match_vec matches)
{
    if (matches.count <= 1)
        return matches.count ? matches.items[0].when : NEVER;
    size_t half = matches.count / 2;
    formula early = any_match(bdd, slice(matches, 0, half));
    return bdd_or(bdd, early, any_match(bdd, slice(matches, half, matches.count)));
}

static struct layer_matches split_layer(struct region *region, match_vec layer)
{
    size_t border = layer.count;
    while (border && layer.items[border - 1].placed->rule->kind == kind_filter(region->event))
        border--;
    match_vec filters = slice(layer, border, layer.count);
    return (struct layer_matches){.rules = slice(layer, 0, border),
                                  .filters = filters,
                                  .filtered = any_match(region->bdd, filters)};
}

/* When does this ignore or candidate, being its layer's first match, lead to replication? */
static formula passes(struct region *region, const struct match *match, formula filtered)
{
    enum rule_kind kind = match->placed->rule->kind;
    if (kinds[kind].role == ROLE_IGNORE)
        return NEVER;
    formula exempt = logic_reading(region->problem->logic, reading_exemptions(kind, region->event));
    return bdd_if(region->bdd, filtered, exempt, ALWAYS);
}

static formula filter_concludes(struct region *region, formula filtered)
{
    return bdd_and(region->bdd, logic_reading(region->problem->logic, READING_FILTER_CONCLUDES),
                   filtered);
}

static struct outcome_formulas layer_outcome(struct region *region, match_vec matches)
{
    struct bdd *bdd = region->bdd;
    struct layer_matches layer = split_layer(region, matches);
    struct outcome_formulas outcome = {NEVER, filter_concludes(region, layer.filtered)};
    /* From the last kind to the first, each laid over what follows it. */
    for (size_t end = layer.rules.count, start; end > 0; end = start) {
        const struct match *last = &layer.rules.items[end - 1];
        for (start = end; start > 0 && layer.rules.items[start - 1].placed->rule->kind ==
                                           last->placed->rule->kind;)
            start--;
        formula any = any_match(bdd, slice(layer.rules, start, end));
        outcome.replicates =
            bdd_if(bdd, any, passes(region, last, layer.filtered), outcome.replicates);
        outcome.concludes = bdd_or(bdd, any, outcome.concludes);
    }
    return outcome;
}

static struct outcome_formulas
first_to_conclude(struct bdd *bdd, const struct outcome_formulas *layers, size_t count)
{
    if (count <= 1)
        return count ? layers[0] : (struct outcome_formulas){NEVER, NEVER};
    size_t half = count / 2;
    struct outcome_formulas early = first_to_conclude(bdd, layers, half);
    struct outcome_formulas late = first_to_conclude(bdd, layers + half, count - half);
    formula replicates = bdd_if(bdd, early.concludes, early.replicates, late.replicates);
    return (struct outcome_formulas){replicates, bdd_or(bdd, early.concludes, late.concludes)};
}

struct outcome_formulas region_outcome(struct region *region, enum side side)
{
    match_vec matches = region_side(region, side);
    VEC(struct outcome_formulas) layers = {0};
    for (size_t start = 0, end; start < matches.count; start = end) {
        end = matches_layer_end(matches, start);
        VEC_PUSH(region->scratch, &layers, layer_outcome(region, slice(matches, start, end)));
        if (VEC_LAST(&layers)->concludes == ALWAYS)
            break;
    }
    return first_to_conclude(region->bdd, layers.items, layers.count);
}

static void add_decision(decision_vec *decisions, struct region *region, struct decision decision)
{
    if (decision.when != NEVER)
        VEC_PUSH(region->scratch, decisions, decision);
}

/* Adds the layer's decisions, and returns the part of `open` on which it is silent. */
static formula decide_in_layer(decision_vec *decisions, struct region *region,
                               struct layer_matches layer, formula open)
{
    struct bdd *bdd = region->bdd;
    const struct placed_rule *overruled = NULL;
    formula by_filter = NEVER;
    VEC_EACH (const struct match, match, &layer.rules) {
        formula first = bdd_and(bdd, open, match->when);
        if (first == NEVER)
            continue;
        open = bdd_and_not(bdd, open, match->when);
        if (kinds[match->placed->rule->kind].role == ROLE_IGNORE) {
            add_decision(decisions, region,
                         (struct decision){.rule = match->placed,
                                           .candidate = NULL,
                                           .action = ACTION_IGNORE,
                                           .when = first});
            continue;
        }
        formula passed = bdd_and(bdd, first, passes(region, match, layer.filtered));
        add_decision(decisions, region,
                     (struct decision){.rule = match->placed,
                                       .candidate = NULL,
                                       .action = action_replicating(region->event),
                                       .when = passed});
        if (passed != first && !overruled)
            overruled = match->placed;
        by_filter = bdd_or(bdd, by_filter, bdd_and_not(bdd, first, passed));
    }

    formula alone = bdd_and(bdd, open, filter_concludes(region, layer.filtered));
    by_filter = bdd_or(bdd, by_filter, alone);
    VEC_EACH (const struct match, filter, &layer.filters) {
        add_decision(decisions, region,
                     (struct decision){.rule = filter->placed,
                                       .candidate = overruled,
                                       .action = ACTION_IGNORE,
                                       .when = bdd_and(bdd, by_filter, filter->when)});
        by_filter = bdd_and_not(bdd, by_filter, filter->when);
    }
    return bdd_and_not(bdd, open, alone);
}

decision_vec region_decisions_among(struct region *region, match_vec matches, formula within)
{
    decision_vec decisions = {0};
    for (size_t start = 0, end; start < matches.count && within != NEVER; start = end) {
        end = matches_layer_end(matches, start);
        within = decide_in_layer(&decisions, region,
                                 split_layer(region, slice(matches, start, end)), within);
    }
    add_decision(&decisions, region,
                 (struct decision){
                     .rule = NULL, .candidate = NULL, .action = ACTION_IGNORE, .when = within});
    return decisions;
}

decision_vec region_decisions(struct region *region, enum side side, formula within)
{
    return region_decisions_among(region, region_side(region, side), within);
}
