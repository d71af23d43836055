#include "lint/certainty.h"

#include "prove/key_trie.h"

static bool is_filter(const struct placed_rule *placed)
{
    return kinds[placed->rule->kind].role == ROLE_FILTER;
}

static bool is_certain(const struct match *match)
{
    const struct placed_rule *placed = match->placed;
    return !placed->when.count && !placed->rule->substring.len &&
           (!placed->rule->pattern || (match->states[SENSE_PLAIN] == STATE_MATCHED &&
                                       match->states[SENSE_CROSSING] == STATE_MATCHED));
}

const struct placed_rule *region_first_certain(const struct region *region, enum side side)
{
    const struct placed_rule *first = NULL;
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        if (is_certain(match) && placed->home->side == side && !is_filter(placed) &&
            (!first || placed_compare(placed, first) < 0))
            first = placed;
    }
    return first;
}

bool placed_is_reached(const struct placed_rule *placed, const struct placed_rule *certain)
{
    return !certain || placed_compare(placed, certain) <= 0 ||
           (placed->home == certain->home && is_filter(placed));
}

void region_drop_unreached(struct region *region, const bool *keep_unless)
{
    const struct placed_rule *certain[SIDE_COUNT] = {region_first_certain(region, BEFORE),
                                                     region_first_certain(region, AFTER)};
    size_t kept = 0;
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        if (placed_is_reached(placed, certain[placed->home->side]) ||
            (keep_unless && !keep_unless[placed->serial]))
            region->matches.items[kept++] = *match;
    }
    region->matches.count = kept;
}

/* With an empty value, and under some reading. */
static bool may_fit(const struct region *region, const struct match *match, struct str ending)
{
    if (!match->placed->rule->pattern)
        return !match->placed->rule->substring.len;
    for (enum glob_sense sense = 0; sense < GLOB_SENSE_COUNT; sense++) {
        struct matcher *matcher = problem_matcher(region->problem, match->placed->operand, sense);
        if (matcher_accepts(matcher, matcher_run(matcher, match->states[sense], ending)))
            return true;
    }
    return false;
}

bool region_plainly_decided_by(const struct region *region, const struct placed_rule *certain)
{
    struct str ending = region->node ? STR("x") : STR("");
    if (region->fence.count || (region->node && key_trie_child(region->node, 'x')))
        return false;
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        if (placed != certain && placed->home->side == certain->home->side &&
            placed_is_reached(placed, certain) && may_fit(region, match, ending))
            return false;
    }
    return true;
}
