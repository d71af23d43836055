/* The unknowns of one question, as variables of a decision diagram.
 *
 * An unknown gets its level when it is first asked for. A diagram stays small when unknowns that
 * are used together lie together, so the order of asking matters for speed, though never for the
 * answer. */
#pragma once

#include "prove/bdd.h"
#include "prove/problem.h"

enum unknown_type { UNKNOWN_READING, UNKNOWN_VARIABLE, UNKNOWN_SUBSTRING, UNKNOWN_PATTERN };
enum { UNKNOWN_TYPE_COUNT = UNKNOWN_PATTERN + 1 };

struct unknown {
    enum unknown_type type;
    size_t index; /* of the reading bit, or of the problem's variable, substring or pattern */
    /* When that variable or substring holds, with all that implies it. NEVER until it is needed. */
    formula implied;
};

#define NO_LEVEL SIZE_MAX

struct logic {
    struct problem *problem;
    struct bdd *bdd;
    VEC(struct unknown) unknowns;         /* by level */
    index_vec levels[UNKNOWN_TYPE_COUNT]; /* by index */
    formula any_reading[READING_COUNT]; /* logic_reading()'s answers; NEVER until they are needed */
};

struct logic *logic_create(struct problem *problem);
void logic_reset(struct logic *logic);

/* NO_LEVEL for an unknown that this question has not asked for. */
static inline size_t logic_level(const struct logic *logic, enum unknown_type type, size_t index)
{
    return index < logic->levels[type].count ? logic->levels[type].items[index] : NO_LEVEL;
}

formula logic_unknown(struct logic *logic, enum unknown_type type, size_t index);

/* Is any of these reading bits on? */
formula logic_reading(struct logic *logic, unsigned bits);

/* The formula with the reading fixed. The problem must have EVERY_READING. */
formula logic_under_reading(const struct logic *logic, formula f, unsigned reading);

/* Holds under just that reading. */
formula logic_reading_is(struct logic *logic, unsigned reading);

formula logic_condition(struct logic *logic, condition when);

/* An assignment, by level, in which every unknown is open. */
uint8_t *logic_open_values(struct arena *arena, const struct logic *logic);

/* What an assignment of the unknowns, by level, means. Open unknowns count as false. */
unsigned logic_read_reading(const struct logic *logic, const uint8_t *values);
index_vec logic_read_variables(struct arena *arena, const struct logic *logic,
                               const uint8_t *values);

/* Does the condition hold when just these variables are true? */
bool condition_holds(condition when, const index_vec *true_variables);
