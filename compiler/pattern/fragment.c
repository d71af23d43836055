#include "pattern/fragment.h"

#include "pattern/node.h"

#define MAX_HEIGHT 1000
#define MAX_SIZE ((128 << 20) / 40) /* 128 MiB of 40-byte instructions */

struct fragment_link {
    const struct pattern *node;
    struct fragment_link *next;
};

static int larger(int a, int b)
{
    return a > b ? a : b;
}

const struct pattern *fragment_node(struct arena *arena, const struct fragment *fragment)
{
    if (fragment->count == 1)
        return fragment->first->node;
    const struct pattern **children = ARENA_ARRAY(arena, const struct pattern *, fragment->count);
    size_t count = 0;
    for (const struct fragment_link *link = fragment->first; link; link = link->next)
        children[count++] = link->node;
    return node_list(arena, fragment->op, children, count);
}

static void set_node(struct fragment *fragment, struct arena *arena, const struct pattern *node)
{
    fragment->first = fragment->last = ARENA_NEW(arena, struct fragment_link);
    fragment->first->node = node;
    fragment->count = 1;
}

struct fragment fragment_of(struct arena *arena, const struct pattern *node,
                            enum fragment_shape shape)
{
    struct fragment fragment = {.shape = shape, .height = 1, .copies = 1, .size = 1};
    set_node(&fragment, arena, node);
    return fragment;
}

/* Does Go make one leaf of this and its like: a string of literals, or a class of alternatives? */
static bool merges(const struct fragment *fragment, enum pattern_op op)
{
    return fragment->shape == SHAPE_CHARACTER ||
           fragment->shape == (op == PATTERN_CONCAT ? SHAPE_STRING : SHAPE_CLASS);
}

static void measure_join(struct fragment *whole, enum pattern_op op, const struct fragment *piece)
{
    bool concat = op == PATTERN_CONCAT;
    whole->copies = larger(whole->copies, piece->copies);
    if (merges(whole, op) && merges(piece, op)) {
        whole->shape = concat ? SHAPE_STRING : SHAPE_CLASS;
        whole->size += concat ? piece->size : 0;
        return;
    }
    enum fragment_shape shape = concat ? SHAPE_CONCAT : SHAPE_ALTERNATE;
    whole->height =
        larger(whole->height + (whole->shape != shape), piece->height + (piece->shape != shape));
    whole->size += piece->size + !concat;
    whole->shape = shape;
}

void fragment_join(struct fragment *whole, struct arena *arena, enum pattern_op op,
                   struct fragment piece)
{
    if (!whole->count || !piece.count) {
        *whole = piece.count ? piece : *whole;
        return;
    }
    measure_join(whole, op, &piece);
    if (whole->count > 1 && whole->op != op)
        set_node(whole, arena, fragment_node(arena, whole));
    if (piece.count > 1 && piece.op != op)
        set_node(&piece, arena, fragment_node(arena, &piece));
    whole->op = op;
    whole->last->next = piece.first;
    whole->last = piece.last;
    whole->count += piece.count;
}

void fragment_capture(struct fragment *fragment)
{
    fragment->shape = SHAPE_OTHER;
    fragment->height++;
    fragment->size += 2;
}

void fragment_repeat(struct fragment *fragment, struct arena *arena, int min, int max)
{
    set_node(fragment, arena, node_repeat(arena, fragment_node(arena, fragment), min, max));
    fragment->shape = SHAPE_OTHER;
    fragment->height++;
    if (max == PATTERN_UNBOUNDED) {
        fragment->copies *= larger(min, 1);
        fragment->size = min ? 1 + min * fragment->size : 2 + fragment->size;
    } else {
        fragment->copies = larger(fragment->copies * max, 1);
        fragment->size = max ? max * fragment->size + max - min : 1;
    }
}

const char *fragment_excess(const struct fragment *fragment)
{
    if (fragment->copies > REGEXP_MAX_REPEAT)
        return "nested repeat counts multiply to more than 1000";
    if (fragment->height > MAX_HEIGHT)
        return "the expression nests more than 1000 deep";
    return fragment->size > MAX_SIZE ? "the expression is too large" : NULL;
}
