/* Values, as far as kvs rules can tell them apart.
 *
 * A value matters only through which substrings it holds, and the one constraint is that holding
 * "abc" means holding "b". So each substring's unknown means "the value was built from this one",
 * and a substring is held if it, or one that contains it, was used. Every assignment is then a
 * real value, and thirty substrings cost thirty unknowns, not 2^30 cases. */
#pragma once

#include "prove/logic.h"

/* Does one of the problem's substrings hold another, or is it the same? */
static inline bool substring_holds(const struct problem *problem, size_t outer, size_t inner)
{
    const struct sketch *sketches = problem->substring_sketches.items;
    const struct str *texts = problem->substrings.keys.items;
    return sketch_holds(&sketches[outer], &sketches[inner]) &&
           str_contains(texts[outer], texts[inner]);
}

struct substrings *substrings_create(struct arena *arena, struct problem *problem);

/* For each question: begin, add the problem's substrings that are in play, and relate them. */
void substrings_begin(struct substrings *set);
void substrings_add(struct substrings *set, size_t substring);
void substrings_relate(struct substrings *set);

/* When does the value hold the substring? */
formula substrings_formula(struct substrings *set, struct logic *logic, size_t substring);

/* The value that an assignment of the unknowns, by level, stands for. */
struct str substrings_value(struct arena *arena, const struct logic *logic, const uint8_t *values);
