#include "render/defaults.h"

#include "render/obstacles.h"
#include "render/rendering.h"
#include "template/named_values.h"

static bool holds_null(const json_t *value)
{
    bool found = json_is_null(value);
    for (void *at = json_object_iter((json_t *)value); at;
         at = json_object_iter_next((json_t *)value, at))
        found |= holds_null(json_object_iter_value(at));
    return found;
}

/* Unlike values_find(), this gives a null that it meets on the way. */
static const json_t *written_at(const json_t *value, struct str path)
{
    for (struct str name; !json_is_null(value) && str_next(&name, &path, '.');)
        value = json_object_getn(value, name.ptr, name.len);
    return value;
}

static bool may_come_from_dependency(const struct packed_chart *chart, struct str path)
{
    VEC_EACH (const struct dependency, each, &chart->metadata.dependencies)
        if (each->imports_values ||
            value_path_holds(each->alias.len ? each->alias : each->name, path))
            return true;
    return false;
}

static bool is_sure(const struct chart_context *context, struct str path)
{
    const struct packed_chart *own = context->chart;
    bool is_written = false;
    for (const struct packed_chart *chart = own; chart; chart = chart->parent) {
        json_t *values;
        if (package_defaults(&values, &context->source.package, chart,
                             &(struct diags){context->arena}) < 0)
            return false;
        const json_t *value =
            written_at(written_at(values, package_own_path(chart, own->sections.items[0])), path);
        /* Only the chart's own null is as good as no value. */
        if ((holds_null(value) && !(chart == own && json_is_null(value))) ||
            (chart != own && value_path_holds(STR("global"), path) &&
             holds_null(written_at(values, path))))
            return false;
        is_written |= value && !json_is_null(value) && !json_is_object(value);
    }
    return is_written || !may_come_from_dependency(own, path);
}

bool defaults_are_sure(const struct chart_context *context, struct str text)
{
    named_value_vec named = values_named_in(context->arena, text);
    VEC_EACH (const struct named_value, value, &named)
        if (context->chart && !is_sure(context, value->path))
            return false;
    return true;
}

static json_t *masked(const json_t *value)
{
    if (json_string_length(value))
        return json_string(VALUE_STAND_IN);
    if (json_number_value(value) != 0)
        return json_integer(1);
    json_t *copy = json_copy((json_t *)value);
    for (size_t i = 0; i < json_array_size(copy); i++)
        json_array_set_new(copy, i, masked(json_array_get(value, i)));
    for (void *at = json_object_iter(copy); at; at = json_object_iter_next(copy, at))
        json_object_iter_set_new(copy, at, masked(json_object_iter_value(at)));
    return copy;
}

/* The maps on the way come along even if the value is missing, since Helm fails without them. */
static void copy_value(json_t *to, const json_t *from, struct named_value named)
{
    for (struct str name; str_next(&name, &named.path, '.');) {
        from = json_object_getn(from, name.ptr, name.len);
        if (!from)
            return;
        if (!named.path.len || !json_is_object(from)) {
            json_object_setn_new(to, name.ptr, name.len,
                                 named.is_whole ? json_deep_copy(from) : masked(from));
            return;
        }
        if (!json_object_getn(to, name.ptr, name.len))
            json_object_setn_new(to, name.ptr, name.len, json_object());
        to = json_object_getn(to, name.ptr, name.len);
    }
}

static int find_values(const json_t **out, struct chart_context *context, struct str text,
                       bool given, struct diags *diags)
{
    if (!context->uses_helm && obstacles_in_values(context, text, diags) < 0)
        return -1;
    return context_find_values(out, context, given, diags);
}

int values_needed(struct str *out, struct arena *arena, struct chart_context *context,
                  struct str text, bool given, struct diags *diags)
{
    named_value_vec named = values_named_in(arena, text);
    const json_t *values = NULL;
    if (named.count && find_values(&values, context, text, given, diags) < 0)
        return -1;
    json_t *needed = json_kept(arena, json_object());
    for (int whole = 0; whole < 2; whole++) /* so that no mask lies over a whole value */
        VEC_EACH (const struct named_value, value, &named)
            if (value->is_whole == whole)
                copy_value(needed, values, *value);
    *out = json_object_size(needed) ? values_text(arena, needed) : STR("{}");
    return 0;
}

static bool is_alike(const json_t *now, const json_t *old, bool is_whole)
{
    if (!is_whole || !now || !old)
        return value_is_true(now) == value_is_true(old);
    return json_is_number(now) && json_is_number(old)
               ? json_number_value(now) == json_number_value(old)
               : json_equal(now, old);
}

static bool is_named(const named_value_vec *named, struct str path)
{
    VEC_EACH (const struct named_value, value, named)
        if (value_paths_overlap(value->path, path))
            return true;
    return false;
}

int defaults_find_change(struct str *path, struct chart_context *context, struct str text,
                         const json_t *old, struct str still_used, struct diags *diags)
{
    named_value_vec named = values_named_in(context->arena, text),
                    used = values_named_in(context->arena, still_used);
    const json_t *defaults = NULL;
    *path = STR("");
    if (named.count && find_values(&defaults, context, text, false, diags) < 0)
        return -1;
    VEC_EACH (const struct named_value, value, &named) {
        const json_t *now = values_find(defaults, value->path);
        if (!path->len && (now || is_named(&used, value->path)) &&
            !is_alike(now, values_find(old, value->path), value->is_whole))
            *path = value->path;
    }
    return 0;
}
