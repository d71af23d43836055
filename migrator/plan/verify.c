#include "plan/verify.h"

#include "input/manifest.h"
#include "rules/rule_table.h"

int verify_fault(struct diags *diags, struct location loc, const char *what)
{
    diag_error(diags, loc, "internal-error", "%s", what);
    return diag_fix(diags, "nothing was written; this is a bug in syncrules, please report it");
}

static int check_size(const struct configmap *configmap, struct diags *diags)
{
    size_t len = 0;
    VEC_EACH (const struct member, member, &configmap->data)
        len += member->value.len;
    if (len <= CONFIGMAP_MAX_DATA_LEN)
        return 0;
    diag_error(diags, configmap->loc, "data-limit", "%.*s would hold %zu bytes, more than 1 MiB",
               STR_ARG(configmap->name), len);
    return diag_fix(diags, "split the product in products.yaml");
}

int verify_read_sources(source_vec *out, struct arena *arena, struct str text, const char *file,
                        struct str kvs_separator, struct diags *diags)
{
    /* No ConfigMap has this id, so only the label can select one. */
    const struct source_options options = {STR("/"), kvs_separator};
    configmap_vec configmaps = {0};
    if (manifest_parse(&configmaps, arena, text, file, diags) < 0)
        return -1;
    *out = (source_vec){0};
    VEC_EACH (const struct configmap, configmap, &configmaps) {
        struct source source;
        source_judge(&source, arena, configmap, &options, diags);
        if (source.status != SOURCE_ACCEPTED)
            return verify_fault(diags, configmap->loc, "etcd-sync would not accept this ConfigMap");
        if (check_size(configmap, diags) < 0)
            return -1;
        VEC_PUSH(arena, out, source);
    }
    return 0;
}

int verify_read_manifest(struct ruleset *out, struct arena *arena, struct str text,
                         const char *file, struct str kvs_separator, struct diags *diags)
{
    source_vec sources;
    if (verify_read_sources(&sources, arena, text, file, kvs_separator, diags) < 0)
        return -1;
    *out = sources_in_force(arena, &sources);
    return 0;
}

bool verify_same_layer(struct arena *scratch, const struct layer *a, const struct layer *b)
{
    const struct rule_table *in_a = rule_table_of_layer(scratch, a),
                            *in_b = rule_table_of_layer(scratch, b);
    bool same = str_eq(a->id, b->id) && a->weight == b->weight;
    for (enum rule_kind kind = 0; same && kind < KIND_COUNT; kind++)
        same = str_eq(str_join(scratch, &in_a->texts[kind].keys, "\n"),
                      str_join(scratch, &in_b->texts[kind].keys, "\n"));
    return same;
}

static bool same_line(const struct chart *a_chart, const struct chart_entry *a,
                      const struct chart *b_chart, const struct chart_entry *b)
{
    bool same = a->rule.kind == b->rule.kind && str_eq(a->rule.text, b->rule.text) &&
                a->active == b->active && a->tests.count == b->tests.count;
    for (size_t i = 0; same && i < a->tests.count; i++) {
        struct switch_test x = a->tests.items[i], y = b->tests.items[i];
        same = x.wanted == y.wanted && str_eq(a_chart->switches.items[x.switch_index].name,
                                              b_chart->switches.items[y.switch_index].name);
    }
    return same;
}

int verify_cut(struct chart *cleaned, struct arena *arena, const struct rollout *rollout,
               struct diags *diags)
{
    const struct chart *chart = rollout->chart;
    bool *remove = ARENA_ARRAY(arena, bool, chart->entries.count);
    VEC_EACH (const struct rollout_product, product, &rollout->products)
        VEC_EACH (const size_t, entry, &product->entries)
            remove[*entry] = true;
    struct str bytes;
    if (chart_cut(&bytes, arena, chart, remove, diags) < 0 ||
        chart_reread(cleaned, arena, chart, bytes, diags) < 0)
        return -1;

    size_t kept = 0;
    for (size_t i = 0; i < chart->entries.count; i++) {
        const struct chart_entry *line = &chart->entries.items[i];
        if (!remove[i] && (kept == cleaned->entries.count ||
                           !same_line(chart, line, cleaned, &cleaned->entries.items[kept++])))
            return verify_fault(diags, line->rule.loc, "cutting the chart would change this line");
    }
    if (kept != cleaned->entries.count || cleaned->weight != chart->weight ||
        !str_eq(cleaned->ns, chart->ns) || !str_eq(cleaned->name, chart->name))
        return verify_fault(diags, (struct location){chart->file},
                            "cutting the chart would change more than its moved lines");
    return 0;
}

struct ruleset rollout_end_state(struct arena *arena, const struct rollout *rollout,
                                 const struct chart *cleaned)
{
    struct ruleset set = ruleset_merge(arena, &rollout->others, &(struct ruleset){0});
    VEC_EACH (const struct rollout_product, product, &rollout->products)
        for (size_t i = 0; i < product->configmaps.layers.count; i++)
            ruleset_put(&set, arena, product->configmaps.layers.items[i]);
    ruleset_put(&set, arena, chart_layer(arena, cleaned));
    return set;
}
