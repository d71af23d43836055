#include "stage/migration.h"

const char *owner_name(enum owner_kind owner)
{
    static const char *const names[] = {"unowned", "product", "platform", "contested"};
    return names[owner];
}

const char *claim_type_name(enum claim_type type)
{
    static const char *const names[] = {"match", "prefix", "group", "namespace"};
    return names[type];
}

const char *shipping_name(enum shipping ship)
{
    return ship == SHIP_HELM ? "helm" : "manifest";
}

const char *history_state_name(enum history_state state)
{
    static const char *const names[] = {"none", "whole", "cut"};
    return names[state];
}

void migration_start(struct migration *out, struct arena *arena, const struct chart *chart)
{
    struct chart_options options = chart_used_options(arena, chart);
    *out = (struct migration){
        .file = str_copy(arena, str_of(chart->file)),
        .path = chart->path,
        .bytes = chart->bytes,
        .baseline_ns = chart->ns,
        .baseline_name = chart->name,
        .baseline_weight = chart->weight,
        .release_ns = options.release_ns,
        .kvs_separator = options.kvs_separator,
        .values = options.values,
        .sets = options.sets,
        .set_strings = options.set_strings,
        .umbrella = options.umbrella,
        .assumptions = options.assumptions,
        .rendered = chart->rendered,
    };
    VEC_EACH (const struct chart_switch, item, &chart->switches)
        VEC_PUSH(arena, &out->switches, *item);
    VEC_EACH (const struct chart_entry, line, &chart->entries)
        VEC_PUSH(arena, &out->entries, (struct entry){.line = *line, .product = NO_INDEX});
}

carried_rule_vec carried_rules_of(struct arena *arena, const struct layer *layer)
{
    carried_rule_vec rules = {0};
    for (enum rule_kind kind = 0; layer && kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            VEC_PUSH(arena, &rules, (struct carried_rule){kind, str_copy(arena, rule->text)});
    return rules;
}

void migration_add_others(struct migration *migration, struct arena *arena,
                          const struct ruleset *others)
{
    VEC_EACH (const struct layer *const, layer, &others->layers)
        VEC_PUSH(arena, &migration->others,
                 (struct other_layer){.ns = (*layer)->ns,
                                      .name = (*layer)->name,
                                      .weight = (*layer)->weight,
                                      .rules = carried_rules_of(arena, *layer)});
}

struct chart_options migration_chart_options(struct arena *arena, const struct migration *migration)
{
    return (struct chart_options){
        .release_ns = migration->release_ns,
        .baseline_id = migration_baseline_id(arena, migration),
        .kvs_separator = migration->kvs_separator,
        .values = migration->values,
        .sets = migration->sets,
        .set_strings = migration->set_strings,
        .umbrella = migration->umbrella,
        .from_plan = true,
        .assumptions = migration->assumptions,
    };
}

void migration_list_entries(struct migration *migration, struct arena *arena)
{
    VEC_EACH (struct product, product, &migration->products)
        product->entries = (index_vec){0};
    for (size_t i = 0; i < migration->entries.count; i++) {
        size_t product = migration->entries.items[i].product;
        if (product < migration->products.count)
            VEC_PUSH(arena, &migration->products.items[product].entries, i);
    }
}
