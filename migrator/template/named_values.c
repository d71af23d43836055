#include "template/named_values.h"

static void add_expr(named_value_vec *out, struct arena *arena, const struct expr *expr,
                     bool is_whole)
{
    struct str path;
    if (expr_is_value(&path, arena, expr)) {
        VEC_PUSH(arena, out, (struct named_value){path, is_whole});
        return;
    }
    struct str function = expr->type == EXPR_CALL ? expr->parts.items[0]->word : STR("");
    if (word_is_among(function, " not empty len hasKey kindIs "))
        is_whole = false;
    else if (!word_is_among(function, " and or default coalesce ")) /* which give an argument */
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
