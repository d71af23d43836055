#include "prove/logic.h"

#include <assert.h>

struct logic *logic_create(struct problem *problem)
{
    struct logic *logic = ARENA_NEW(problem->arena, struct logic);
    *logic = (struct logic){problem, bdd_create(problem->arena, &problem->budget)};
    return logic;
}

static size_t add_level(struct logic *logic, enum unknown_type type, size_t index)
{
    index_vec *levels = &logic->levels[type];
    while (levels->count <= index)
        VEC_PUSH(logic->problem->arena, levels, NO_LEVEL);
    levels->items[index] = logic->unknowns.count;
    VEC_PUSH(logic->problem->arena, &logic->unknowns,
             (struct unknown){.type = type, .index = index});
    return levels->items[index];
}

static inline size_t claim_level(struct logic *logic, enum unknown_type type, size_t index)
{
    size_t level = logic_level(logic, type, index);
    return level == NO_LEVEL ? add_level(logic, type, index) : level;
}

void logic_reset(struct logic *logic)
{
    VEC_EACH (const struct unknown, unknown, &logic->unknowns)
        logic->levels[unknown->type].items[unknown->index] = NO_LEVEL;
    logic->unknowns.count = 0;
    memset(logic->any_reading, NEVER, sizeof logic->any_reading);
    bdd_reset(logic->bdd);
    /* On top, so that a witness gives up the default reading last. */
    for (size_t bit = 0; logic->problem->reading == EVERY_READING && bit < READING_BIT_COUNT; bit++)
        claim_level(logic, UNKNOWN_READING, bit);
}

formula logic_unknown(struct logic *logic, enum unknown_type type, size_t index)
{
    return bdd_variable(logic->bdd, (uint32_t)claim_level(logic, type, index));
}

formula logic_reading(struct logic *logic, unsigned bits)
{
    if (logic->problem->reading != EVERY_READING)
        return logic->problem->reading & bits ? ALWAYS : NEVER;
    formula *any = &logic->any_reading[bits];
    if (*any != NEVER)
        return *any;
    for (size_t bit = 0; bit < READING_BIT_COUNT; bit++)
        if (bits & 1U << bit)
            *any = bdd_or(logic->bdd, *any, logic_unknown(logic, UNKNOWN_READING, bit));
    return *any;
}

formula logic_under_reading(const struct logic *logic, formula f, unsigned reading)
{
    assert(logic->problem->reading == EVERY_READING); /* so reading bit i has level i */
    for (uint32_t bit = 0; bit < READING_BIT_COUNT; bit++)
        f = bdd_fix_first(logic->bdd, f, bit, reading >> bit & 1);
    return f;
}

formula logic_reading_is(struct logic *logic, unsigned reading)
{
    formula all = ALWAYS;
    for (unsigned bit = READING_COUNT / 2; bit; bit /= 2)
        all = (reading & bit ? bdd_and : bdd_and_not)(logic->bdd, all, logic_reading(logic, bit));
    return all;
}

/* A leader implies its followers. So a follower's formula is "its own unknown, or its leader's",
 * and no assignment of the unknowns can make a leader true and a follower false. */
static formula variable_formula(struct logic *logic, size_t variable)
{
    size_t level = logic_level(logic, UNKNOWN_VARIABLE, variable);
    if (level != NO_LEVEL && logic->unknowns.items[level].implied != NEVER)
        return logic->unknowns.items[level].implied;
    const struct variable *variables = logic->problem->variables.items;
    size_t leader = variables[variable].leader;
    for (size_t i = 0; i <= variables[leader].followers; i++)
        claim_level(logic, UNKNOWN_VARIABLE, leader + i);
    formula either = bdd_or(logic->bdd, logic_unknown(logic, UNKNOWN_VARIABLE, leader),
                            logic_unknown(logic, UNKNOWN_VARIABLE, variable));
    logic->unknowns.items[logic_level(logic, UNKNOWN_VARIABLE, variable)].implied = either;
    return either;
}

formula logic_condition(struct logic *logic, condition when)
{
    formula all = ALWAYS;
    VEC_EACH (const struct variable_test, test, &when) {
        formula variable = variable_formula(logic, test->variable);
        all = (test->wanted ? bdd_and : bdd_and_not)(logic->bdd, all, variable);
    }
    return all;
}

uint8_t *logic_open_values(struct arena *arena, const struct logic *logic)
{
    size_t count = logic->unknowns.count;
    return memset(arena_alloc(arena, count, 1), TRUTH_OPEN, count);
}

unsigned logic_read_reading(const struct logic *logic, const uint8_t *values)
{
    if (logic->problem->reading != EVERY_READING)
        return logic->problem->reading;
    unsigned reading = 0;
    for (size_t bit = 0; bit < READING_BIT_COUNT; bit++)
        if (values[logic_level(logic, UNKNOWN_READING, bit)] == TRUTH_TRUE)
            reading |= 1U << bit;
    return reading;
}

index_vec logic_read_variables(struct arena *arena, const struct logic *logic,
                               const uint8_t *values)
{
    index_vec true_variables = {0};
    for (size_t level = 0; level < logic->unknowns.count; level++) {
        struct unknown unknown = logic->unknowns.items[level];
        if (unknown.type != UNKNOWN_VARIABLE)
            continue;
        size_t leader = logic->problem->variables.items[unknown.index].leader;
        if (values[level] == TRUTH_TRUE ||
            values[logic_level(logic, UNKNOWN_VARIABLE, leader)] == TRUTH_TRUE)
            VEC_PUSH(arena, &true_variables, unknown.index);
    }
    return true_variables;
}

bool condition_holds(condition when, const index_vec *true_variables)
{
    VEC_EACH (const struct variable_test, test, &when) {
        bool value = false;
        VEC_EACH (const size_t, variable, true_variables)
            value |= *variable == test->variable;
        if (value != test->wanted)
            return false;
    }
    return true;
}
