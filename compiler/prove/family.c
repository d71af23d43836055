#include "prove/family.h"

#include "prove/key_trie.h"
#include "prove/logic.h"
#include "prove/pattern_group.h"
#include "reference/reference.h"
#include "rules/rule_table.h"

/* Many hard questions must end too, so all share an allowance: this many whole budgets, and a
 * little more for each question and each rule in it, which lets a large but easy input through. */
enum { HARD_QUESTIONS = 20, EASY_QUESTION_STEPS = 20000, EASY_RULE_STEPS = 200 };

static void release_arena(void *arena)
{
    arena_release(arena);
}

struct family *family_create(struct arena *arena, unsigned reading, uint64_t question_budget,
                             struct diags *diags)
{
    const uint64_t largest = UINT64_MAX / 4 / HARD_QUESTIONS;
    if (question_budget > largest)
        question_budget = largest;
    struct family *family = ARENA_NEW(arena, struct family);
    *family = (struct family){
        .arena = arena,
        .diags = diags,
        .reading = reading,
        .question_budget = question_budget,
        .allowance = HARD_QUESTIONS * question_budget,
        .root = key_trie_create(arena),
        .likely_starts = {arena},
        .substrings = {arena},
        .pattern_numbers = rule_table_create(arena),
        .pattern_pairs = {arena},
        .reference = reference_create(arena, diags),
    };
    family->logic = logic_create(family);
    family->groups = pattern_groups_create(family);
    arena_defer(arena, release_arena, &family->automata);
    return family;
}

size_t family_add_variable(struct family *family, size_t followers)
{
    size_t leader = family->variables.count;
    for (size_t i = 0; i <= followers; i++)
        VEC_PUSH(family->arena, &family->variables, (struct variable){leader, i ? 0 : followers});
    return leader;
}

struct family_layer *family_add_layer(struct family *family, const struct layer *layer,
                                      enum side side)
{
    struct family_layer *placed = ARENA_NEW(family->arena, struct family_layer);
    *placed = (struct family_layer){layer, side, family->layers.count};
    VEC_PUSH(family->arena, &family->layers, placed);
    family->ranked = false;
    return placed;
}

/* People leave out the ^ of "/registry/a/.*", though they mean it. */
static void note_likely_start(struct family *family, const struct pattern *pattern)
{
    const struct pattern begin = {PATTERN_ASSERT, ASSERT_BEGIN_TEXT};
    const struct pattern *parts[] = {&begin, pattern};
    const struct pattern anchored = {PATTERN_CONCAT, .children = parts, .child_count = 2};
    struct str start = pattern_literal_start(family->arena, &anchored);
    if (str_starts(start, USUAL_KEY_START))
        intern_add(&family->likely_starts, start, NULL);
}

static struct str pattern_start(struct family *family, const struct rule *rule)
{
    struct str plain = pattern_literal_start(family->arena, rule->pattern);
    struct str crossing = pattern_literal_start(family->arena, rule->crossing_pattern);
    return crossing.len < plain.len ? crossing : plain;
}

static void place_pattern(struct family *family, struct family_rule *placed)
{
    const struct rule *rule = placed->rule;
    placed->operand = rule_table_number(family->pattern_numbers, rule, family->patterns.count);
    bool added = placed->operand >= family->patterns.count;
    placed->start = added ? pattern_start(family, rule)
                          : family->patterns.items[placed->operand].rules.items[0]->start;
    struct key_node *node = key_trie_add(family->root, family->arena, placed);
    if (added) {
        VEC_PUSH(family->arena, &family->patterns,
                 (struct family_pattern){.literal_parts = pattern_literal_parts(
                                             family->arena, rule->crossing_pattern)});
        VEC_PUSH(family->arena, &node->patterns, placed->operand);
        if (!placed->start.len)
            note_likely_start(family, rule->pattern);
    }
    VEC_PUSH(family->arena, &family->patterns.items[placed->operand].rules, placed);
}

struct family_rule *family_place(struct family *family, const struct family_layer *home,
                                 const struct rule *rule, condition when, bool changed)
{
    struct family_rule *placed = ARENA_NEW(family->arena, struct family_rule);
    *placed =
        (struct family_rule){rule, home, rule->key, family->rule_count++, when, .changed = changed};
    if (rule->kind == KIND_PRE_SYNC) {
        VEC_PUSH(family->arena, &family->pre_sync, placed);
    } else if (rule->pattern) {
        place_pattern(family, placed);
    } else {
        if (rule->substring.len)
            placed->operand = intern_add(&family->substrings, rule->substring, NULL);
        struct key_node *node = key_trie_add(family->root, family->arena, placed);
        VEC_PUSH(family->arena, &node->literals, placed);
    }
    return placed;
}

void family_place_layer(struct family *family, const struct layer *layer, enum side side,
                        condition when, bool changed)
{
    const struct family_layer *home = family_add_layer(family, layer, side);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            family_place(family, home, rule, when, changed);
}

size_t family_rules_under(struct family *family, struct str prefix)
{
    return key_trie_node(family->root, family->arena, prefix)->rules_below;
}

static int compare_layers(const void *left, const void *right)
{
    const struct family_layer *a = *(struct family_layer *const *)left;
    const struct family_layer *b = *(struct family_layer *const *)right;
    int order = a->side != b->side ? COMPARE(a->side, b->side) : layer_compare(a->layer, b->layer);
    return order ? order : COMPARE(a->rank, b->rank);
}

void family_rank(struct family *family)
{
    if (family->ranked)
        return;
    VEC_SORT(&family->layers, compare_layers);
    for (size_t i = 0; i < family->layers.count; i++)
        family->layers.items[i]->rank = i;
    family->ranked = true;
}

int placed_compare(const struct family_rule *a, const struct family_rule *b)
{
    if (a->home != b->home)
        return COMPARE(a->home->rank, b->home->rank);
    if (a->rule->kind != b->rule->kind)
        return COMPARE(a->rule->kind, b->rule->kind);
    return COMPARE(a->serial, b->serial);
}

struct matcher *family_matcher(struct family *family, size_t pattern, enum glob_sense sense)
{
    struct family_pattern *known = &family->patterns.items[pattern];
    if (!known->matchers[sense]) {
        const struct rule *rule = known->rules.items[0]->rule;
        struct matcher *plain = matcher_create(&family->automata, rule->pattern, &family->budget);
        known->matchers[SENSE_PLAIN] = plain;
        known->matchers[SENSE_CROSSING] =
            rule->kind == KIND_SYNC_GLOB
                ? matcher_create(&family->automata, rule->crossing_pattern, &family->budget)
                : plain;
    }
    return known->matchers[sense];
}

void family_begin_question(struct family *family, size_t rules_in_play)
{
    struct budget *budget = &family->budget;
    if (family->allowance < budget->spent)
        family->allowance = budget->spent;
    family->allowance += EASY_QUESTION_STEPS + EASY_RULE_STEPS * rules_in_play;
    budget->limit = budget->spent + family->question_budget;
    if (budget->limit > family->allowance)
        budget->limit = family->allowance;
}

void family_refund(struct family *family, uint64_t steps)
{
    struct budget *budget = &family->budget;
    if (budget_exhausted(budget))
        return;
    family->allowance += steps < EASY_QUESTION_STEPS ? steps : EASY_QUESTION_STEPS;
    budget->limit =
        budget->limit + steps < family->allowance ? budget->limit + steps : family->allowance;
}
