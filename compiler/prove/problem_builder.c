#include "prove/problem_builder.h"

#include "prove/key_trie.h"
#include "prove/logic.h"
#include "prove/pattern_group.h"
#include "reference/reference.h"
#include "rules/rule_table.h"

#include <assert.h>

/* Many hard questions must end too, so all share an allowance of this many whole budgets. */
enum { HARD_QUESTIONS = 20 };

/* A search gives up when its store is full, which must not be the fault of an earlier problem. */
enum { MAX_SHARED_LEN = 4 << 20 };

void problem_renew_budget(struct problem *problem)
{
    problem->budget = (struct budget){0};
    problem->allowance = HARD_QUESTIONS * problem->question_budget;
}

struct problem *problem_create(struct arena *arena, unsigned reading, uint64_t question_budget,
                               struct diags *diags)
{
    const uint64_t largest = UINT64_MAX / 4 / HARD_QUESTIONS;
    if (question_budget > largest)
        question_budget = largest;
    struct problem *problem = ARENA_NEW(arena, struct problem);
    *problem = (struct problem){
        .arena = arena,
        .diags = diags,
        .reading = reading,
        .question_budget = question_budget,
        .marking = 1,
        .root = key_trie_create(arena),
        .likely_starts = {arena},
        .substrings = {arena},
        .pattern_numbers = rule_table_create(arena),
        .store = pattern_store_create(arena, false),
        .reference = reference_create(arena, diags),
    };
    problem_renew_budget(problem);
    problem->logic = logic_create(problem);
    problem->groups = pattern_groups_create(problem);
    return problem;
}

void problem_share_patterns(struct problem *problem, struct pattern_store *shared)
{
    assert(!problem->rule_count && (!shared || shared->is_shared));
    if (shared && shared->automata.used_len < MAX_SHARED_LEN)
        problem->store = shared;
}

size_t problem_add_variable(struct problem *problem, size_t followers)
{
    size_t leader = problem->variables.count;
    for (size_t i = 0; i <= followers; i++)
        VEC_PUSH(problem->arena, &problem->variables, (struct variable){leader, i ? 0 : followers});
    return leader;
}

struct placed_layer *problem_add_layer(struct problem *problem, const struct layer *layer,
                                       enum side side)
{
    struct placed_layer *placed = ARENA_NEW(problem->arena, struct placed_layer);
    *placed = (struct placed_layer){.layer = layer, .side = side, .rank = problem->layers.count};
    VEC_PUSH(problem->arena, &problem->layers, placed);
    problem->ranked = false;
    return placed;
}

/* People leave out the ^ of "/registry/a/.*", though they mean it. */
static void note_likely_start(struct problem *problem, const struct pattern *pattern)
{
    const struct pattern begin = {PATTERN_ASSERT, ASSERT_BEGIN_TEXT};
    const struct pattern *parts[] = {&begin, pattern};
    const struct pattern anchored = {.op = PATTERN_CONCAT, .children = parts, .child_count = 2};
    struct str start = pattern_literal_start(problem->arena, &anchored);
    if (str_starts(start, USUAL_KEY_START))
        intern_add(&problem->likely_starts, start, NULL);
}

static struct str pattern_start(struct problem *problem, const struct rule *rule)
{
    struct str plain = pattern_literal_start(problem->arena, rule->pattern);
    if (rule->crossing_pattern == rule->pattern)
        return plain;
    struct str crossing = pattern_literal_start(problem->arena, rule->crossing_pattern);
    return crossing.len < plain.len ? crossing : plain;
}

static void place_pattern(struct problem *problem, struct placed_rule *placed)
{
    const struct rule *rule = placed->rule;
    placed->operand = rule_table_number(problem->pattern_numbers, rule, problem->patterns.count);
    bool added = placed->operand >= problem->patterns.count;
    placed->node = added
                       ? key_trie_node(problem->root, problem->arena, pattern_start(problem, rule))
                       : problem->patterns.items[placed->operand].rules.items[0]->node;
    placed->start = placed->node->key;
    if (added) {
        struct placed_pattern pattern = {
            .sketches = sketches_of_pattern(problem->arena, rule->crossing_pattern)};
        VEC_PUSH(problem->arena, &problem->patterns, pattern);
        VEC_PUSH(problem->arena, &placed->node->patterns, placed->operand);
        if (!placed->start.len)
            note_likely_start(problem, rule->pattern);
    }
    VEC_PUSH(problem->arena, &problem->patterns.items[placed->operand].rules, placed);
}

static size_t number_substring(struct problem *problem, struct str substring)
{
    bool added;
    size_t number = intern_add(&problem->substrings, substring, &added);
    if (added)
        VEC_PUSH(problem->arena, &problem->substring_sketches, sketch_of(substring));
    return number;
}

static void place_literal(struct problem *problem, struct placed_rule *placed)
{
    const struct rule *rule = placed->rule;
    /* A line is mostly placed twice in a row, once for each side. */
    const struct placed_rule *last =
        placed->serial ? problem->rules.items[placed->serial - 1] : NULL;
    if (last && last->rule == rule && last->node) {
        placed->operand = last->operand;
        placed->node = last->node;
    } else {
        placed->operand = rule->substring.len ? number_substring(problem, rule->substring) : 0;
        placed->node = key_trie_node(problem->root, problem->arena, placed->start);
    }
    VEC_PUSH(problem->arena, &placed->node->literals, placed);
}

static void set_changed(const struct problem *problem, struct placed_rule *placed, bool changed)
{
    placed->changed = changed;
    for (struct key_node *node = placed->node; changed && node && node->marking != problem->marking;
         node = node->parent)
        node->marking = problem->marking;
}

struct placed_rule *problem_place(struct problem *problem, const struct placed_layer *home,
                                  const struct rule *rule, condition when, bool changed)
{
    VEC_EACH (const struct variable_test, test, &when)
        assert(test->variable < problem->variables.count);
    struct placed_rule *placed = ARENA_NEW(problem->arena, struct placed_rule);
    *placed = (struct placed_rule){.rule = rule,
                                   .home = home,
                                   .start = rule->key,
                                   .serial = problem->rule_count++,
                                   .when = when};
    VEC_PUSH(problem->arena, &problem->rules, placed);
    if (rule->kind == KIND_PRE_SYNC)
        VEC_PUSH(problem->arena, &problem->pre_sync, placed);
    else if (rule->pattern)
        place_pattern(problem, placed);
    else
        place_literal(problem, placed);
    key_trie_count_rule(placed->node);
    set_changed(problem, placed, changed);
    return placed;
}

void problem_place_layer(struct problem *problem, const struct layer *layer, enum side side,
                         condition when, bool changed)
{
    const struct placed_layer *home = problem_add_layer(problem, layer, side);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            problem_place(problem, home, rule, when, changed);
}

void problem_mark_changed(struct problem *problem, rule_test *is_changed, const void *context)
{
    problem->marking++;
    for (size_t i = 0; i < problem->rules.count; i++)
        set_changed(problem, problem->rules.items[i], is_changed(problem->rules.items[i], context));
}

size_t problem_rules_under(struct problem *problem, struct str prefix)
{
    return key_trie_node(problem->root, problem->arena, prefix)->rules_below;
}
