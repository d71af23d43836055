#include "plan/own_keys.h"

#include "owners/shape.h"
#include "prove/matcher.h"

static bool is_in_group(struct str name, struct str group)
{
    return str_ends(name, group) &&
           (name.len == group.len || name.ptr[name.len - group.len - 1] == '.');
}

/* What all keys that start so have in common. A segment counts only once it has ended:
 * "/registry/secrets/argocd" is also the start of keys in argocd-test. */
static struct shape common_shape(struct arena *arena, struct str start, bool is_whole_key)
{
    while (!is_whole_key && start.len && !str_ends(start, STR("/")))
        start.len--;
    enum rule_kind kind = is_whole_key ? KIND_SYNC_EQUAL : KIND_SYNC_PREFIX;
    return shape_of(arena, &(struct rule){.kind = kind, .text = start, .key = start});
}

static bool is_claimed(struct arena *scratch, const struct product *product,
                       const struct rule *rule, struct str start)
{
    enum kind_match match = kinds[rule->kind].match;
    struct shape shape = common_shape(scratch, start, match == MATCH_EQUAL);
    /* A glob's end is as certain as its start. */
    if (match == MATCH_GLOB && str_ends(start, STR("/customresourcedefinitions/")))
        shape.crd_name = shape_of(scratch, rule).crd_name;
    VEC_EACH (const struct claim, claim, &product->key_claims)
        if ((claim->type == CLAIM_PREFIX && str_starts(start, claim->text)) ||
            (claim->type == CLAIM_NAMESPACE && str_eq(shape.ns, claim->text)) ||
            (claim->type == CLAIM_GROUP &&
             (is_in_group(shape.group, claim->text) || is_in_group(shape.crd_name, claim->text))))
            return true;
    return false;
}

static struct str rule_start(struct arena *scratch, const struct rule *rule)
{
    return rule->pattern ? pattern_literal_start(scratch, rule->crossing_pattern) : rule->key;
}

bool rule_covers(struct arena *scratch, const struct rule *own, const struct rule *rule)
{
    enum kind_match match = kinds[own->kind].match;
    if (own->is_stand_in)
        return false;
    if (match == MATCH_PREFIX)
        return str_starts(rule_start(scratch, rule), own->key);
    if (kinds[rule->kind].match != MATCH_EQUAL)
        return own->pattern && own->kind == rule->kind && str_eq(own->text, rule->text);
    if (!own->pattern)
        return match == MATCH_EQUAL && str_eq(own->key, rule->key);
    struct budget *budget = ARENA_NEW(scratch, struct budget);
    budget->limit = DEFAULT_BUDGET;
    struct matcher *matcher = matcher_create(scratch, own->pattern, budget);
    match_state end = matcher_start(matcher, rule->key);
    return !budget_exhausted(budget) && matcher_accepts(matcher, end);
}

bool guard_keeps_to_own_keys(const struct draft *draft, const struct draft_guard *guard)
{
    const struct draft_product *product = guard->slot->product;
    const struct rule *rule = &guard->line.rule;
    struct str start = guard->placed->start;
    if (!guard_replicates(draft, guard))
        return true;
    struct arena scratch = {0};
    bool own = is_claimed(&scratch, &draft->migration->products.items[product->index], rule, start);
    for (size_t i = 0; i < product->units.count && !own; i++) {
        const struct unit *unit = product->units.items[i];
        own = unit->place != PLACE_BASELINE && unit->rule->kind != KIND_PRE_SYNC &&
              rule_covers(&scratch, unit->rule, rule);
    }
    arena_release(&scratch);
    return own;
}
