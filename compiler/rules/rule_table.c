#include "rules/rule_table.h"

struct rule_table *rule_table_create(struct arena *arena)
{
    struct rule_table *table = ARENA_NEW(arena, struct rule_table);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        table->texts[kind].arena = arena;
    return table;
}

struct rule_table *rule_table_of_layer(struct arena *arena, const struct layer *layer)
{
    struct rule_table *table = rule_table_create(arena);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        for (size_t i = 0; i < layer->rules[kind].count; i++)
            rule_table_add(table, &layer->rules[kind].items[i], i);
    return table;
}

bool rule_table_add(struct rule_table *table, const struct rule *rule, size_t value)
{
    struct intern *texts = &table->texts[rule->kind];
    bool added;
    intern_add(texts, rule->text, &added);
    if (added)
        VEC_PUSH(texts->arena, &table->values[rule->kind], value);
    return added;
}

size_t rule_table_find(const struct rule_table *table, const struct rule *rule)
{
    size_t number = intern_find(&table->texts[rule->kind], rule->text);
    return number == INTERN_ABSENT ? INTERN_ABSENT : table->values[rule->kind].items[number];
}
