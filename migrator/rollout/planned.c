#include "rollout/planned.h"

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
                                   int64_t weight, const carried_rule_vec *rules)
{
    struct layer *layer = layer_create(builder->arena, ns, name, weight);
    VEC_EACH (const struct carried_rule, rule, rules)
        add_text(builder, layer, rule->kind, rule->text);
    return layer;
}

static struct planned_layer build_layer(struct builder *builder,
                                        const struct planned_configmap *configmap,
                                        const struct ruleset *others)
{
    struct layer *layer = carried_layer(builder, configmap->ns, configmap->name, configmap->weight,
                                        &configmap->carried);
    VEC_EACH (const size_t, index, &configmap->entries) {
        const struct rule *rule = &builder->migration->entries.items[*index].line.rule;
        VEC_PUSH(builder->arena, &layer->rules[rule->kind], *rule);
    }
    VEC_EACH (const struct guard, guard, &configmap->guards)
        add_text(builder, layer, guard->kind, guard->text);
    return (struct planned_layer){layer, ruleset_find(others, layer->id)};
}

int planned_create(struct planned *out, struct arena *arena, const struct migration *migration,
                   struct diags *diags)
{
    struct builder builder = {.arena = arena, .migration = migration, .diags = diags};
    *out =
        (struct planned){.migration = migration,
                         .layers = ARENA_ARRAY(arena, planned_layer_vec, migration->products.count),
                         .moved = rule_table_create(arena),
                         .kept = rule_table_create(arena)};
    VEC_EACH (const struct other_layer, other, &migration->others)
        ruleset_put(&out->others, arena,
                    carried_layer(&builder, other->ns, other->name, other->weight, &other->rules));
    for (size_t i = 0; i < migration->products.count; i++)
        VEC_EACH (const struct planned_configmap, configmap,
                  &migration->products.items[i].configmaps)
            VEC_PUSH(arena, &out->layers[i], build_layer(&builder, configmap, &out->others));
    VEC_EACH (const struct entry, entry, &migration->entries)
        rule_table_add(entry->moved ? out->moved : out->kept, &entry->line.rule, entry->product);
    return builder.status;
}

rule_vec planned_missing(struct arena *arena, const struct planned *planned, size_t product,
                         const struct rule_table *present)
{
    struct rule_table *seen = rule_table_create(arena);
    rule_vec missing = {0};
    VEC_EACH (const struct entry, entry, &planned->migration->entries) {
        const struct rule *rule = &entry->line.rule;
        if (entry->moved && entry->product == product && !rule_table_has(present, rule) &&
            rule_table_add(seen, rule, 0))
            VEC_PUSH(arena, &missing, *rule);
    }
    return missing;
}

struct chart planned_chart(struct arena *arena, const struct planned *planned)
{
    const struct migration *migration = planned->migration;
    struct chart chart = {.ns = migration->baseline_ns,
                          .name = migration->baseline_name,
                          .weight = migration->baseline_weight,
                          .file = migration->file.ptr,
                          .rendered = migration->rendered};
    VEC_EACH (const struct chart_switch, item, &migration->switches)
        VEC_PUSH(arena, &chart.switches, *item);
    VEC_EACH (const struct entry, entry, &migration->entries)
        VEC_PUSH(arena, &chart.entries, entry->line);
    return chart;
}

bool planned_owns(const struct planned *planned, size_t product, struct str id)
{
    VEC_EACH (const struct planned_layer, own, &planned->layers[product])
        if (str_eq(own->layer->id, id))
            return true;
    return false;
}
