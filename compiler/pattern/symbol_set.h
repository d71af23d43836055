/* Sets of code points under construction: struct symbol_set set = {arena}. */
#pragma once

#include "pattern/pattern.h"

struct symbol_set {
    struct arena *arena;
    VEC(struct symbol_range) ranges; /* in any order, until symbol_set_sort() */
};

void symbol_set_add(struct symbol_set *set, uint32_t first, uint32_t last);
void symbol_set_add_all(struct symbol_set *set, const struct symbol_set *other);

/* Leaves the ranges sorted and apart. */
void symbol_set_sort(struct symbol_set *set);

/* Swaps the set for all other code points. */
void symbol_set_negate(struct symbol_set *set);

bool symbol_ranges_hold(const struct symbol_range *ranges, size_t count, uint32_t symbol);
