/* A layer is the rules of one accepted source; a rule set is layers in the order they are asked. */
#pragma once

#include "rules/rule.h"

struct layer {
    struct str ns, name;
    struct str id; /* "namespace/name", NUL-terminated */
    int64_t weight;
    bool is_baseline;
    struct location loc;
    struct str guard_notes; /* as in rules/guard_notes.h; no verdict depends on them */
    struct str migrated_as, known, assumed; /* as in rules/marks.h; nor on these */
    bool uses_values;                       /* likewise */
    unsigned accepted;                      /* likewise */
    rule_vec rules[KIND_COUNT];             /* each in line order */
};

/* "namespace/name". */
struct str layer_id(struct arena *arena, struct str ns, struct str name);

/* An empty layer; the names are copied. */
struct layer *layer_create(struct arena *arena, struct str ns, struct str name, int64_t weight);

/* Parses one trimmed line, as rule_parse() does, and appends it. */
int layer_add_rule(struct layer *layer, struct arena *arena, enum rule_kind kind, struct str text,
                   struct location loc, struct str kvs_separator, struct diags *diags);

/* Does it hold a line of this kind and text? False for a NULL layer. */
bool layer_has_rule(const struct layer *layer, const struct rule *rule);

size_t layer_rule_count(const struct layer *layer);

/* Negative if a is asked before b. */
int layer_compare(const struct layer *a, const struct layer *b);

/* Zero-initialised, it is empty. */
struct ruleset {
    VEC(const struct layer *) layers;
};

/* Puts the layer in its place, replacing any layer of the same id. */
void ruleset_put(struct ruleset *set, struct arena *arena, const struct layer *layer);

/* A new set with the layers of both; those of `over` replace any of the same id. */
struct ruleset ruleset_merge(struct arena *arena, const struct ruleset *under,
                             const struct ruleset *over);

/* NULL when there is none. */
const struct layer *ruleset_find(const struct ruleset *set, struct str id);
const struct layer *ruleset_baseline(const struct ruleset *set);

size_t ruleset_rule_count(const struct ruleset *set);

/* The same layers, with their kvs lines parsed for another separator. False if one lacks it. */
bool ruleset_split_kvs(struct ruleset *set, struct arena *arena, struct str separator);
bool layer_split_kvs(const struct layer **layer, struct arena *arena, struct str separator);

/* The first opaque kvs line, or NULL. */
const struct rule *ruleset_opaque_rule(const struct ruleset *set);

/* Every layer's pre-sync prefixes, in layer order then line order, without repeats. */
str_vec ruleset_pre_sync(struct arena *arena, const struct ruleset *set);
