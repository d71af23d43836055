#include "template/usage.h"

struct usage usage_create(struct arena *arena, const library *files)
{
    static const library none;
    return (struct usage){.files = files ? files : &none,
                          .values = {arena},
                          .tested = {arena},
                          .changed = {arena},
                          .reached = {arena}};
}

/* The map in "(MAP | default dict)" or "(default dict MAP)"; any other expression as it is. */
static const struct expr *without_empty_default(const struct expr *expr)
{
    bool is_piped = expr->type == EXPR_PIPE && expr->parts.count == 2;
    const struct expr *call = is_piped ? expr->parts.items[1] : expr;
    if (!expr_calls(call, "default") || call->parts.count != (is_piped ? 2 : 3) ||
        !str_is(call->parts.items[1]->word, "dict"))
        return expr;
    return is_piped ? expr->parts.items[0] : call->parts.items[2];
}

/* The fields after ".Values", wherever that stands: helpers often get ".context.Values.a". */
static bool find_path(struct str *path, struct arena *arena, const struct expr *expr)
{
    if (expr->type == EXPR_CHAIN &&
        find_path(path, arena, without_empty_default(expr->parts.items[0]))) {
        *path = str_printf(arena, "%.*s%s", STR_ARG(*path), expr->fields.ptr + !path->len);
        return true;
    }
    struct str fields = str_printf(arena, "%.*s.", STR_ARG(expr->fields));
    size_t off = str_find(fields, STR(".Values."));
    if (off == STR_NOT_FOUND)
        return false;
    *path = str_from(fields, off + strlen(".Values."));
    path->len = str_is(*path, "AsMap.") ? 0 : path->len - (path->len > 0);
    return true;
}

/* index .Values.a "b" uses "a.b" alone, and so does dig "b" DEFAULT .Values.a. */
static bool add_lookup(struct usage *usage, const struct expr *call, struct intern *paths)
{
    struct arena *arena = usage->values.arena;
    struct str path;
    bool digs = expr_calls(call, "dig") && call->parts.count > 3;
    if (!(digs || expr_calls(call, "index") || expr_calls(call, "get") ||
          expr_calls(call, "hasKey")))
        return false;
    size_t map_at = digs ? call->parts.count - 1 : 1, i = digs ? 1 : 2;
    size_t keys_end = call->parts.count - (digs ? 2 : 0);
    const struct expr *map = without_empty_default(call->parts.items[map_at]);
    if (map->type != EXPR_TOP || !find_path(&path, arena, map))
        return false;
    for (; i < keys_end; i++) {
        struct str name = expr_string(call->parts.items[i]);
        if (!name.len || str_contains(name, STR(".")))
            break;
        path = str_printf(arena, "%.*s%s%.*s", STR_ARG(path), path.len ? "." : "", STR_ARG(name));
    }
    intern_add(i == keys_end ? paths : &usage->values, path, NULL);
    for (; i < call->parts.count; i++)
        if (i != map_at)
            usage_add_expr(usage, call->parts.items[i]);
    return true;
}

/* A name that is worked out, whose ptr is NULL, may be that of any template or file. */
static void add_named(struct usage *usage, struct str name)
{
    bool is_first, is_defined = !name.ptr;
    intern_add(&usage->reached, name, &is_first);
    if (!is_first)
        return;
    usage->reaches_all |= !name.ptr;
    VEC_EACH (const struct library_file, file, usage->files) {
        if (!name.ptr || str_ends(name, file->path)) {
            usage->reaches_all = is_defined = true;
            usage_add_pieces(usage, &file->tree.pieces);
        }
        VEC_EACH (const struct definition, definition, &file->tree.definitions)
            if (!name.ptr || str_eq(definition->name, name)) {
                is_defined = true;
                usage_add_pieces(usage, &definition->body);
            }
    }
    if (!is_defined)
        usage->undefined = name;
}

static void add_change(struct usage *usage, struct str function, const struct expr *target)
{
    struct str path;
    target = without_empty_default(target);
    usage->changes_values = function;
    intern_add(&usage->changed, find_path(&path, usage->values.arena, target) ? path : STR(""),
               NULL);
}

static void add_call(struct usage *usage, struct str function, const struct expr *first)
{
    if (word_is_among(function, " include template "))
        add_named(usage, expr_string(first));
    else if (word_is_among(function, " fail required "))
        usage->may_fail = function;
    else if (str_is(function, "tpl"))
        usage->runs_values = function;
    else if (!first->is_new &&
             word_is_among(function,
                           " set unset merge mergeOverwrite mustMerge mustMergeOverwrite "))
        add_change(usage, function, first);
}

void usage_add_expr(struct usage *usage, const struct expr *expr)
{
    struct str path;
    usage->reads_files |= str_contains(expr->fields, STR(".Files"));
    usage->asks_cluster |= str_contains(expr->fields, STR(".Capabilities.")) ||
                           str_contains(expr->fields, STR(".Release.Is")) ||
                           expr_calls(expr, "lookup");
    if (find_path(&path, usage->values.arena, expr)) {
        intern_add(&usage->values, path, NULL);
        return;
    }
    if (str_is(expr_string(expr), "Values"))
        intern_add(&usage->values, STR(""), NULL);
    if (add_lookup(usage, expr, &usage->values))
        return;
    if (expr->type == EXPR_CALL)
        add_call(usage, expr->parts.items[0]->word, expr->parts.items[1]);
    VEC_EACH (struct expr *const, part, &expr->parts)
        usage_add_expr(usage, *part);
}

static void add_test(struct usage *usage, const struct expr *expr)
{
    struct str path;
    if (expr_is_value(&path, usage->values.arena, expr))
        intern_add(&usage->tested, path, NULL);
    else if (expr_calls(expr, "empty") && expr->parts.count == 2)
        add_test(usage, expr->parts.items[1]);
    else if (!expr_is_connective(expr) && !add_lookup(usage, expr, &usage->tested))
        usage_add_expr(usage, expr);
    for (size_t i = 1; expr_is_connective(expr) && i < expr->parts.count; i++)
        add_test(usage, expr->parts.items[i]);
}

void usage_add_pieces(struct usage *usage, const piece_vec *pieces)
{
    VEC_EACH (const struct piece, piece, pieces) {
        if (!piece->expr)
            continue;
        /* What a "with" or a variable stands for is resolved where it is used. */
        bool is_resolved = piece->expr->type == EXPR_TOP &&
                           (piece->variable.len || !str_contains(piece->words, STR("=")));
        bool is_alias = is_resolved && piece->type == PIECE_STATEMENT;
        usage->has_range |= piece->type == PIECE_RANGE;
        if (is_alias && str_is(piece->expr->fields, ".Values"))
            continue;
        if (is_alias || (is_resolved && piece->type == PIECE_WITH) ||
            (piece->type == PIECE_IF && !str_contains(piece->words, STR(":="))))
            add_test(usage, piece->expr);
        else
            usage_add_expr(usage, piece->expr);
        usage_add_pieces(usage, &piece->body);
        usage_add_pieces(usage, &piece->otherwise);
    }
}

void usage_add_text(struct usage *usage, struct str text)
{
    struct arena *arena = usage->values.arena;
    struct text decoded = {.utf8 = text};
    struct template_tree tree;
    if (str_contains(text, STR("{{")) &&
        template_parse(&tree, arena, &decoded, false, &(struct diags){arena}) == 0)
        usage_add_pieces(usage, &tree.pieces);
}
