#include "helm/values.h"

#include "base/buf.h"
#include "input/document.h"

#include <ctype.h>
#include <math.h>

/* Helm reads every number in a file as a float, which Go prints with an exponent from here on. */
#define SMALLEST_WITH_EXPONENT 1e6

static void release_json(void *json)
{
    json_decref(json);
}

json_t *json_kept(struct arena *arena, json_t *json)
{
    if (!json)
        out_of_memory();
    arena_defer(arena, release_json, json);
    return json;
}

static json_t *number_of(struct arena *arena, struct str written)
{
    struct buf plain = {arena};
    for (size_t i = 0; i < written.len; i++)
        if (written.ptr[i] != '_')
            buf_putc(&plain, written.ptr[i]);
    const char *text = buf_str(&plain).ptr;
    double sign = *text == '-' ? -1 : 1;
    text += *text == '-' || *text == '+';

    int base = text[0] != '0' ? 0 : tolower(text[1]) == 'o' ? 8 : tolower(text[1]) == 'b' ? 2 : 0;
    char *end;
    double number = (double)strtoull(base ? text + 2 : text, &end, base);
    if (*end)
        number = strtod(text, &end);
    if (*end || !isfinite(number))
        number = HUGE_VAL;
    if (number < SMALLEST_WITH_EXPONENT && number == (double)(json_int_t)number)
        return json_integer((json_int_t)(sign * number));
    return isfinite(number) ? json_real(sign * number) : json_true();
}

/* YAML 1.1 reads the key "on" as a Boolean, which Helm then names "true". */
static struct str key_of(struct arena *arena, const struct node *key)
{
    struct str name = key->text;
    if (key->type == NODE_BOOL)
        name = key->truth ? STR("true") : STR("false");
    if (key->type == NODE_NUMBER)
        value_print(&name, arena, json_kept(arena, number_of(arena, key->text)));
    return name;
}

static json_t *json_of(struct arena *arena, const struct node *node)
{
    switch (node->type) {
    case NODE_BOOL:
        return json_boolean(node->truth);
    case NODE_NUMBER:
        return number_of(arena, node->text);
    case NODE_STRING:
        return json_stringn(node->text.ptr, node->text.len);
    case NODE_LIST: {
        json_t *list = json_array();
        for (size_t i = 0; i < node->items.count; i++)
            json_array_append_new(list, json_of(arena, node->items.items[i]));
        return list;
    }
    case NODE_MAP: {
        json_t *map = json_object();
        VEC_EACH (const struct node_pair, pair, &node->pairs)
            json_object_set_new(map, key_of(arena, pair->key).ptr, json_of(arena, pair->value));
        return map;
    }
    default:
        return json_null();
    }
}

int values_parse(json_t **out, struct arena *arena, struct str bytes, const char *file,
                 struct diags *diags)
{
    node_vec documents = {0};
    bool merges = true;
    *out = json_kept(arena, json_object());
    if (bytes.len && documents_parse(&documents, arena, bytes, file, diags) < 0)
        return -1;
    if (documents.count > 1 && !helm_is_installed(arena)) {
        diag_error(diags, documents.items[1]->loc, "unsupported-template",
                   "Helm 3 and Helm 4 differ on a values file with several documents");
        return diag_fix(diags, "put helm on PATH, or make them one document");
    }
    if (documents.count > 1 && helm_merges_documents(&merges, arena, diags) < 0)
        return -1;
    for (size_t i = 0; i < documents.count && (merges || !i); i++) {
        if (node_expect(documents.items[i], NODE_MAP, "a values file", diags) < 0)
            return -1;
        /* Maps merge, and anything else replaces, which is also Helm's rule. */
        json_object_update_recursive(*out, json_kept(arena, json_of(arena, documents.items[i])));
    }
    return 0;
}

json_t *values_of_text(struct arena *arena, struct str text)
{
    json_t *root = text.len ? json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, NULL) : NULL;
    if (text.len && !root) /* a whole number may be too large for 64 bits */
        root = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    return json_kept(arena, root ? root : json_object());
}

struct str values_text(struct arena *arena, const json_t *values)
{
    if (!json_object_size(values))
        return STR("");
    char *text = json_dumps(values, JSON_SORT_KEYS);
    if (!text)
        out_of_memory();
    struct str copy = str_copy(arena, str_of(text));
    free(text);
    return copy;
}

const json_t *values_find(const json_t *root, struct str path)
{
    for (struct str name; root && str_next(&name, &path, '.');)
        root = json_object_getn(root, name.ptr, name.len);
    return json_is_null(root) ? NULL : root;
}

bool value_is_true(const json_t *value)
{
    return json_is_true(value) || json_number_value(value) != 0 || json_string_length(value) ||
           json_array_size(value) || json_object_size(value);
}

bool value_print(struct str *out, struct arena *arena, const json_t *value)
{
    if (json_is_string(value))
        *out = (struct str){json_string_value(value), json_string_length(value)};
    else if (json_is_boolean(value))
        *out = json_is_true(value) ? STR("true") : STR("false");
    else if (json_is_integer(value))
        *out = str_printf(arena, "%lld", (long long)json_integer_value(value));
    else
        return false;
    return true;
}

struct str value_path_last(struct str path)
{
    const char *dot = memrchr(path.ptr, '.', path.len);
    return str_from(path, dot ? (size_t)(dot - path.ptr) + 1 : 0);
}

bool value_path_holds(struct str outer, struct str inner)
{
    return !outer.len ||
           (str_starts(inner, outer) && (inner.len == outer.len || inner.ptr[outer.len] == '.'));
}
