/* YAML or JSON as one small tree in which every node knows where it was written.
 *
 * It is read as kubectl reads it: YAML 1.1 scalar types, anchors and merge keys. Unlike kubectl, we
 * refuse a repeated key. Trees have no cycles, and walking one whole, aliases too, is bounded by
 * input/caps.h. */
#pragma once

#include "rules/configmap.h"

enum node_type { NODE_NULL, NODE_BOOL, NODE_NUMBER, NODE_STRING, NODE_LIST, NODE_MAP };

struct node_pair {
    const struct node *key; /* always a scalar; key->text is the name as it was written */
    const struct node *value;
    bool merged; /* it came through "<<" */
};

typedef VEC(struct node_pair) node_pair_vec;

struct node {
    enum node_type type;
    enum scalar_style style;
    bool aliased; /* it or a parent has an anchor, or it came through an alias or a merge */
    bool truth;   /* NODE_BOOL */
    struct location loc;

    /* Scalars. The span is in bytes of the decoded text (text.h), and covers an anchor, a tag,
     * quotes, a block's indicator and its trailing blank lines. An alias has its anchor's. A list
     * or a map has a span if it is in brackets. */
    struct str text;   /* the value, NUL-terminated; unless it is a string, as it was written */
    struct str source; /* the text of the span */
    size_t start_off, end_off;

    VEC(const struct node *) items; /* NODE_LIST */
    node_pair_vec pairs;            /* NODE_MAP, in order, after merging; no key twice */
    node_pair_vec repeats;          /* NODE_MAP: for each repeated key, it and its first use */
};

typedef VEC(const struct node *) node_vec;

/* The type that kubectl and Helm give this text when it stands without quotes. *truth is set for
 * NODE_BOOL. */
enum node_type scalar_type(struct str plain, bool *truth);

/* The value of a member. NULL if there is none, or if map is NULL or no mapping. */
const struct node *node_get(const struct node *map, const char *name);

/* Is it NULL, or null? */
bool node_is_absent(const struct node *node);

/* The text of a string; empty for NULL and for any other type. */
struct str node_string(const struct node *node);

/* Where the text of each line of a scalar's value starts: one item for each '\n', and one more. */
const struct location *node_line_locations(struct arena *arena, const struct node *scalar);

/* Fails with "WHAT must be a mapping, but is a list" and the cure, such as quotes. */
int node_expect(const struct node *node, enum node_type type, const char *what,
                struct diags *diags);

/* A member of the given type. If it is absent or null, node_optional() sets *out to NULL and
 * succeeds, and node_required() fails. *out is NULL after any failure. */
int node_optional(const struct node **out, const struct node *map, const char *name,
                  enum node_type type, struct diags *diags);
int node_required(const struct node **out, const struct node *map, const char *name,
                  enum node_type type, struct diags *diags);

/* Reports each member that known, which ends with NULL, does not list, with "did you mean". */
int node_check_members(const struct node *map, const char *const *known, const char *what,
                       struct diags *diags);

/* Reports the repeated keys of a mapping, or of a whole tree. document_parse() does the latter. */
int node_check_repeats(const struct node *map, struct diags *diags);
int node_check_tree(const struct node *root, struct diags *diags);
