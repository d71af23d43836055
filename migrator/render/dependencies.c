#include "render/dependencies.h"

static bool is_below(const struct packed_chart *chart, const struct packed_chart *above)
{
    return chart->parent && (chart->parent == above || is_below(chart->parent, above));
}

static bool is_imported(const struct packed_chart *chart)
{
    VEC_EACH (const struct dependency, dependency, &chart->parent->metadata.dependencies)
        if (dependency->imports_values && str_eq(dependency->name, chart->metadata.name))
            return true;
    return false;
}

static bool may_switch(const struct packed_chart *dependency, const struct packed_chart *own,
                       struct str path)
{
    if (!is_below(dependency, own) || dependency->conditions.count == own->conditions.count)
        return false;
    /* The first condition decides, so it is true only while the dependency is on. */
    if (str_eq(path, package_own_path(own, dependency->conditions.items[own->conditions.count])))
        return false;
    while (dependency != own && is_imported(dependency))
        dependency = dependency->parent;
    VEC_EACH (const struct str, section, &dependency->sections) {
        struct str key = package_own_path(own, *section);
        if (value_path_may_hold(key, path) || value_path_may_hold(path, key))
            return true;
    }
    return false;
}

const struct str *dependencies_switched_value(const struct chart_context *context,
                                              const struct usage *used)
{
    const struct package *package = &context->source.package;
    VEC_EACH (const struct packed_chart *const, chart, &package->charts) {
        VEC_EACH (const struct str, path, &used->values.keys) {
            json_t *own;
            if (!context->chart || !may_switch(*chart, context->chart, *path))
                continue;
            /* The chart's own default lies over the dependency's; but maps are merged. */
            if (package_defaults(&own, package, context->chart, &(struct diags){context->arena}) <
                    0 ||
                !values_find(own, *path) || json_is_object(values_find(own, *path)))
                return path;
        }
    }
    return NULL;
}
