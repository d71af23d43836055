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
           (!placed->rule->pattern || (match->states[SENSE_IN_SEGMENT] == STATE_MATCHED &&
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

void region_drop_unreached(struct region *region, const bool *droppable)
{
    const struct placed_rule *certain[SIDE_COUNT] = {region_first_certain(region, BEFORE),
                                                     region_first_certain(region, AFTER)};
    size_t kept = 0;
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        if (placed_is_reached(placed, certain[placed->home->side]) ||
            (droppable && !droppable[placed->serial]))
            region->matches.items[kept++] = *match;
    }
    region->matches.count = kept;
}

/* With an empty value, and under some reading. */
static bool may_fit(const struct region *region, const struct match *match, struct str key)
{
    if (!match->placed->rule->pattern)
        return !match->placed->rule->substring.len;
    return region_pattern_fits(region, match, SENSE_CROSSING, key);
}

bool region_plainly_decided_by(const struct region *region, const struct placed_rule *certain)
{
    if (region->holds_key || (region->node && key_trie_child(region->node, 'x')))
        return false;
    struct buf key = {region->scratch};
    buf_add(&key, region->key);
    buf_puts(&key, region->node ? "x" : "");
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        if (placed != certain && placed->home->side == certain->home->side &&
            placed_is_reached(placed, certain) && may_fit(region, match, buf_str(&key)))
            return false;
    }
    return true;
}

/* 0 for the empty one. */
static size_t substring_number(const struct placed_rule *placed)
{
    return placed->rule->substring.len ? placed->operand + 1 : 0;
}

const bool *region_filtered_layers(const struct region *region)
{
    struct arena *arena = region->scratch;
    size_t layer_count = region->problem->layers.count, with_patterns_count = 0;
    bool *has_pattern = ARENA_ARRAY(arena, bool, layer_count);
    bool *has_prefix = ARENA_ARRAY(arena, bool, layer_count);
    VEC_EACH (const struct match, match, &region->matches) {
        size_t rank = match->placed->home->rank;
        if (match->placed->rule->pattern) {
            with_patterns_count += !has_pattern[rank];
            has_pattern[rank] = true;
        }
        has_prefix[rank] |= rule_match(match->placed->rule) == MATCH_PREFIX;
    }

    /* For each substring, how many of the layers with patterns have it as a filter. */
    size_t *counts = ARENA_ARRAY(arena, size_t, region->problem->substrings.keys.count + 1);
    struct intern counted = {arena};
    placed_vec filters = {0};
    VEC_EACH (const struct match, match, &region->matches) {
        const struct placed_rule *placed = match->placed;
        if (!is_filter(placed) || !has_pattern[placed->home->rank])
            continue;
        const size_t pair[] = {substring_number(placed), placed->home->rank};
        bool added;
        intern_add(&counted, INTERN_KEY(pair, COUNT_OF(pair)), &added);
        counts[substring_number(placed)] += added;
        VEC_PUSH(arena, &filters, placed);
    }

    bool *filtered = ARENA_ARRAY(arena, bool, layer_count);
    for (size_t i = 0; i < filters.count; i++) {
        const struct placed_rule *filter = filters.items[i];
        filtered[filter->home->rank] |= !has_prefix[filter->home->rank] &&
                                        counts[substring_number(filter)] < with_patterns_count;
    }
    return filtered;
}
