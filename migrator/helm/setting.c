/* The syntax of Helm's --set. */
#include "base/utf8.h"
#include "helm/values.h"

#include <strings.h>

enum { MAX_INDEX = 65536, MAX_NESTING = 30 }; /* as in Helm */

/* The offset of the first of these bytes that has no backslash before it, or text.len. */
static size_t find_unescaped(struct str text, const char *stops)
{
    size_t i = 0;
    while (i < text.len && !strchr(stops, text.ptr[i]))
        i += text.ptr[i] == '\\' && i + 1 < text.len ? 2 : 1;
    return i;
}

static struct str unescape(struct arena *arena, struct str text)
{
    struct buf plain = {arena};
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '\\' || ++i < text.len)
            buf_putc(&plain, text.ptr[i]);
    return buf_str(&plain);
}

bool setting_next(struct str *assignment, struct str *rest)
{
    if (!rest->len)
        return false;
    size_t end = find_unescaped(*rest, "=,");
    if (str_starts(str_from(*rest, end), STR("={")))
        end += find_unescaped(str_from(*rest, end), "}");
    end += find_unescaped(str_from(*rest, end), ",");
    *assignment = str_slice(*rest, 0, end);
    *rest = str_from(*rest, end + (end < rest->len));
    return true;
}

struct str setting_path(struct arena *arena, struct str assignment)
{
    struct str key = unescape(arena, str_slice(assignment, 0, find_unescaped(assignment, "=")));
    return str_replace(arena, str_replace(arena, key, STR("["), STR(".")), STR("]"), STR(""));
}

static json_t *parse_scalar(struct arena *arena, struct str written, bool as_string)
{
    struct str text = unescape(arena, written);
    if (as_string)
        return json_stringn(text.ptr, text.len);
    if (strcasecmp(text.ptr, "true") == 0 || strcasecmp(text.ptr, "false") == 0)
        return json_boolean(text.len == 4);
    if (strcasecmp(text.ptr, "null") == 0)
        return json_null();
    int64_t number;
    bool negative = text.ptr[0] == '-', has_sign = negative || text.ptr[0] == '+';
    if ((text.ptr[0] != '0' || text.len == 1) && str_to_int64(&number, str_from(text, has_sign)))
        return json_integer(negative ? -number : number);
    return json_stringn(text.ptr, text.len);
}

/* NULL if it is malformed. */
static json_t *parse_value(struct arena *arena, struct str text, bool as_strings)
{
    if (!str_starts(text, STR("{")))
        return parse_scalar(arena, text, as_strings);
    if (find_unescaped(text, "}") != text.len - 1)
        return NULL;
    json_t *list = json_array();
    while (text.len > 1) {
        text = str_from(text, 1);
        size_t end = find_unescaped(text, ",}");
        json_array_append_new(list, parse_scalar(arena, str_slice(text, 0, end), as_strings));
        text = str_from(text, end);
    }
    return list;
}

/* Gives what stands in old's place once value is at key below it, or NULL for a malformed key. The
 * key starts with '.' or '[', unless it is empty. The caller owns the result. */
static json_t *assign(json_t *old, struct arena *arena, struct str key, json_t *value, int depth)
{
    if (!key.len)
        return json_incref(value);
    bool indexed = key.ptr[0] == '[';
    struct str rest = str_from(key, 1);
    size_t end = find_unescaped(rest, indexed ? "]" : ".[");
    struct str name = unescape(arena, str_slice(rest, 0, end));
    if (depth > MAX_NESTING || !name.len || (indexed ? end == rest.len : key.ptr[0] != '.'))
        return NULL;
    rest = str_from(rest, end + indexed);

    int64_t index = 0;
    if (indexed && (!str_to_int64(&index, name) || index > MAX_INDEX))
        return NULL;
    json_t *child = indexed ? json_array_get(old, index) : json_object_get(old, name.ptr);
    child = assign(child, arena, rest, value, depth + 1);
    if (!child)
        return NULL;
    if (!indexed) {
        json_t *map = json_is_object(old) ? json_incref(old) : json_object();
        json_object_set_new(map, name.ptr, child);
        return map;
    }
    json_t *list = json_is_array(old) ? json_incref(old) : json_array();
    for (size_t count = json_array_size(list); count <= (size_t)index; count++)
        json_array_append_new(list, json_null());
    json_array_set_new(list, index, child);
    return list;
}

static bool apply_one(json_t *root, struct arena *arena, struct str assignment, bool as_strings)
{
    size_t equals = find_unescaped(assignment, "=");
    if (equals == assignment.len || !utf8_valid(assignment))
        return false;
    struct str key = str_printf(arena, ".%.*s", (int)equals, assignment.ptr);
    json_t *value = parse_value(arena, str_from(assignment, equals + 1), as_strings);
    json_t *result = value ? assign(root, arena, key, value, 0) : NULL;
    bool applied = result != NULL;
    json_decref(result);
    json_decref(value);
    return applied;
}

int setting_apply(json_t *root, struct arena *arena, struct str argument, bool as_strings,
                  struct diags *diags)
{
    struct str name = str_slice(argument, 0, strcspn(str_copy(arena, argument).ptr, "=: "));
    for (struct str assignment; setting_next(&assignment, &argument);) {
        if (apply_one(root, arena, assignment, as_strings))
            continue;
        /* Whatever follows the first name may be a secret. */
        diag_error(diags, NO_LOCATION, "usage",
                   "--set%s cannot read the argument that starts with '%.*s'",
                   as_strings ? "-string" : "", STR_ARG(name));
        return diag_fix(diags, "write a.b=VALUE, a.b={X,Y} or a.b[0]=VALUE, and a comma as '\\,'");
    }
    return 0;
}

int settings_apply(json_t *root, struct arena *arena, const struct helm_call *call,
                   struct diags *diags)
{
    int status = 0;
    VEC_EACH (const struct str, setting, &call->sets)
        status |= setting_apply(root, arena, *setting, false, diags);
    VEC_EACH (const struct str, setting, &call->set_strings)
        status |= setting_apply(root, arena, *setting, true, diags);
    return status;
}
