#include "render/lookup.h"

#include "helm/values.h"

static const json_t *follow(const json_t *value, struct str fields, bool lenient)
{
    for (struct str name; value && str_next(&name, &fields, '.');) {
        if (!name.len || (lenient && json_is_null(value)))
            continue;
        if (!json_is_object(value) || word_is_among(name, " AsMap YAML Table PathValue Encode "))
            return NULL;
        value = json_object_getn(value, name.ptr, name.len);
        value = value ? value : json_null();
    }
    return value;
}

const json_t *lookup_value(const struct expr *expr, const struct local *locals, bool lenient)
{
    if (expr->type == EXPR_CHAIN) {
        const json_t *base = lookup_value(expr->parts.items[0], locals, lenient);
        return follow(base, expr->fields, lenient || json_is_null(base));
    }
    if (expr_calls(expr, "index") && !expr->is_impure) {
        const json_t *value = lookup_value(expr->parts.items[1], locals, lenient);
        for (size_t i = 2; i < expr->parts.count; i++) {
            struct str key = expr_string(expr->parts.items[i]);
            if (!key.len || str_contains(key, STR(".")) || str_contains(key, STR("\\")))
                return NULL;
            value = follow(value, key, lenient);
        }
        return value;
    }
    if (expr->type == EXPR_LOCAL) {
        while (locals && !str_eq(locals->name, expr->word))
            locals = locals->outer;
        return locals && locals->outer ? follow(locals->value, expr->fields, lenient) : NULL;
    }
    while (locals->outer)
        locals = locals->outer;
    bool is_value = !expr->is_impure || str_is(expr->fields, ".Values");
    if (expr->type != EXPR_TOP || !expr->fields.len)
        return NULL;
    if (is_value)
        return follow(json_object_get(locals->value, "Values"),
                      str_from(expr->fields, strlen(".Values")), lenient);
    const json_t *value = follow(locals->value, expr->fields, false);
    return json_is_string(value) ? value : NULL;
}

bool lookup_truth(bool *out, const json_t *value)
{
    /* Whether Helm deletes a null depends on its version, and on the defaults under it. */
    bool has_only_nulls = json_object_size(value) > 0;
    for (void *at = json_object_iter((json_t *)value); at;
         at = json_object_iter_next((json_t *)value, at))
        has_only_nulls &= json_is_null(json_object_iter_value(at));
    *out = value_is_true(value);
    return value && !has_only_nulls;
}

bool lookup_text(struct str *out, struct arena *arena, const struct expr *expr,
                 const struct local *locals, bool lenient)
{
    *out = expr_string(expr);
    if (out->len)
        return !str_contains(*out, STR("\\"));
    if (expr->type != EXPR_PIPE)
        return value_print(out, arena, lookup_value(expr, locals, lenient));
    if (expr->parts.count != 2 || !str_is(expr->parts.items[1]->word, "quote") ||
        !lookup_text(out, arena, expr->parts.items[0], locals, lenient))
        return false;
    for (size_t i = 0; i < out->len; i++)
        if (out->ptr[i] < ' ' || out->ptr[i] > '~' || strchr("\"\\", out->ptr[i]))
            return false;
    *out = str_printf(arena, "\"%.*s\"", STR_ARG(*out));
    return true;
}
