#include "snapshot/marks.h"

#include "automata/starts.h"
#include "runtime/format.h"

typedef VEC(struct placement) placement_vec;

static void number_layer(struct marks *marks, const struct layer *layer, uint32_t layer_number)
{
    size_t filters = marks->rule_count;
    for (enum rule_kind kind = 0; kind < KIND_DELETE_IGNORE; kind++)
        filters += layer->rules[kind].count;
    size_t filters_end = filters + layer->rules[KIND_DELETE_IGNORE].count;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            marks->rules[marks->rule_count++] =
                (struct numbered_rule){.rule = rule,
                                       .layer = layer_number,
                                       .delete_filters = (uint32_t)filters,
                                       .delete_filters_end = (uint32_t)filters_end};
}

static int compare_placements(const void *a, const void *b)
{
    const struct placement *x = a, *y = b;
    int order = str_compare(x->key, y->key);
    return order ? order : COMPARE(x->number, y->number);
}

static placement_vec place_rules(struct arena *arena, const struct marks *marks, unsigned reading)
{
    placement_vec placements = {0};
    for (uint32_t number = 0; number < marks->rule_count; number++) {
        const struct rule *rule = marks->rules[number].rule;
        if (rule->pattern) {
            str_vec starts = starts_find(arena, rule_pattern(rule, reading));
            VEC_EACH (const struct str, start, &starts)
                VEC_PUSH(arena, &placements,
                         (struct placement){.key = *start, .number = number, .kind = rule->kind});
        } else if (rule->kind != KIND_PRE_SYNC) {
            VEC_PUSH(arena, &placements,
                     (struct placement){.key = rule->key, .number = number, .kind = rule->kind});
        }
    }
    VEC_SORT(&placements, compare_placements);

    /* Every later pass reads the keys in this order, so it pays to have them lie in it too. */
    VEC_EACH (struct placement, placement, &placements)
        placement->key.ptr = arena_copy(arena, placement->key.ptr, placement->key.len, 1);
    return placements;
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

static void gather_marks(struct marks *marks, struct arena *arena, placement_vec placements)
{
    marks->items = ARENA_ARRAY(arena, struct mark, placements.count + 1);
    marks->count = 1;
    VEC_EACH (const struct placement, placement, &placements) {
        struct mark *mark = add_mark(marks, placement->key);
        if (!mark->rule_count++)
            mark->rules = placement;
    }
}

/* The winner among the mark's own rules of one type and a rival, which may be NULL. */
static const struct placement *first_rule(const struct mark *mark, enum kind_match match,
                                          enum event_type event, unsigned reading,
                                          const struct placement *rival)
{
    for (size_t i = 0; i < mark->rule_count; i++) {
        const struct placement *own = &mark->rules[i];
        if (kinds[own->kind].match == match && kinds[own->kind].applies[event] &&
            kind_concludes(own->kind, reading))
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
        if (mark->rules[middle].number < first)
            low = middle + 1;
        else
            high = middle;
    }
    return low < mark->rule_count ? mark->rules[low].number : NO_RULE;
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
static uint32_t outcome_of(const struct marks *marks, const struct mark *mark,
                           const struct placement *winner, enum event_type event, unsigned reading)
{
    if (!winner)
        return NO_OUTCOME;
    enum rule_kind kind = winner->kind;
    bool candidate = kinds[kind].role == ROLE_CANDIDATE;
    if (candidate && event == EVENT_DELETE && !(reading & reading_exemptions(kind, event))) {
        uint32_t filter = delete_filter(mark, &marks->rules[winner->number]);
        if (filter != NO_RULE)
            return outcome_make(filter, false);
    }
    return outcome_make(winner->number, candidate);
}

static void settle(const struct marks *marks, struct mark *mark, enum event_type event,
                   unsigned reading)
{
    const struct placement *inherited = mark->parent ? mark->parent->prefix_winners[event] : NULL;
    const struct placement *longer = first_rule(mark, MATCH_PREFIX, event, reading, inherited);
    const struct placement *exact = first_rule(mark, MATCH_EQUAL, event, reading, longer);
    mark->prefix_winners[event] = longer;
    mark->outcomes[event][EXTENT_LONGER] = outcome_of(marks, mark, longer, event, reading);
    mark->outcomes[event][EXTENT_EXACT] = outcome_of(marks, mark, exact, event, reading);
}

struct marks marks_build(struct arena *arena, const struct ruleset *set, unsigned reading)
{
    struct marks marks = {ARENA_ARRAY(arena, struct numbered_rule, ruleset_rule_count(set))};
    for (uint32_t i = 0; i < set->layers.count; i++)
        number_layer(&marks, set->layers.items[i], i);
    gather_marks(&marks, arena, place_rules(arena, &marks, reading));
    for (size_t i = 0; i < marks.count; i++)
        for (enum event_type event = 0; event < EVENT_COUNT; event++)
            settle(&marks, &marks.items[i], event, reading);
    return marks;
}
