#include "rollout/planned.h"

#include "chart/restore.h"
#include "rollout/live_baseline.h"

#include <assert.h>

struct builder {
    struct arena *arena;
    const struct migration *migration;
    struct diags *diags;
    int status;
};

static void add_text(struct builder *builder, struct layer *layer, enum rule_kind kind,
                     struct str text)
{
    builder->status |= layer_add_rule(layer, builder->arena, kind, text, NO_LOCATION,
                                      builder->migration->kvs_separator, builder->diags);
}

static struct layer *carried_layer(struct builder *builder, struct str ns, struct str name,
                                   int64_t weight, const line_vec *rules)
{
    struct layer *layer = layer_create(builder->arena, ns, name, weight);
    VEC_EACH (const struct chart_entry, line, rules)
        add_text(builder, layer, line->rule.kind, line->rule.text);
    return layer;
}

static struct planned_layer build_layer(struct builder *builder,
                                        const struct planned_configmap *configmap,
                                        const struct ruleset *others)
{
    struct arena *arena = builder->arena;
    const struct migration *migration = builder->migration;
    struct layer *layer = layer_create(arena, configmap->ns, configmap->name, configmap->weight);
    layer->migrated_as = layer->id;
    struct planned_layer planned = {
        .layer = layer,
        .earlier = ruleset_find(others, layer->id),
        .lines = planned_lines(arena, migration, configmap),
        .carried_count = planned_lines(arena, migration,
                                       &(struct planned_configmap){.carried = configmap->carried})
                             .count};
    VEC_EACH (struct chart_entry, line, &planned.lines) {
        struct rule *rule = &line->rule;
        builder->status |= rule_parse(rule, arena, rule->kind, rule->text, rule->loc,
                                      migration->kvs_separator, builder->diags);
        if (line->active)
            VEC_PUSH(arena, &layer->rules[rule->kind], *rule);
    }
    return planned;
}

static bool ships_as_chart(const struct planned *planned, size_t product)
{
    return planned->migration->products.items[product].ship == SHIP_HELM;
}

void planned_set_lines(struct planned *planned, struct arena *arena,
                       const struct chart_entry *lines)
{
    const struct migration *migration = planned->migration;
    struct rule_table *staying = rule_table_create(arena);
    assert(lines || !migration->entries.count);
    planned->lines = lines;
    planned->moved = rule_table_create(arena);
    planned->kept = rule_table_create(arena);
    planned->leaving = rule_table_create(arena);
    for (size_t i = 0; i < migration->entries.count; i++) {
        const struct entry *entry = &migration->entries.items[i];
        rule_table_add(entry->moved ? planned->moved : planned->kept, &entry->line.rule,
                       entry->product);
        if (entry->moved)
            rule_table_add(planned->moved, &lines[i].rule, entry->product);
        else if (lines[i].active)
            rule_table_add(staying, &lines[i].rule, 0);
    }
    for (size_t i = 0; i < migration->entries.count; i++) {
        const struct entry *entry = &migration->entries.items[i];
        if (entry->moved && (!ships_as_chart(planned, entry->product) ||
                             (lines[i].active && !rule_table_has(staying, &lines[i].rule))))
            rule_table_add(planned->leaving, &lines[i].rule, i);
    }
}

int planned_create(struct planned *out, struct arena *arena, const struct migration *migration,
                   struct diags *diags)
{
    struct builder builder = {.arena = arena, .migration = migration, .diags = diags};
    *out = (struct planned){.migration = migration,
                            .layers =
                                ARENA_ARRAY(arena, planned_layer_vec, migration->products.count)};
    VEC_EACH (const struct other_layer, other, &migration->others)
        ruleset_put(&out->others, arena,
                    carried_layer(&builder, other->ns, other->name, other->weight, &other->rules));
    for (size_t i = 0; i < migration->products.count; i++)
        VEC_EACH (const struct planned_configmap, configmap,
                  &migration->products.items[i].configmaps)
            VEC_PUSH(arena, &out->layers[i], build_layer(&builder, configmap, &out->others));
    planned_set_lines(out, arena, migration_chart(arena, migration).entries.items);
    return builder.status;
}

