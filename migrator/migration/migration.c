#include "migration/migration.h"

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
    struct chart_options options = chart_kept_options(arena, chart);
    *out = (struct migration){
        .file = str_copy(arena, str_of(chart->file)),
        .path = chart->path,
        .bytes = chart->bytes,
        .baseline_ns = chart->ns,
        .baseline_name = chart->name,
        .baseline_weight = chart->weight,
        .release_ns = options.release_ns,
        .kvs_separator = options.kvs_separator,
        .value_files = options.value_files,
        .sets = options.sets,
        .set_strings = options.set_strings,
        .umbrella = options.umbrella,
        .assumptions = options.assumptions,
        .has_one_rendering = chart->has_one_rendering,
        .generated = chart->generated,
    };
    VEC_EACH (const struct chart_switch, item, &chart->switches)
        VEC_PUSH(arena, &out->switches, *item);
    VEC_EACH (const struct chart_entry, line, &chart->entries)
        VEC_PUSH(arena, &out->entries, (struct entry){.line = *line, .product = NO_INDEX});
}

line_vec lines_of_layer(struct arena *arena, const struct layer *layer)
{
    line_vec rules = {0};
    for (enum rule_kind kind = 0; layer && kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            VEC_PUSH(arena, &rules,
                     (struct chart_entry){{kind, str_copy(arena, rule->text)}, .active = true});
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
                                      .rules = lines_of_layer(arena, *layer)});
}

struct chart_options migration_chart_options(struct arena *arena, const struct migration *migration)
{
    return (struct chart_options){
        .release_ns = migration->release_ns,
        .baseline_id = migration_baseline_id(arena, migration),
        .kvs_separator = migration->kvs_separator,
        .values = migration->values,
        .value_files = migration->value_files,
        .as_rendered = migration->accepted & RISK_AS_RENDERED,
        .sets = migration->sets,
        .set_strings = migration->set_strings,
        .umbrella = migration->umbrella,
        .from_plan = true,
        .assumptions = migration->assumptions,
    };
}

struct chart migration_chart(struct arena *arena, const struct migration *migration)
{
    struct chart chart = {.ns = migration->baseline_ns,
                          .name = migration->baseline_name,
                          .weight = migration->baseline_weight,
                          .file = migration->file.ptr,
                          .bytes = migration->bytes,
                          .generated = migration->generated,
                          .as_rendered = migration->accepted & RISK_AS_RENDERED,
                          .has_one_rendering = migration->has_one_rendering};
    VEC_EACH (const struct chart_switch, item, &migration->switches)
        VEC_PUSH(arena, &chart.switches, *item);
    VEC_EACH (const struct entry, entry, &migration->entries)
        VEC_PUSH(arena, &chart.entries, entry->line);
    return chart;
}

/* A new list, since the products file shares the old one and its names are still opened. */
static str_vec renamed_files(struct arena *arena, const str_vec *files, const char *folder,
                             const char *(*rename)(struct arena *arena, const char *folder,
                                                   const char *file))
{
    str_vec renamed = {0};
    VEC_EACH (const struct str, file, files)
        VEC_PUSH(arena, &renamed, str_of(rename(arena, folder, file->ptr)));
    return renamed;
}

void migration_rename_files(struct migration *migration, struct arena *arena, const char *folder,
                            const char *(*rename)(struct arena *arena, const char *folder,
                                                  const char *file))
{
    migration->value_files = renamed_files(arena, &migration->value_files, folder, rename);
    VEC_EACH (struct planned_site, site, &migration->sites) {
        if (site->dump.len)
            site->dump = str_of(rename(arena, folder, site->dump.ptr));
        site->value_files = renamed_files(arena, &site->value_files, folder, rename);
    }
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

const struct planned_configmap *home_of(const struct migration *migration,
                                        const struct entry *entry)
{
    return &migration->products.items[entry->product].configmaps.items[entry->configmap];
}
