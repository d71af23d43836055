#include "cli/rounds.h"

#include "emit/plan_json.h"
#include "rules/rule_table.h"

static struct rule_table *known_rules(struct arena *arena, const struct migration *migration,
                                      const struct ruleset *others)
{
    struct rule_table *known = rule_table_create(arena);
    VEC_EACH (const struct entry, entry, &migration->entries)
        rule_table_add(known, &entry->line.rule, 0);
    for (size_t i = 0; i < others->layers.count; i++)
        for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
            VEC_EACH (const struct rule, rule, &others->layers.items[i]->rules[kind])
                rule_table_add(known, rule, 0);
    return known;
}

/* Products are sorted by name and entries refer to them by index, so both must make room. */
static void ensure_product(struct migration *migration, struct arena *arena, struct str name,
                           struct str ns)
{
    size_t index = 0;
    while (index < migration->products.count &&
           str_compare(migration->products.items[index].name, name) < 0)
        index++;
    if (index < migration->products.count && str_eq(migration->products.items[index].name, name))
        return;
    VEC_PUSH(arena, &migration->products, (struct product){0});
    struct product *place = &migration->products.items[index];
    memmove(place + 1, place, (migration->products.count - 1 - index) * sizeof *place);
    *place = (struct product){name, ns};
    VEC_EACH (struct entry, entry, &migration->entries)
        entry->product += entry->product != NO_INDEX && entry->product >= index;
}

int rounds_carry_over(struct migration *migration, struct arena *arena, const char *old_plan,
                      const struct ruleset *others, struct diags *diags)
{
    placed_rule_vec earlier = {0};
    if (plan_json_read(&earlier, arena, old_plan, diags) < 0)
        return -1;
    const struct rule_table *known = known_rules(arena, migration, others);
    struct intern configmaps = {arena};
    const struct placed_rule *first_lost = NULL;
    size_t lost_count = 0;
    VEC_EACH (const struct placed_rule, rule, &earlier) {
        if (!rule_table_has(known, &(struct rule){rule->kind, rule->text}) && !lost_count++)
            first_lost = rule;
        bool first_of_configmap;
        intern_add(&configmaps, rule->configmap, &first_of_configmap);
        const struct layer *live =
            first_of_configmap ? ruleset_find(others, rule->configmap) : NULL;
        if (live)
            ensure_product(migration, arena, rule->product, live->ns);
    }
    if (!first_lost)
        return 0;
    diag_error(
        diags, (struct location){old_plan}, "earlier-round",
        "%zu %s that this plan moved %s left the input, such as '%.*s' in %.*s; applying new "
        "manifests without them would erase them",
        lost_count, plural(lost_count, "rule", "rules"), plural(lost_count, "has", "have"),
        STR_ARG(first_lost->text), STR_ARG(first_lost->configmap));
    return diag_fix(diags,
                    "pass the ConfigMaps as they are now with --with (a cluster dump, or "
                    "OUT/products); if those rules were dropped on purpose, choose another OUT");
}
