#include "snapshot/marks.h"

#include "runtime/format.h"

static void number_layer(struct marks *marks, struct arena *arena, const struct layer *layer,
                         uint32_t layer_number, unsigned reading)
{
    size_t filters = marks->rule_count;
    for (enum rule_kind kind = 0; kind < KIND_DELETE_IGNORE; kind++)
        filters += layer->rules[kind].count;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct rule, rule, &layer->rules[kind]) {
            marks->rules[marks->rule_count] = (struct numbered_rule){
                .rule = rule,
                .key = rule->pattern ? pattern_literal_start(arena, rule_pattern(rule, reading))
                                     : rule->key,
                .number = (uint32_t)marks->rule_count,
                .layer = layer_number,
                .delete_filters = (uint32_t)filters,
                .delete_filters_end = (uint32_t)(filters + layer->rules[KIND_DELETE_IGNORE].count),
            };
            marks->rule_count++;
        }
    }
}

static int compare_rules(const void *a, const void *b)
{
    const struct numbered_rule *x = *(const struct numbered_rule *const *)a;
    const struct numbered_rule *y = *(const struct numbered_rule *const *)b;
    int order = str_compare(x->key, y->key);
    return order ? order : COMPARE(x->number, y->number);
}

/* In sorted order a string's prefixes are the previous mark or its ancestors. */
static struct mark *add_mark(struct marks *marks, struct str key)
{
    struct mark *parent = &marks->items[marks->count - 1];
    while (!str_starts(key, parent->key))
        parent = parent->parent;
    if (parent->key.len == key.len)
        return parent;
    marks->items[marks->count] = (struct mark){key, parent};
    return &marks->items[marks->count++];
}

static void gather_marks(struct marks *marks, struct arena *arena)
{
    const struct numbered_rule **sorted =
        ARENA_ARRAY(arena, const struct numbered_rule *, marks->rule_count);
    size_t count = 0;
    for (size_t i = 0; i < marks->rule_count; i++)
        if (marks->rules[i].rule->kind != KIND_PRE_SYNC)
            sorted[count++] = &marks->rules[i];
    qsort(sorted, count, sizeof *sorted, compare_rules);

    marks->items = ARENA_ARRAY(arena, struct mark, count + 1);
    marks->count = 1;
    for (size_t i = 0; i < count; i++) {
        struct mark *mark = add_mark(marks, sorted[i]->key);
        if (!mark->rule_count++)
            mark->rules = &sorted[i];
    }
}

/* The winner among the mark's own rules of one type and a rival, which may be NULL. */
static const struct numbered_rule *first_rule(const struct mark *mark, enum kind_match match,
                                              enum event_type event, unsigned reading,
                                              const struct numbered_rule *rival)
{
    for (size_t i = 0; i < mark->rule_count; i++) {
        const struct numbered_rule *own = mark->rules[i];
        enum rule_kind kind = own->rule->kind;
        if (kinds[kind].match == match && kinds[kind].applies[event] &&
            kind_concludes(kind, reading))
            return rival && rival->number < own->number ? rival : own;
    }
    return rival;
}

/* The lowest number among the mark's own rules that is at least first, or NO_RULE. */
static uint32_t number_from(const struct mark *mark, uint32_t first)
{
    size_t low = 0, high = mark->rule_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mark->rules[middle]->number < first)
            low = middle + 1;
        else
            high = middle;
    }
    return low < mark->rule_count ? mark->rules[low]->number : NO_RULE;
}

/* The first line of the candidate's sync-delete-ignore that fits the mark, or NO_RULE. */
static uint32_t delete_filter(const struct mark *mark, const struct numbered_rule *candidate)
{
    uint32_t first = candidate->delete_filters_end;
    for (; mark && first > candidate->delete_filters; mark = mark->parent) {
        uint32_t number = number_from(mark, candidate->delete_filters);
        first = number < first ? number : first;
    }
    return first < candidate->delete_filters_end ? first : NO_RULE;
}

/* A PUT's filter needs the value, so it is left to the lookup. */
static uint32_t outcome_of(const struct mark *mark, const struct numbered_rule *winner,
                           enum event_type event, unsigned reading)
{
    if (!winner)
        return NO_OUTCOME;
    enum rule_kind kind = winner->rule->kind;
    bool candidate = kinds[kind].role == ROLE_CANDIDATE;
    if (candidate && event == EVENT_DELETE && !(reading & reading_exemptions(kind, event))) {
        uint32_t filter = delete_filter(mark, winner);
        if (filter != NO_RULE)
            return outcome_make(filter, false);
    }
    return outcome_make(winner->number, candidate);
}

static void settle(struct mark *mark, enum event_type event, unsigned reading)
{
    const struct numbered_rule *inherited =
        mark->parent ? mark->parent->prefix_winners[event] : NULL;
    const struct numbered_rule *longer = first_rule(mark, MATCH_PREFIX, event, reading, inherited);
    const struct numbered_rule *exact = first_rule(mark, MATCH_EQUAL, event, reading, longer);
    mark->prefix_winners[event] = longer;
    mark->outcomes[event][EXTENT_LONGER] = outcome_of(mark, longer, event, reading);
    mark->outcomes[event][EXTENT_EXACT] = outcome_of(mark, exact, event, reading);
}

struct marks marks_build(struct arena *arena, const struct ruleset *set, unsigned reading)
{
    struct marks marks = {ARENA_ARRAY(arena, struct numbered_rule, ruleset_rule_count(set))};
    for (uint32_t i = 0; i < set->layers.count; i++)
        number_layer(&marks, arena, set->layers.items[i], i, reading);
    gather_marks(&marks, arena);
    for (size_t i = 0; i < marks.count; i++)
        for (enum event_type event = 0; event < EVENT_COUNT; event++)
            settle(&marks.items[i], event, reading);
    return marks;
}
