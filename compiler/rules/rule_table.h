/* A set of rules, told apart by kind and text alone, each with a number of the caller's choosing.
 */
#pragma once

#include "base/intern.h"
#include "rules/layer.h"

struct rule_table {
    struct intern texts[KIND_COUNT];
    index_vec values[KIND_COUNT];
};

struct rule_table *rule_table_create(struct arena *arena);

/* Every rule of the layer, with its place among those of its kind. */
struct rule_table *rule_table_of_layer(struct arena *arena, const struct layer *layer);

/* False if it is there already; it then keeps its value. */
bool rule_table_add(struct rule_table *table, const struct rule *rule, size_t value);

/* The rule's value, or INTERN_ABSENT. */
size_t rule_table_find(const struct rule_table *table, const struct rule *rule);

/* The rule's value. A new rule is added, with the value `next`. */
static inline size_t rule_table_number(struct rule_table *table, const struct rule *rule,
                                       size_t next)
{
    return rule_table_add(table, rule, next) ? next : rule_table_find(table, rule);
}

static inline bool rule_table_has(const struct rule_table *table, const struct rule *rule)
{
    return intern_find(&table->texts[rule->kind], rule->text) != INTERN_ABSENT;
}
