#include "plan/proof_scope.h"

static str_vec switch_names(struct arena *arena, const struct migration *migration, bool assumed)
{
    str_vec names = {0};
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        if (each->assumed == assumed && !each->any_of.count)
            VEC_PUSH(arena, &names,
                     assumed ? str_printf(arena, "%.*s=%s", STR_ARG(each->name),
                                          each->value ? "true" : "false")
                             : each->name);
    return names;
}

static void describe_covered(phrase_vec *out, struct arena *arena,
                             const struct migration *migration)
{
    size_t configmaps = 0, others = migration->others.count;
    VEC_EACH (const struct product, product, &migration->products)
        configmaps += product->configmaps.count;
    VEC_PUSH(arena, out, PLAIN_PHRASE("covers-events"));
    VEC_PUSH(arena, out, PHRASE(arena, "covers-states", NUMBER_ARGUMENT("count", configmaps)));
    VEC_PUSH(arena, out, PLAIN_PHRASE("covers-readings"));
    str_vec switches = switch_names(arena, migration, false);
    if (switches.count && !migration->rendered)
        VEC_PUSH(arena, out,
                 PHRASE(arena, "covers-switches", NUMBER_ARGUMENT("count", switches.count),
                        TEXT_ARGUMENT("switches", str_join(arena, &switches, ", "))));
    if (others)
        VEC_PUSH(arena, out, PHRASE(arena, "covers-layers", NUMBER_ARGUMENT("count", others)));
}

static size_t count_narrowed_kvs(const struct migration *migration)
{
    size_t count = 0;
    VEC_EACH (const struct product, product, &migration->products)
        VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
            VEC_EACH (const struct guard, guard, &configmap->guards)
                count +=
                    kinds[guard->kind].match == MATCH_KVS &&
                    !str_eq(guard->text, migration->entries.items[guard->copies].line.rule.text);
    return count;
}

static void describe_kvs(phrase_vec *out, struct arena *arena, const struct migration *migration)
{
    struct str separator = migration->kvs_separator;
    if (kvs_is_opaque(separator)) {
        VEC_PUSH(arena, out, PLAIN_PHRASE("assumes-kvs-opaque"));
        return;
    }
    VEC_PUSH(arena, out,
             separator.len
                 ? PHRASE(arena, "assumes-kvs-separator", TEXT_ARGUMENT("separator", separator))
                 : PLAIN_PHRASE("assumes-kvs-blanks"));
    size_t narrowed = count_narrowed_kvs(migration);
    if (narrowed)
        VEC_PUSH(arena, out,
                 PHRASE(arena, "assumes-kvs-narrowed", NUMBER_ARGUMENT("count", narrowed)));
}

static void describe_contract(phrase_vec *out, struct arena *arena,
                              const struct migration *migration)
{
    bool used[KIND_COUNT] = {0};
    VEC_EACH (const struct entry, entry, &migration->entries)
        used[entry->line.rule.kind] = true;
    VEC_EACH (const struct other_layer, layer, &migration->others)
        VEC_EACH (const struct carried_rule, rule, &layer->rules)
            used[rule->kind] = true;

    VEC_PUSH(arena, out, PLAIN_PHRASE("assumes-tie-order"));
    if (used[KIND_IGNORE_KVS] || used[KIND_DELETE_IGNORE])
        VEC_PUSH(arena, out, PLAIN_PHRASE("assumes-filter-concludes"));
    if (used[KIND_SYNC_KVS] || used[KIND_IGNORE_KVS])
        describe_kvs(out, arena, migration);
    if (used[KIND_SYNC_GLOB])
        VEC_PUSH(arena, out, PLAIN_PHRASE("assumes-globs"));
    if (used[KIND_SYNC_REGEXP])
        VEC_PUSH(arena, out, PLAIN_PHRASE("assumes-regexps"));
}

/* A named template may use values that the file does not mention. */
static bool may_use_values(struct str file)
{
    return str_contains(file, STR(".Values")) || str_contains(file, STR("include \"")) ||
           str_contains(file, STR("template \"")) || str_contains(file, STR("tpl "));
}

static void describe_input(phrase_vec *out, struct arena *arena, const struct migration *migration)
{
    struct str baseline = migration_baseline_id(arena, migration);
    bool has_layers = migration->others.count > 0;
    VEC_EACH (const struct planned_site, site, &migration->sites)
        has_layers |= site->layer_count > 0;
    VEC_PUSH(arena, out,
             PHRASE(arena, has_layers ? "assumes-given-layers" : "assumes-no-layers",
                    TEXT_ARGUMENT("baseline", baseline)));
    str_vec assumed = switch_names(arena, migration, true);
    if (assumed.count)
        VEC_PUSH(arena, out,
                 PHRASE(arena, "assumes-settings",
                        TEXT_ARGUMENT("settings", str_join(arena, &assumed, ", "))));
    if (migration->rendered)
        VEC_PUSH(arena, out, PLAIN_PHRASE("assumes-rendering"));
    else if (may_use_values(migration->bytes))
        VEC_PUSH(arena, out,
                 PLAIN_PHRASE(migration->sites.count ? "assumes-site-values" : "assumes-values"));
}

void describe_proof_scope(struct migration *migration, struct arena *arena)
{
    describe_covered(&migration->covered, arena, migration);
    describe_input(&migration->assumed, arena, migration);
    describe_contract(&migration->assumed, arena, migration);
}
