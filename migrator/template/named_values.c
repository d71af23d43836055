#include "template/named_values.h"

/* As in: dig "a" "b" FALLBACK .Values.map, or: get .Values.map "a". */
static bool is_lookup(struct str *path, struct arena *arena, const struct expr *call)
{
    bool is_dig = expr_calls(call, "dig") && call->parts.count > 3;
    if (!is_dig && !(expr_calls(call, "get") && call->parts.count == 3))
        return false;
    bool is = expr_is_value(path, arena, is_dig ? *VEC_LAST(&call->parts) : call->parts.items[1]) &&
              path->len;
    for (size_t i = is_dig ? 1 : 2; is && i < (is_dig ? call->parts.count - 2 : 3); i++) {
        struct str key = expr_string(call->parts.items[i]);
        is = key.len && template_name_len(key) == key.len;
        *path = str_printf(arena, "%.*s.%.*s", STR_ARG(*path), STR_ARG(key));
    }
    return is;
}

/* Does the truth of its result depend on no more than the truth of its parts? */
static bool passes_truth(const struct expr *expr)
{
    bool does = expr->type == EXPR_PIPE;
    for (size_t i = 1; does && i < expr->parts.count; i++)
        does = expr_calls(expr->parts.items[i], "default");
    return does || (expr->type == EXPR_CALL &&
                    word_is_among(expr->parts.items[0]->word, " and or default coalesce "));
}

static void add_expr(named_value_vec *out, struct arena *arena, const struct expr *expr,
                     bool is_whole)
{
    struct str path;
    if (expr_is_value(&path, arena, expr)) {
        VEC_PUSH(arena, out, (struct named_value){path, is_whole});
        return;
    }
    if (is_lookup(&path, arena, expr)) {
        VEC_PUSH(arena, out, (struct named_value){path, is_whole});
        add_expr(out, arena, expr->parts.items[expr->parts.count - 2],
                 is_whole && expr_calls(expr, "dig"));
        return;
    }
    struct str function = expr->type == EXPR_CALL ? expr->parts.items[0]->word : STR("");
    bool tests_emptiness = word_is_among(function, " eq ne ") && expr->parts.count == 3 &&
                           str_is(expr->parts.items[2]->word, "\"\"");
    if (tests_emptiness || word_is_among(function, " not empty len hasKey kindIs "))
        is_whole = false;
    else if (!passes_truth(expr))
        is_whole = true;
    if (word_is_among(function, " index get hasKey ") && expr->parts.count > 2 &&
        str_is(expr->parts.items[1]->fields, ".Values"))
        VEC_PUSH(arena, out, (struct named_value){expr_string(expr->parts.items[2]), is_whole});
    VEC_EACH (struct expr *const, part, &expr->parts)
        add_expr(out, arena, *part, is_whole);
}

static void add_pieces(named_value_vec *out, struct arena *arena, const piece_vec *pieces)
{
    VEC_EACH (const struct piece, piece, pieces) {
        if (piece->expr)
            add_expr(out, arena, piece->expr, piece->type != PIECE_IF && piece->type != PIECE_WITH);
        add_pieces(out, arena, &piece->body);
        add_pieces(out, arena, &piece->otherwise);
    }
}

named_value_vec values_named_by(struct arena *arena, const struct expr *expr)
{
    named_value_vec named = {0};
    add_expr(&named, arena, expr, true);
    return named;
}

named_value_vec values_named_in(struct arena *arena, struct str text)
{
    named_value_vec named = {0};
    struct template_tree tree;
    if (template_parse(&tree, arena, &(struct text){.utf8 = text}, false, &(struct diags){arena}) ==
        0)
        add_pieces(&named, arena, &tree.pieces);
    return named;
}

static bool is_pure(const struct expr *expr)
{
    bool is = !expr->is_impure || (expr->type != EXPR_FUNCTION && expr->type != EXPR_TOP);
    VEC_EACH (struct expr *const, part, &expr->parts)
        is &= !expr->is_impure || is_pure(*part);
    return is;
}

static bool are_pure(const piece_vec *pieces)
{
    VEC_EACH (const struct piece, piece, pieces)
        if ((piece->expr && !is_pure(piece->expr)) || !are_pure(&piece->body) ||
            !are_pure(&piece->otherwise))
            return false;
    return true;
}

bool template_is_pure(struct arena *arena, struct str text)
{
    struct template_tree tree;
    return template_parse(&tree, arena, &(struct text){.utf8 = text}, false,
                          &(struct diags){arena}) == 0 &&
           are_pure(&tree.pieces);
}
