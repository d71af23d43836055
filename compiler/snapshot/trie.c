/* Marks are sorted, so the marks below a node are a run of them, and the node branches where the
 * first and the last of the run part. Each node's children go to the first base at which their
 * cells are free, which fills the gaps between the children of other nodes. */
#include "snapshot/trie.h"

#include "snapshot/image.h"

/* Gaps further back than this are given up, to keep packing linear and a subtree in one place. */
#define SEARCH_WINDOW 192

/* No node with children has this base, so a leaf finds no child there. */
#define LEAF_BASE 0

struct slot {
    uint64_t cell;
    bool taken, is_base;
};

/* A node that has a cell but has not been filled in. */
struct node {
    size_t index;
    uint8_t label;
    size_t depth;                   /* after the label */
    const struct mark *first, *end; /* the marks at or below it */
    const struct mark *above;
};

struct builder {
    struct arena arena;
    const struct mark *empty_mark;
    VEC(struct slot) slots;
    size_t taken_end;
    VEC(struct node) waiting;
};

/* A free cell's label matches only from a base of this kind, which no node is given. */
static bool is_reserved(size_t base)
{
    return base % CELL_FANOUT == CELL_FANOUT - 1;
}

static uint64_t free_cell(size_t index)
{
    return cell_make((uint8_t)(index + 1), 0, LEAF_BASE, 0);
}

static void make_room(struct builder *builder, size_t base)
{
    while (builder->slots.count < base + CELL_FANOUT)
        VEC_PUSH(&builder->arena, &builder->slots, (struct slot){free_cell(builder->slots.count)});
}

static bool base_fits(const struct builder *builder, size_t base, const struct node *children,
                      size_t count)
{
    const struct slot *slots = builder->slots.items + base;
    for (size_t i = 0; i < count; i++)
        if (slots[children[i].label].taken)
            return false;
    return !slots->is_base && !is_reserved(base);
}

static size_t place_children(struct builder *builder, struct node *children, size_t count)
{
    make_room(builder, builder->taken_end + 2); /* the search ends there at the latest */
    size_t behind = SEARCH_WINDOW + (size_t)children[0].label;
    size_t base = builder->taken_end > behind ? builder->taken_end - behind : LEAF_BASE + 1;
    while (!base_fits(builder, base, children, count))
        base++;
    builder->slots.items[base].is_base = true;
    for (size_t i = 0; i < count; i++) {
        children[i].index = base + children[i].label;
        builder->slots.items[children[i].index].taken = true;
        if (children[i].index >= builder->taken_end)
            builder->taken_end = children[i].index + 1;
    }
    return base;
}

/* The first mark whose byte at depth is not the same as first's, or else end. */
static const struct mark *child_end(const struct mark *first, const struct mark *end, size_t depth)
{
    for (const struct mark *same = first; end - same > 1;) {
        const struct mark *middle = same + (end - same) / 2;
        if (middle->key.ptr[depth] == first->key.ptr[depth])
            same = middle;
        else
            end = middle;
    }
    return end;
}

/* Queues a child for each byte that the node's marks have at depth, and returns their base. */
static size_t add_children(struct builder *builder, const struct node *node, size_t depth)
{
    size_t first_child = builder->waiting.count;
    for (const struct mark *first = node->first, *end; first < node->end; first = end) {
        end = child_end(first, node->end, depth);
        VEC_PUSH(&builder->arena, &builder->waiting,
                 (struct node){.index = 0,
                               .label = (uint8_t)first->key.ptr[depth],
                               .depth = depth + 1,
                               .first = first,
                               .end = end,
                               .above = node->above});
    }
    return place_children(builder, builder->waiting.items + first_child,
                          builder->waiting.count - first_child);
}

static uint64_t build_node(struct builder *builder, struct node node)
{
    size_t skip = 0, base = LEAF_BASE;
    if (node.end - node.first > 1) {
        skip = str_common_len(str_from(node.first->key, node.depth),
                              str_from(node.end[-1].key, node.depth));
        skip = skip < CELL_MAX_SKIP ? skip : CELL_MAX_SKIP;
        if (node.first->key.len == node.depth + skip)
            node.above = node.first++;
        base = add_children(builder, &node, node.depth + skip);
    } else if (node.first < node.end) {
        node.above = node.first;
    }
    return cell_make(node.label, skip, base, node.above->off - builder->empty_mark->off);
}

bool trie_write(uint64_t *root, struct buf *image, const struct marks *marks)
{
    const struct mark *empty = marks->items, *end = marks->items + marks->count;
    struct builder builder = {.empty_mark = empty};
    make_room(&builder, LEAF_BASE);
    *root = build_node(&builder, (struct node){.first = empty + 1, .end = end, .above = empty});
    while (builder.waiting.count) {
        struct node node = builder.waiting.items[--builder.waiting.count];
        uint64_t cell = build_node(&builder, node);
        builder.slots.items[node.index].cell = cell;
    }

    size_t count = builder.slots.count, off = image_add(image, count * CELL_SIZE);
    for (size_t i = 0; i < count; i++)
        image_set64(image, off + i * CELL_SIZE, builder.slots.items[i].cell);
    arena_release(&builder.arena);
    return count <= CELL_MAX_INDEX && (end[-1].off - empty->off) / MARK_ALIGNMENT <= CELL_MAX_INDEX;
}
