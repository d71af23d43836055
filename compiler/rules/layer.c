#include "rules/layer.h"

#include "base/intern.h"

struct str layer_id(struct arena *arena, struct str ns, struct str name)
{
    return str_printf(arena, "%.*s/%.*s", STR_ARG(ns), STR_ARG(name));
}

struct layer *layer_create(struct arena *arena, struct str ns, struct str name, int64_t weight)
{
    struct layer *layer = ARENA_NEW(arena, struct layer);
    layer->ns = str_copy(arena, ns);
    layer->name = str_copy(arena, name);
    layer->id = layer_id(arena, ns, name);
    layer->weight = weight;
    return layer;
}

int layer_add_rule(struct layer *layer, struct arena *arena, enum rule_kind kind, struct str text,
                   struct location loc, struct str kvs_separator, struct diags *diags)
{
    struct rule rule;
    if (rule_parse(&rule, arena, kind, text, loc, kvs_separator, diags) < 0)
        return -1;
    VEC_PUSH(arena, &layer->rules[kind], rule);
    return 0;
}

bool layer_has_rule(const struct layer *layer, const struct rule *rule)
{
    for (size_t i = 0; layer && i < layer->rules[rule->kind].count; i++)
        if (str_eq(layer->rules[rule->kind].items[i].text, rule->text))
            return true;
    return false;
}

size_t layer_rule_count(const struct layer *layer)
{
    size_t count = 0;
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        count += layer->rules[kind].count;
    return count;
}

int layer_compare(const struct layer *a, const struct layer *b)
{
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : str_compare(a->id, b->id);
}

void ruleset_put(struct ruleset *set, struct arena *arena, const struct layer *layer)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->layers.count; i++)
        if (!str_eq(set->layers.items[i]->id, layer->id))
            set->layers.items[kept++] = set->layers.items[i];
    set->layers.count = kept;

    VEC_PUSH(arena, &set->layers, layer);
    for (; kept > 0 && layer_compare(layer, set->layers.items[kept - 1]) < 0; kept--)
        set->layers.items[kept] = set->layers.items[kept - 1];
    set->layers.items[kept] = layer;
}

struct ruleset ruleset_merge(struct arena *arena, const struct ruleset *under,
                             const struct ruleset *over)
{
    struct ruleset set = {0};
    for (size_t i = 0; i < under->layers.count; i++)
        VEC_PUSH(arena, &set.layers, under->layers.items[i]);
    for (size_t i = 0; i < over->layers.count; i++)
        ruleset_put(&set, arena, over->layers.items[i]);
    return set;
}

const struct layer *ruleset_find(const struct ruleset *set, struct str id)
{
    for (size_t i = 0; i < set->layers.count; i++)
        if (str_eq(set->layers.items[i]->id, id))
            return set->layers.items[i];
    return NULL;
}

const struct layer *ruleset_baseline(const struct ruleset *set)
{
    for (size_t i = 0; i < set->layers.count; i++)
        if (set->layers.items[i]->is_baseline)
            return set->layers.items[i];
    return NULL;
}

size_t ruleset_rule_count(const struct ruleset *set)
{
    size_t count = 0;
    for (size_t i = 0; i < set->layers.count; i++)
        count += layer_rule_count(set->layers.items[i]);
    return count;
}

const struct rule *ruleset_opaque_rule(const struct ruleset *set)
{
    VEC_EACH (const struct layer *const, layer, &set->layers)
        for (enum rule_kind kind = KIND_SYNC_KVS; kind <= KIND_IGNORE_KVS; kind++)
            VEC_EACH (const struct rule, rule, &(*layer)->rules[kind])
                if (rule_is_opaque(rule))
                    return rule;
    return NULL;
}

str_vec ruleset_pre_sync(struct arena *arena, const struct ruleset *set)
{
    struct intern prefixes = {arena};
    for (size_t i = 0; i < set->layers.count; i++)
        VEC_EACH (const struct rule, rule, &set->layers.items[i]->rules[KIND_PRE_SYNC])
            intern_add(&prefixes, rule->text, NULL);
    return prefixes.keys;
}

bool layer_split_kvs(const struct layer **layer, struct arena *arena, struct str separator)
{
    struct layer *copy = arena_copy(arena, *layer, 1, sizeof *copy);
    bool fits = true;
    for (enum rule_kind kind = KIND_SYNC_KVS; kind <= KIND_IGNORE_KVS; kind++) {
        copy->rules[kind] = (rule_vec){0};
        VEC_EACH (const struct rule, rule, &(*layer)->rules[kind]) {
            VEC_PUSH(arena, &copy->rules[kind], *rule);
            fits &= rule_split_kvs(VEC_LAST(&copy->rules[kind]), arena, separator);
        }
    }
    *layer = copy;
    return fits;
}

bool ruleset_split_kvs(struct ruleset *set, struct arena *arena, struct str separator)
{
    bool fits = true;
    *set = ruleset_merge(arena, set, &(struct ruleset){0});
    VEC_EACH (const struct layer *, layer, &set->layers)
        fits &= layer_split_kvs(layer, arena, separator);
    return fits;
}
