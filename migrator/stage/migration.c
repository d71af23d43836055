#include "stage/migration.h"

const char *owner_name(enum owner_kind owner)
{
    static const char *const names[] = {"unowned", "product", "platform", "contested"};
    return names[owner];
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
        .assumptions = options.assumptions,
        .rendered = chart->rendered,
    };
    VEC_EACH (const struct chart_switch, item, &chart->switches)
        VEC_PUSH(arena, &out->switches, *item);
    VEC_EACH (const struct chart_entry, line, &chart->entries)
        VEC_PUSH(arena, &out->entries, (struct entry){.line = *line, .product = NO_INDEX});
}

struct chart_options migration_chart_options(struct arena *arena, const struct migration *migration)
{
    return (struct chart_options){
        .release_ns = migration->release_ns,
        .baseline_id = layer_id(arena, migration->baseline_ns, migration->baseline_name),
        .kvs_separator = migration->kvs_separator,
        .values = migration->values,
        .sets = migration->sets,
        .assumptions = migration->assumptions,
    };
}
