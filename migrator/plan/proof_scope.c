#include "plan/proof_scope.h"

#include "base/intern.h"

static str_vec switch_names(struct arena *arena, const struct migration *migration, bool assumed)
{
    str_vec names = {0};
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        if (each->assumed == assumed && !each->any_of.count && !each->wraps)
            VEC_PUSH(arena, &names,
                     assumed ? str_printf(arena, "%.*s=%s", STR_ARG(each->name),
                                          each->value ? "true" : "false")
                             : each->name);
    return names;
}

static struct phrase generated_phrase(struct arena *arena, const struct migration *migration,
                                      const char *code)
{
    struct intern lines = {arena};
    VEC_EACH (const struct generated_text, each, &migration->generated)
        intern_add(&lines, str_printf(arena, "%u", each->line.rule.loc.line), NULL);
    return PHRASE(arena, code, NUMBER_ARGUMENT("count", lines.keys.count),
                  TEXT_ARGUMENT("lines", str_join(arena, &lines.keys, ", ")));
}

static void describe_covered(phrase_vec *out, struct arena *arena,
                             const struct migration *migration)
{
    size_t configmaps = 0, others = migration->others.count;
    VEC_EACH (const struct product, product, &migration->products)
        configmaps += product->configmaps.count;
    VEC_PUSH(arena, out, FIXED_PHRASE("covers-events"));
    VEC_PUSH(arena, out, PHRASE(arena, "covers-states", NUMBER_ARGUMENT("count", configmaps)));
    VEC_PUSH(arena, out, FIXED_PHRASE("covers-readings"));
    str_vec switches = switch_names(arena, migration, false);
    if (switches.count && !migration->has_one_rendering)
        VEC_PUSH(arena, out,
                 PHRASE(arena, "covers-switches", NUMBER_ARGUMENT("count", switches.count),
                        TEXT_ARGUMENT("switches", str_join(arena, &switches, ", "))));
    if (migration->generated.count && !(migration->accepted & RISK_AS_RENDERED))
        VEC_PUSH(arena, out, generated_phrase(arena, migration, "covers-generated"));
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
        VEC_PUSH(arena, out, FIXED_PHRASE("assumes-kvs-opaque"));
        return;
    }
    VEC_PUSH(arena, out,
             separator.len
                 ? PHRASE(arena, "assumes-kvs-separator", TEXT_ARGUMENT("separator", separator))
                 : FIXED_PHRASE("assumes-kvs-blanks"));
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
        VEC_EACH (const struct chart_entry, line, &layer->rules)
            used[line->rule.kind] = true;

    VEC_PUSH(arena, out, FIXED_PHRASE("assumes-tie-order"));
    if (used[KIND_IGNORE_KVS] || used[KIND_DELETE_IGNORE])
        VEC_PUSH(arena, out, FIXED_PHRASE("assumes-filter-concludes"));
    if (used[KIND_SYNC_KVS] || used[KIND_IGNORE_KVS])
        describe_kvs(out, arena, migration);
    if (used[KIND_SYNC_GLOB])
        VEC_PUSH(arena, out, FIXED_PHRASE("assumes-globs"));
    if (used[KIND_SYNC_REGEXP])
        VEC_PUSH(arena, out, FIXED_PHRASE("assumes-regexps"));
}

static void describe_input(phrase_vec *out, struct arena *arena, const struct migration *migration)
{
    struct str baseline = migration_baseline_id(arena, migration);
    bool has_layers = migration->others.count > 0;
    VEC_EACH (const struct planned_site, site, &migration->sites)
        has_layers |= site->layer_count > 0;
    VEC_PUSH(arena, out,
             PHRASE(arena, has_layers ? "assumes-baseline-and-layers" : "assumes-baseline-alone",
                    TEXT_ARGUMENT("baseline", baseline),
                    NUMBER_ARGUMENT("weight", migration->baseline_weight)));
    str_vec assumed = switch_names(arena, migration, true);
    if (assumed.count)
        VEC_PUSH(arena, out,
                 PHRASE(arena, "assumes-settings",
                        TEXT_ARGUMENT("settings", str_join(arena, &assumed, ", "))));
    if (migration->accepted & RISK_AS_RENDERED)
        VEC_PUSH(arena, out,
                 FIXED_PHRASE(migration->has_one_rendering ? "assumes-rendering"
                                                           : "assumes-as-rendered"));
}

void describe_proof_scope(struct migration *migration, struct arena *arena)
{
    describe_covered(&migration->covered, arena, migration);
    describe_input(&migration->assumed, arena, migration);
    describe_contract(&migration->assumed, arena, migration);
}
