/* The literal starts of a problem's rules, as a path-compressed trie that branches only between
 * whole characters. */
#pragma once

#include "prove/problem.h"

/* Kubernetes keeps its objects here. The trie always has this node, and walks prefer it, so that a
 * pattern that could match anywhere gets a witness that looks like a real key. */
#define USUAL_KEY_START STR("/registry/")

struct key_node {
    struct str key;
    VEC(struct key_node *) children; /* by symbol */
    VEC(uint32_t) symbols;           /* for each of those, the first after this key */
    placed_vec literals;             /* the rules without a pattern whose start is key */
    index_vec patterns;              /* the problem's patterns whose start is key */
    size_t rules_below;              /* here or further down */
    struct key_node *parent;
    uint32_t marking; /* equals the problem's if a changed rule is here or further down */
};

struct key_node *key_trie_create(struct arena *arena);

/* Counts a rule that starts at this node, there and above. */
void key_trie_count_rule(struct key_node *node);

/* The node of a key, which must be valid UTF-8; it is made if need be. */
struct key_node *key_trie_node(struct key_node *root, struct arena *arena, struct str key)
    __attribute__((returns_nonnull));

/* NULL when no edge starts with the symbol. */
struct key_node *key_trie_child(const struct key_node *node, uint32_t symbol);

/* The child whose key starts the given key, as node's own must; NULL if there is none. */
struct key_node *key_trie_next(const struct key_node *node, struct str key);

/* The symbol of text that starts at off. */
static inline uint32_t symbol_at(struct str text, size_t off)
{
    struct str rest = str_from(text, off);
    return utf8_next(&rest);
}
