/* Boolean functions as reduced, ordered binary decision diagrams.
 *
 * Equal functions get equal numbers, so "always the same" is one comparison, however many settings
 * of the variables there are. Variables are numbered by level and tested lowest first. Once the
 * budget is exhausted results are meaningless, and the caller must discard them. */
#pragma once

#include "base/vec.h"
#include "prove/budget.h"

typedef uint32_t formula;
enum { NEVER = 0, ALWAYS = 1 };

/* A variable's value in a partial assignment. */
enum truth { TRUTH_FALSE, TRUTH_TRUE, TRUTH_OPEN };

struct bdd;

struct bdd *bdd_create(struct arena *arena, struct budget *budget);

/* Begins a new question, in constant time. No earlier formula may be used again. */
void bdd_reset(struct bdd *bdd);

formula bdd_variable(struct bdd *bdd, uint32_t level);

/* For bdd_if(), which settles the trivial cases itself: they are most of the calls. */
formula bdd_combine(struct bdd *bdd, formula test, formula then, formula otherwise);

static inline formula bdd_if(struct bdd *bdd, formula test, formula then, formula otherwise)
{
    if (test == ALWAYS || then == otherwise)
        return then;
    if (test == NEVER)
        return otherwise;
    if ((then == ALWAYS || then == test) && (otherwise == NEVER || otherwise == test))
        return test;
    return bdd_combine(bdd, test, then, otherwise);
}

static inline formula bdd_not(struct bdd *bdd, formula f)
{
    return bdd_if(bdd, f, NEVER, ALWAYS);
}

static inline formula bdd_and(struct bdd *bdd, formula f, formula g)
{
    return bdd_if(bdd, f, g, NEVER);
}

static inline formula bdd_and_not(struct bdd *bdd, formula f, formula g)
{
    return bdd_if(bdd, g, NEVER, f);
}

static inline formula bdd_or(struct bdd *bdd, formula f, formula g)
{
    return bdd_if(bdd, f, ALWAYS, g);
}

static inline formula bdd_differ(struct bdd *bdd, formula f, formula g)
{
    return f == g ? NEVER : bdd_if(bdd, f, bdd_not(bdd, g), g);
}

/* f with one variable fixed. No variable of a lower level may occur in f. */
formula bdd_fix_first(const struct bdd *bdd, formula f, uint32_t level, bool value);

/* Can the open variables of values (an enum truth for each level) be set so that f holds? */
bool bdd_possible(struct bdd *bdd, formula f, const uint8_t *values);

/* The same, and sets those that matter: each as preferred[level] where there is a choice, or to
 * false if preferred is NULL. */
bool bdd_satisfy(struct bdd *bdd, formula f, uint8_t *values, const uint8_t *preferred);
