#include "input/node.h"

#include "base/suggest.h"

const struct node *node_get(const struct node *map, const char *name)
{
    if (!map)
        return NULL;
    VEC_EACH (const struct node_pair, pair, &map->pairs)
        if (str_is(pair->key->text, name))
            return pair->value;
    return NULL;
}

bool node_is_absent(const struct node *node)
{
    return !node || node->type == NODE_NULL;
}

struct str node_string(const struct node *node)
{
    return node && node->type == NODE_STRING ? node->text : STR("");
}

int node_expect(const struct node *node, enum node_type type, const char *what, struct diags *diags)
{
    static const struct {
        const char *name, *cure;
    } types[] = {
        [NODE_NULL] = {"empty", "remove the value"},
        [NODE_BOOL] = {"a boolean", "write true or false, without quotes"},
        [NODE_NUMBER] = {"a number", "write digits, without quotes"},
        [NODE_STRING] = {"a string", "write text: in quotes, or as the lines of a '|' block"},
        [NODE_LIST] = {"a list", "write [a, b], or each item on a line that starts with '- '"},
        [NODE_MAP] = {"a mapping", "write 'name: value' lines, indented below it"},
    };
    if (node->type == type)
        return 0;
    diag_error(diags, node->loc, "wrong-type", "%s must be %s, but is %s", what, types[type].name,
               types[node->type].name);
    if (type == NODE_STRING && (node->type == NODE_BOOL || node->type == NODE_NUMBER))
        return diag_fix(diags, "put it in quotes: \"%s\"", node->text.ptr);
    return diag_fix(diags, "%s", types[type].cure);
}

int node_optional(const struct node **out, const struct node *map, const char *name,
                  enum node_type type, struct diags *diags)
{
    const struct node *value = node_get(map, name);
    *out = value && value->type == type ? value : NULL;
    if (*out || node_is_absent(value))
        return 0;
    return node_expect(value, type, str_printf(diags->arena, "'%s'", name).ptr, diags);
}

int node_required(const struct node **out, const struct node *map, const char *name,
                  enum node_type type, struct diags *diags)
{
    if (node_optional(out, map, name, type, diags) < 0)
        return -1;
    if (*out)
        return 0;
    diag_error(diags, map->loc, "missing-member", "'%s' is missing or empty", name);
    return diag_fix(diags, "add '%s:' and its value", name);
}

static int check_member(const struct node *key, const char *const *known, const char *what,
                        struct diags *diags)
{
    for (size_t i = 0; known[i]; i++)
        if (str_is(key->text, known[i]))
            return 0;
    struct suggestion suggestion = {key->text};
    struct buf names = {diags->arena};
    for (size_t i = 0; known[i]; i++) {
        suggestion_offer(&suggestion, str_of(known[i]));
        buf_printf(&names, "%s%s", i ? ", " : "", known[i]);
    }
    diag_error(diags, key->loc, "unknown-member", "%s has no member named '%s'", what,
               key->text.ptr);
    if (suggestion.best.len)
        return diag_fix(diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
    return diag_fix(diags, "check its indentation; the members here are %s", buf_str(&names).ptr);
}

int node_check_members(const struct node *map, const char *const *known, const char *what,
                       struct diags *diags)
{
    int status = 0;
    VEC_EACH (const struct node_pair, pair, &map->pairs)
        status |= check_member(pair->key, known, what, diags);
    return status;
}

int node_check_repeats(const struct node *map, struct diags *diags)
{
    VEC_EACH (const struct node_pair, repeat, &map->repeats) {
        diag_error(diags, repeat->key->loc, "duplicate-key",
                   "duplicate key '%s': it is also on line %u, and one value would be lost",
                   repeat->key->text.ptr, repeat->value->loc.line);
        bool starts_object =
            str_is(repeat->key->text, "apiVersion") || str_is(repeat->key->text, "kind");
        diag_set_fix(diags, "%s",
                     starts_object ? "put a '---' line between two objects"
                                   : "join the two values under one key");
    }
    return map->repeats.count ? -1 : 0;
}

int node_check_tree(const struct node *root, struct diags *diags)
{
    int status = node_check_repeats(root, diags);
    for (size_t i = 0; i < root->items.count; i++)
        status |= node_check_tree(root->items.items[i], diags);
    VEC_EACH (const struct node_pair, pair, &root->pairs)
        status |= node_check_tree(pair->value, diags);
    return status;
}
