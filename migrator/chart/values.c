#include "chart/values.h"

#include "base/buf.h"
#include "base/file.h"
#include "base/intern.h"
#include "input/caps.h"
#include "input/document.h"

#include <ctype.h>
#include <math.h>

/* Helm reads every number in a file as a float, which Go prints with an exponent from here on. */
#define SMALLEST_WITH_EXPONENT 1e6

static void release_json(void *json)
{
    json_decref(json);
}

static json_t *owned(struct arena *arena, json_t *json)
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

    int base = text[0] != '0' ? 0 : text[1] == 'o' ? 8 : text[1] == 'b' ? 2 : 0;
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
            json_object_set_new(map, pair->key->text.ptr, json_of(arena, pair->value));
        return map;
    }
    default:
        return json_null();
    }
}

/* Maps merge, and anything else replaces, which is also Helm's rule. */
static int merge_file(json_t *root, struct arena *arena, struct str bytes, const char *file,
                      struct diags *diags)
{
    node_vec documents = {0};
    if (bytes.len && documents_parse(&documents, arena, bytes, file, diags) < 0)
        return -1;
    for (size_t i = 0; i < documents.count; i++) {
        if (node_expect(documents.items[i], NODE_MAP, "a values file", diags) < 0)
            return -1;
        json_object_update_recursive(root, owned(arena, json_of(arena, documents.items[i])));
    }
    return 0;
}

static json_t *parse_merged(struct arena *arena, struct str values)
{
    json_t *root = values.len ? json_loadb(values.ptr, values.len, JSON_ALLOW_NUL, NULL) : NULL;
    return owned(arena, root ? root : json_object());
}

static struct str print_merged(struct arena *arena, const json_t *root)
{
    if (!json_object_size(root))
        return STR("");
    char *text = json_dumps(root, JSON_SORT_KEYS);
    if (!text)
        out_of_memory();
    struct str copy = str_copy(arena, str_of(text));
    free(text);
    return copy;
}

int chart_merge_values(struct str *values, struct arena *arena, const char *path,
                       struct diags *diags)
{
    struct str bytes;
    json_t *root = parse_merged(arena, *values);
    if (file_read(&bytes, arena, path, LIMIT_FILE_LEN, diags) < 0 ||
        merge_file(root, arena, bytes, path, diags) < 0)
        return -1;
    *values = print_merged(arena, root);
    return 0;
}

int values_load(const json_t **out, struct arena *arena, struct str defaults, const char *file,
                const struct chart_options *options, struct diags *diags)
{
    json_t *root = owned(arena, json_object()), *given = parse_merged(arena, options->values);
    if (merge_file(root, arena, defaults, file, diags) < 0)
        return -1;
    VEC_EACH (const struct str, argument, &options->sets)
        if (setting_apply(given, arena, *argument, diags) < 0)
            return -1;
    json_object_update_recursive(root, given);
    *out = root;
    return 0;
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

/* The dotted names at the start of text. */
static struct str leading_path(struct str text)
{
    size_t len = 0;
    while (len < text.len && (isalnum((unsigned char)text.ptr[len]) || text.ptr[len] == '_' ||
                              text.ptr[len] == '.' || (unsigned char)text.ptr[len] >= 0x80))
        len++;
    return str_slice(text, 0, len);
}

str_vec values_mentioned(struct arena *arena, struct str text)
{
    struct intern paths = {arena};
    for (size_t at; (at = str_find(text, STR(".Values"))) != STR_NOT_FOUND;) {
        text = str_from(text, at + strlen(".Values"));
        struct str path = leading_path(text);
        if (!path.len || path.ptr[0] == '.')
            intern_add(&paths, str_from(path, path.len > 0), NULL);
    }
    return paths.keys;
}

static void copy_path(json_t *to, json_t *from, struct str path)
{
    struct str name;
    if (!str_next(&name, &path, '.')) {
        json_object_update(to, from);
        return;
    }
    json_t *value = json_object_getn(from, name.ptr, name.len);
    if (value && (!path.len || !json_is_object(value))) {
        json_object_setn(to, name.ptr, name.len, value);
    } else if (value) {
        if (!json_object_getn(to, name.ptr, name.len))
            json_object_setn_new(to, name.ptr, name.len, json_object());
        json_t *child = json_object_getn(to, name.ptr, name.len);
        if (child != value)
            copy_path(child, value, path);
    }
}

static bool path_holds(struct str outer, struct str inner)
{
    return !outer.len ||
           (str_starts(inner, outer) && (inner.len == outer.len || inner.ptr[outer.len] == '.'));
}

static bool is_mentioned(struct str assignment, const str_vec *paths)
{
    struct str key = leading_path(assignment);
    VEC_EACH (const struct str, path, paths)
        if (path_holds(*path, key) || path_holds(key, *path))
            return true;
    return false;
}

void values_narrow(struct chart_options *options, struct arena *arena, const str_vec *paths)
{
    json_t *all = parse_merged(arena, options->values), *used = owned(arena, json_object());
    VEC_EACH (const struct str, path, paths)
        copy_path(used, all, *path);
    options->values = print_merged(arena, used);

    str_vec sets = {0};
    VEC_EACH (const struct str, argument, &options->sets)
        for (struct str assignment, rest = *argument; setting_next(&assignment, &rest);)
            if (is_mentioned(assignment, paths))
                VEC_PUSH(arena, &sets, assignment);
    options->sets = sets;
}
