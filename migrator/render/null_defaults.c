#include "render/null_defaults.h"

struct written {
    json_t *values;
    str_vec deleted; /* the paths at which an umbrella's null lies over a default */
};

static void lay_over(struct written *all, struct arena *arena, json_t *under, const json_t *over,
                     const char *above)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)over, key, value) {
        json_t *old = json_object_get(under, key);
        if (json_is_object(old) && json_is_object(value)) {
            lay_over(all, arena, old, value, str_printf(arena, "%s%s.", above, key).ptr);
        } else if (old && json_is_null(value)) {
            VEC_PUSH(arena, &all->deleted, str_printf(arena, "%s%s", above, key));
            json_object_del(under, key);
        } else {
            json_object_set(under, key, value);
        }
    }
}

static void add_nulls(json_t *map, json_t *written)
{
    const char *key;
    json_t *value;
    json_object_foreach (written, key, value) {
        if (json_object_get(map, key))
            add_nulls(json_object_get(map, key), value);
        else if (json_is_null(value))
            json_object_set(map, key, value);
    }
}

static int read_written(struct written *out, const struct chart_context *context,
                        struct diags *diags)
{
    struct arena *arena = context->arena;
    *out = (struct written){json_kept(arena, json_pack("{s{}}", "global"))};
    for (const struct packed_chart *chart = context->chart; chart; chart = chart->parent) {
        struct str section = package_own_path(chart, context->chart->sections.items[0]);
        json_t *values;
        if (package_defaults(&values, &context->source.package, chart, diags) < 0)
            return -1;
        lay_over(out, arena, out->values, values_find(values, section), "");
        if (chart != context->chart)
            lay_over(out, arena, json_object_get(out->values, "global"),
                     json_object_get(values, "global"), "global.");
    }
    return 0;
}

int null_defaults_restore(json_t *defaults, const struct chart_context *context,
                          struct diags *diags)
{
    struct written written;
    if (read_written(&written, context, diags) < 0)
        return -1;
    add_nulls(defaults, written.values);
    return 0;
}

str_vec null_defaults_deleted(const struct chart_context *context)
{
    struct written written = {0};
    if (context->chart && context->chart->parent)
        read_written(&written, context, &(struct diags){context->arena});
    return written.deleted;
}
