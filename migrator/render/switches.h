/* Splits conditions into switches, at "and", "or" and "not". */
#pragma once

#include "base/intern.h"
#include "render/switch.h"
#include "template/named_values.h"

/* One KEY=VALUE of --assume. */
struct assumption {
    struct str name, value;
    bool is_truth;   /* the value is "true" or "false", which any value can be in an "if" */
    bool was_given;  /* some values.yaml has such a key, so it is hardly misspelt */
    bool is_boolean; /* and gives it true or false */
    bool is_exact;   /* the value itself is fixed, and not just its truth */
};

typedef VEC(struct assumption) assumption_vec;

struct found_switch {
    struct chart_switch of_chart;
    const struct expr *expr; /* NULL for an "or" */
    uint64_t assumed_by;     /* a bit for each assumption that fixes it */
};

struct switch_table {
    struct intern names;
    VEC(struct found_switch) list;
    const assumption_vec *assumptions;
};

/* Notes a test that is no connective. is_known is false if nobody could tell its value. */
void switches_add(struct switch_table *table, const struct expr *test, bool value, bool is_known);

/* What must all hold for a condition to come out as wanted. Its tests must have been added. */
switch_test_vec switches_split(struct switch_table *table, const struct expr *condition,
                               bool wanted);

/* Sets the bit of each assumption that it takes to fix the values used. False if some stay free. */
bool assumptions_fix(uint64_t *bits, const assumption_vec *assumptions,
                     const named_value_vec *used);

static inline uint64_t assumption_bit(size_t index)
{
    return (uint64_t)1 << index % 64;
}
