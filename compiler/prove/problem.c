#include "prove/problem.h"

/* Each question, and each rule in it, adds a little to the allowance that all questions share. That
 * lets a large but easy input through. */
enum { EASY_QUESTION_STEPS = 20000, EASY_RULE_STEPS = 200 };

static int compare_layers(const void *left, const void *right)
{
    const struct placed_layer *a = *(struct placed_layer *const *)left;
    const struct placed_layer *b = *(struct placed_layer *const *)right;
    int order = a->side != b->side ? COMPARE(a->side, b->side) : layer_compare(a->layer, b->layer);
    return order ? order : COMPARE(a->rank, b->rank);
}

void problem_rank(struct problem *problem)
{
    if (problem->ranked)
        return;
    VEC_SORT(&problem->layers, compare_layers);
    for (size_t i = 0; i < problem->layers.count; i++)
        problem->layers.items[i]->rank = i;
    problem->ranked = true;
}

struct matcher *problem_matcher(struct problem *problem, size_t pattern, enum glob_sense sense)
{
    struct placed_pattern *known = &problem->patterns.items[pattern];
    if (!known->matchers.by_sense[sense])
        known->matchers =
            pattern_store_matchers(problem->store, known->rules.items[0]->rule, &problem->budget);
    return known->matchers.by_sense[sense];
}

void problem_begin_question(struct problem *problem, size_t rules_in_play)
{
    struct budget *budget = &problem->budget;
    if (problem->allowance < budget->spent)
        problem->allowance = budget->spent;
    problem->allowance += EASY_QUESTION_STEPS + EASY_RULE_STEPS * rules_in_play;
    budget->limit = budget->spent + problem->question_budget;
    if (budget->limit > problem->allowance)
        budget->limit = problem->allowance;
}

void problem_refund(struct problem *problem, uint64_t steps)
{
    struct budget *budget = &problem->budget;
    if (budget_exhausted(budget))
        return;
    problem->allowance += steps < EASY_QUESTION_STEPS ? steps : EASY_QUESTION_STEPS;
    budget->limit =
        budget->limit + steps < problem->allowance ? budget->limit + steps : problem->allowance;
}
