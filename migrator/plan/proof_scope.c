#include "plan/proof_scope.h"

static str_vec switch_names(struct arena *arena, const struct migration *migration, bool assumed)
{
    str_vec names = {0};
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        if (each->assumed == assumed)
            VEC_PUSH(arena, &names,
                     assumed ? str_printf(arena, "%.*s=%s", STR_ARG(each->name),
                                          each->value ? "true" : "false")
                             : each->name);
    return names;
}

static void describe_covered(str_vec *out, struct arena *arena, const struct migration *migration)
{
    size_t configmaps = 0, others = migration->others.count;
    VEC_EACH (const struct product, product, &migration->products)
        configmaps += product->configmaps.count;
    VEC_PUSH(arena, out,
             STR("Every key and every value, for PUT and DELETE, and the pre-sync list in order."));
    VEC_PUSH(
        arena, out,
        str_printf(arena,
                   "Every rollout state: any subset of the %zu %s applied, and any of the fully "
                   "applied products cleaned up.",
                   configmaps, plural(configmaps, "ConfigMap", "ConfigMaps")));
    VEC_PUSH(arena, out, STR("All 16 readings of the rule contract."));
    str_vec switches = switch_names(arena, migration, false);
    if (switches.count)
        VEC_PUSH(arena, out,
                 str_printf(arena, "Every setting of %zu %s: %s.", switches.count,
                            plural(switches.count, "switch", "switches"),
                            str_join(arena, &switches, ", ").ptr));
    if (others)
        VEC_PUSH(arena, out,
                 str_printf(arena, "The %zu %s already in the cluster, in place.", others,
                            plural(others, "layer", "layers")));
}

static void describe_contract(str_vec *out, struct arena *arena, const struct migration *migration)
{
    bool used[KIND_COUNT] = {0};
    VEC_EACH (const struct entry, entry, &migration->entries)
        used[entry->line.rule.kind] = true;
    VEC_EACH (const struct other_layer, layer, &migration->others)
        VEC_EACH (const struct carried_rule, rule, &layer->rules)
            used[rule->kind] = true;

    VEC_PUSH(arena, out, STR("Layers of equal weight are ordered by the bytes of namespace/name."));
    if (used[KIND_IGNORE_KVS] || used[KIND_DELETE_IGNORE])
        VEC_PUSH(arena, out,
                 STR("A candidate that its layer filters is ignored; no later layer is asked."));
    if (used[KIND_SYNC_KVS] || used[KIND_IGNORE_KVS])
        VEC_PUSH(arena, out,
                 str_printf(arena, "A kvs line is a key prefix, %s, and a substring of the value.",
                            migration->kvs_separator.len
                                ? str_printf(arena, "'%.*s'", STR_ARG(migration->kvs_separator)).ptr
                                : "spaces or tabs"));
    if (used[KIND_SYNC_GLOB])
        VEC_PUSH(arena, out, STR("Globs are those of Go's path.Match."));
    if (used[KIND_SYNC_REGEXP])
        VEC_PUSH(arena, out, STR("Regexps are Go's, and are searched for anywhere in the key."));
}

static void describe_input(str_vec *out, struct arena *arena, const struct migration *migration)
{
    VEC_PUSH(arena, out,
             str_printf(arena,
                        "The baseline is %.*s/%.*s, and the cluster has no other rule layers%s.",
                        STR_ARG(migration->baseline_ns), STR_ARG(migration->baseline_name),
                        migration->others.count ? " than those given" : ""));
    str_vec assumed = switch_names(arena, migration, true);
    if (assumed.count)
        VEC_PUSH(
            arena, out,
            str_printf(arena, "Every installation has %s.", str_join(arena, &assumed, ", ").ptr));
    if (migration->rendered)
        VEC_PUSH(
            arena, out,
            STR("The chart renders as it did here: the proof covers that one rendering alone."));
    else if (str_contains(migration->bytes, STR(".Values")))
        VEC_PUSH(arena, out,
                 STR("Lines that are generated from values are covered for the values given."));
}

void describe_proof_scope(struct migration *migration, struct arena *arena)
{
    describe_covered(&migration->covered, arena, migration);
    describe_input(&migration->assumed, arena, migration);
    describe_contract(&migration->assumed, arena, migration);
}
