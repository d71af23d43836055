#include "render/narrow.h"

#include "helm/values.h"

#define NOT_EMPTY_MARK "syncrulesNotEmpty"

/* What is left of a used path below some value. */
struct trail {
    struct str rest;
    bool is_whole;
};

typedef VEC(struct trail) trail_vec;

static trail_vec trails_below(struct arena *arena, const trail_vec *trails, struct str key)
{
    trail_vec below = {0};
    VEC_EACH (const struct trail, trail, trails) {
        struct trail next = *trail;
        struct str name;
        if (str_next(&name, &next.rest, '.') && (str_is(name, "*") || str_eq(name, key)))
            VEC_PUSH(arena, &below, next);
    }
    return below;
}

static json_t *narrow(struct arena *arena, const json_t *value, const trail_vec *trails,
                      enum unused_members unused);

/* A null always stays, because it deletes a default. */
static json_t *narrow_map(struct arena *arena, const json_t *map, const trail_vec *trails,
                          bool is_tested, enum unused_members unused)
{
    json_t *kept = json_object(), *member;
    const char *key;
    bool has_member = false, lost_member = false;
    json_object_foreach ((json_t *)map, key, member) {
        trail_vec below = trails_below(arena, trails, str_of(key));
        if (below.count || (is_tested && json_is_null(member))) {
            json_object_set_new(kept, key, narrow(arena, member, &below, unused));
            has_member |= !json_is_null(member);
        } else if (is_tested && unused == MEMBERS_NAMED) {
            json_object_set_new(
                kept, key, json_is_object(member) ? json_object() : json_string(VALUE_STAND_IN));
        } else {
            lost_member |= is_tested;
        }
    }
    if (lost_member && !has_member)
        json_object_set_new(kept, NOT_EMPTY_MARK, json_true());
    return kept;
}

static json_t *narrow(struct arena *arena, const json_t *value, const trail_vec *trails,
                      enum unused_members unused)
{
    bool is_tested = false;
    VEC_EACH (const struct trail, trail, trails) {
        if (!trail->rest.len && trail->is_whole)
            return json_deep_copy(value);
        is_tested |= !trail->rest.len;
    }
    if (json_is_object(value))
        return narrow_map(arena, value, trails, is_tested, unused);
    trail_vec items = trails_below(arena, trails, STR("*"));
    if (items.count && json_is_array(value)) {
        json_t *list = json_array();
        for (size_t i = 0; i < json_array_size(value); i++)
            json_array_append_new(list, narrow(arena, json_array_get(value, i), &items, unused));
        return list;
    }
    /* A range also takes a number. */
    return items.count || json_is_boolean(value) || !value_is_true(value)
               ? json_deep_copy(value)
               : json_string(VALUE_STAND_IN);
}

json_t *narrow_values(struct arena *arena, const json_t *values, const struct usage *usage,
                      enum unused_members unused)
{
    trail_vec trails = {0};
    VEC_EACH (const struct str, path, &usage->values.keys)
        VEC_PUSH(arena, &trails,
                 (struct trail){*path, intern_find(&usage->whole, *path) != INTERN_ABSENT});
    return json_kept(arena, values ? narrow(arena, values, &trails, unused) : json_object());
}

void usage_add_strings(struct usage *usage, const json_t *value)
{
    usage_add_text(usage, (struct str){json_string_value(value), json_string_length(value)});
    for (size_t i = 0; i < json_array_size(value); i++)
        usage_add_strings(usage, json_array_get(value, i));
    for (void *at = json_object_iter((json_t *)value); at;
         at = json_object_iter_next((json_t *)value, at))
        usage_add_strings(usage, json_object_iter_value(at));
}
