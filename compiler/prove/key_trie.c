#include "prove/key_trie.h"

/* Where the child for this symbol is, or would go. */
static size_t child_position(const struct key_node *node, uint32_t symbol)
{
    size_t low = 0, high = node->children.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (node->symbols.items[middle] < symbol)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct key_node *key_trie_child(const struct key_node *node, uint32_t symbol)
{
    size_t position = child_position(node, symbol);
    bool found = position < node->children.count && node->symbols.items[position] == symbol;
    return found ? node->children.items[position] : NULL;
}

struct key_node *key_trie_next(const struct key_node *node, struct str key)
{
    struct key_node *child =
        node->key.len < key.len ? key_trie_child(node, symbol_at(key, node->key.len)) : NULL;
    return child && str_starts(key, child->key) ? child : NULL;
}

static void add_child(struct key_node *parent, struct arena *arena, struct key_node *child)
{
    uint32_t symbol = symbol_at(child->key, parent->key.len);
    size_t position = child_position(parent, symbol);
    VEC_PUSH(arena, &parent->children, child);
    VEC_PUSH(arena, &parent->symbols, symbol);
    for (size_t i = parent->children.count - 1; i > position; i--) {
        parent->children.items[i] = parent->children.items[i - 1];
        parent->symbols.items[i] = parent->symbols.items[i - 1];
    }
    child->parent = parent;
    parent->children.items[position] = child;
    parent->symbols.items[position] = symbol;
}

static struct key_node *add_leaf(struct key_node *parent, struct arena *arena, struct str key)
{
    struct key_node *leaf = ARENA_NEW(arena, struct key_node);
    leaf->key = str_copy(arena, key);
    add_child(parent, arena, leaf);
    return leaf;
}

/* Puts a node for the first len bytes of child's key between the two. */
static struct key_node *split_edge(struct key_node *parent, struct arena *arena,
                                   struct key_node *child, size_t len)
{
    struct key_node *fork = ARENA_NEW(arena, struct key_node);
    *fork = (struct key_node){.key = str_slice(child->key, 0, len),
                              .rules_below = child->rules_below,
                              .parent = parent,
                              .marking = child->marking};
    parent->children.items[child_position(parent, symbol_at(child->key, parent->key.len))] = fork;
    add_child(fork, arena, child);
    return fork;
}

/* The next node on the way to key, which is longer than node's own. */
static struct key_node *step_towards(struct key_node *node, struct arena *arena, struct str key)
{
    struct key_node *child = key_trie_child(node, symbol_at(key, node->key.len));
    if (!child)
        return add_leaf(node, arena, key);
    size_t len = node->key.len +
                 utf8_common_len(str_from(child->key, node->key.len), str_from(key, node->key.len));
    return len == child->key.len ? child : split_edge(node, arena, child, len);
}

struct key_node *key_trie_node(struct key_node *root, struct arena *arena, struct str key)
{
    struct key_node *node = root;
    while (node->key.len < key.len)
        node = step_towards(node, arena, key);
    return node;
}

struct key_node *key_trie_create(struct arena *arena)
{
    struct key_node *root = ARENA_NEW(arena, struct key_node);
    key_trie_node(root, arena, USUAL_KEY_START);
    return root;
}

void key_trie_count_rule(struct key_node *node)
{
    for (; node; node = node->parent)
        node->rules_below++;
}
