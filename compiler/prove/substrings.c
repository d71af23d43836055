#include "prove/substrings.h"

#include "base/buf.h"

/* The substrings that hold one, and those that it holds; each list has it too. */
struct relatives {
    index_vec outer, inner;
};

struct substrings {
    struct arena *arena;
    struct problem *problem;
    index_vec in_play; /* ascending, once related */

    /* Neighbouring regions mostly share their substrings, so the last relation is kept. */
    index_vec related;
    VEC(struct relatives) relatives; /* for each of related */
};

struct substrings *substrings_create(struct arena *arena, struct problem *problem)
{
    struct substrings *set = ARENA_NEW(arena, struct substrings);
    *set = (struct substrings){arena, problem};
    return set;
}

void substrings_begin(struct substrings *set)
{
    set->in_play.count = 0;
}

void substrings_add(struct substrings *set, size_t substring)
{
    VEC_PUSH(set->arena, &set->in_play, substring);
}

void substrings_relate(struct substrings *set)
{
    index_vec_sort_unique(&set->in_play);
    size_t count = set->in_play.count;
    if (!count || str_eq(INTERN_KEY(set->in_play.items, count),
                         INTERN_KEY(set->related.items, set->related.count)))
        return;

    set->related.count = 0;
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(set->arena, &set->related, set->in_play.items[i]);
        if (i == set->relatives.count)
            VEC_PUSH(set->arena, &set->relatives, (struct relatives){0});
        set->relatives.items[i].outer.count = set->relatives.items[i].inner.count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            size_t inner = set->related.items[i], outer = set->related.items[j];
            if (substring_holds(set->problem, outer, inner)) {
                VEC_PUSH(set->arena, &set->relatives.items[i].outer, outer);
                VEC_PUSH(set->arena, &set->relatives.items[j].inner, inner);
            }
        }
    }
    set->problem->budget.spent += count * count / 4;
}

formula substrings_formula(struct substrings *set, struct logic *logic, size_t substring)
{
    size_t level = logic_level(logic, UNKNOWN_SUBSTRING, substring);
    if (level != NO_LEVEL && logic->unknowns.items[level].implied != NEVER)
        return logic->unknowns.items[level].implied;
    const size_t *found = bsearch(&substring, set->related.items, set->related.count,
                                  sizeof substring, compare_indexes);
    const struct relatives *relatives = &set->relatives.items[found - set->related.items];
    /* A substring and those inside it belong on adjacent levels, whichever is asked for first. */
    if (level == NO_LEVEL) {
        level = logic->unknowns.count;
        logic_unknown(logic, UNKNOWN_SUBSTRING, substring);
        VEC_EACH (const size_t, inner, &relatives->inner)
            logic_unknown(logic, UNKNOWN_SUBSTRING, *inner);
    }
    formula held = NEVER;
    VEC_EACH (const size_t, outer, &relatives->outer)
        held = bdd_or(logic->bdd, logic_unknown(logic, UNKNOWN_SUBSTRING, *outer), held);
    logic->unknowns.items[level].implied = held;
    return held;
}

struct str substrings_value(struct arena *arena, const struct logic *logic, const uint8_t *values)
{
    struct buf value = {arena};
    for (size_t level = 0; level < logic->unknowns.count; level++) {
        struct unknown unknown = logic->unknowns.items[level];
        if (unknown.type != UNKNOWN_SUBSTRING || values[level] != TRUTH_TRUE)
            continue;
        /* No rule holds a line break, so no substring can appear across one. */
        if (value.len)
            buf_putc(&value, '\n');
        buf_add(&value, logic->problem->substrings.keys.items[unknown.index]);
    }
    return buf_str(&value);
}