rule_vec planned_missing(struct arena *arena, const struct planned *planned, size_t product,
                         const struct rule_table *present)
{
    struct rule_table *seen = rule_table_create(arena);
    rule_vec missing = {0};
    for (size_t i = 0; i < planned->migration->entries.count; i++) {
        const struct entry *entry = &planned->migration->entries.items[i];
        const struct rule *rule = &planned->lines[i].rule;
        if (entry->moved && entry->product == product && planned->lines[i].active &&
            !rule_table_has(present, rule) && rule_table_add(seen, rule, 0))
            VEC_PUSH(arena, &missing, *rule);
    }
    return missing;
}

/* Its free tests, which go by name because switches are numbered anew in each reading. */
static struct str next_free_test(bool *wanted, size_t *at, const struct chart_entry *line,
                                 const struct chart_switch *switches)
{
    while (*at < line->tests.count) {
        struct switch_test test = line->tests.items[(*at)++];
        *wanted = test.wanted;
        if (!switches[test.switch_index].assumed)
            return switches[test.switch_index].name;
    }
    *wanted = false;
    return STR("");
}

bool planned_is_written_as(const struct migration *migration, const struct chart_entry *planned,
                           const struct chart *chart, const struct chart_entry *line)
{
    bool same = line->portable && planned->rule.kind == line->rule.kind &&
                (planned->source.len || str_eq(planned->rule.text, line->rule.text)) &&
                str_eq(planned->source, line->source);
    for (size_t a = 0, b = 0; same && (a < planned->tests.count || b < line->tests.count);) {
        bool was_wanted, is_wanted;
        struct str was = next_free_test(&was_wanted, &a, planned, migration->switches.items);
        same = str_eq(was, next_free_test(&is_wanted, &b, line, chart->switches.items)) &&
               was_wanted == is_wanted;
    }
    return same;
}

size_t planned_entry_of(const struct planned *planned, const struct chart *chart,
                        const struct chart_entry *line)
{
    const struct migration *migration = planned->migration;
    size_t product = planned_product_of(planned, &line->rule);
    if (product == NO_INDEX)
        return NO_INDEX;
    if (!ships_as_chart(planned, product) || chart_is_live_baseline(chart))
        return line->pin == PIN_NONE ? rule_table_find(planned->leaving, &line->rule) : NO_INDEX;
    for (size_t i = 0; i < migration->entries.count; i++)
        if (migration->entries.items[i].moved &&
            str_eq(migration->entries.items[i].line.rule.text, line->rule.text) &&
            planned_is_written_as(migration, &migration->entries.items[i].line, chart, line))
            return i;
    return NO_INDEX;
}

rule_vec planned_missing_from(struct arena *arena, const struct planned *planned, size_t product,
                              const struct chart *chart)
{
    if (!ships_as_chart(planned, product))
        return planned_missing(arena, planned, product, chart_constant_rules(arena, chart));
    struct rule_table *seen = rule_table_create(arena);
    rule_vec missing = {0};
    VEC_EACH (const struct entry, entry, &planned->migration->entries) {
        bool is_missing = entry->moved && entry->product == product;
        for (size_t i = 0; is_missing && i < chart->entries.count; i++)
            is_missing = !planned_is_written_as(planned->migration, &entry->line, chart,
                                                &chart->entries.items[i]);
        if (is_missing && rule_table_add(seen, &entry->line.rule, 0))
            VEC_PUSH(arena, &missing, entry->line.rule);
    }
    return missing;
}

bool planned_owns(const struct planned *planned, size_t product, struct str id)
{
    VEC_EACH (const struct planned_layer, own, &planned->layers[product])
        if (str_eq(own->layer->id, id))
            return true;
    return false;
}
