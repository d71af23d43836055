#include "commands/migrate/rounds/earlier_charts.h"

#include "rules/marks.h"
#include "ship/chart_files.h"
#include "ship/site_values.h"

struct recall {
    struct inventory *inventory;
    struct arena *arena;
    const struct migration *earlier;
    str_vec chart_values; /* of the earlier product whose lines are recalled */
    struct diags *diags;
};

/* Today's values count, and the product's own defaults where the chart has none left. */
static int test_now(bool *value, const struct recall *recall, struct str test)
{
    struct arena *arena = recall->arena;
    const struct chart *chart = &recall->inventory->chart;
    struct str text = str_printf(arena, "{{ if %.*s }}1{{ end }}", STR_ARG(test)), today, printed;
    str_vec values = {0};
    VEC_EACH (const struct str, layer, &recall->chart_values)
        VEC_PUSH(arena, &values, *layer);
    if (chart_values_used(&today, arena, chart, text, true, recall->diags) < 0)
        return -1;
    VEC_PUSH(arena, &values, today);
    if (chart_print(&printed, chart, text, emit_chart_values(arena, &values), recall->diags) < 0)
        return -1;
    *value = printed.len > 0;
    return 0;
}

/* The same switch in this round. The chart may have lost it with the lines that it guarded. */
static int switch_now(size_t *index, const struct recall *recall, const struct chart_switch *old)
{
    struct chart *chart = &recall->inventory->chart;
    struct migration *migration = &recall->inventory->migration;
    for (*index = 0; *index < migration->switches.count; ++*index) {
        if (str_eq(migration->switches.items[*index].name, old->name)) {
            migration->switches.items[*index].test = old->test; /* an assumed one may have none */
            return 0;
        }
    }
    struct chart_switch added = {.name = old->name, .value = old->value, .test = old->test};
    if (old->test.len && test_now(&added.value, recall, old->test) < 0)
        return -1;
    VEC_PUSH(recall->arena, &chart->switches, added);
    VEC_PUSH(recall->arena, &migration->switches, added);
    return 0;
}

static int recall_line(struct chart_entry *out, const struct recall *recall,
                       const struct chart_entry *old, struct location loc)
{
    const struct migration *migration = &recall->inventory->migration;
    *out = (struct chart_entry){.active = true, .source = old->source};
    VEC_EACH (const struct switch_test, test, &old->tests) {
        size_t index;
        if (switch_now(&index, recall, &recall->earlier->switches.items[test->switch_index]) < 0)
            return -1;
        VEC_PUSH(recall->arena, &out->tests, (struct switch_test){index, test->wanted});
        out->active &= migration->switches.items[index].value == test->wanted;
    }
    return rule_parse(&out->rule, recall->arena, old->rule.kind, old->rule.text, loc,
                      migration->kvs_separator, recall->diags);
}

/* The earlier plan's lines, less those that the live ConfigMap should show and does not, and with
 * those that it has gained. */
static int recall_configmap(const struct recall *recall, const line_vec *planned,
                            const struct layer *live)
{
    struct arena *arena = recall->arena;
    const struct rule_table *is_live = rule_table_of_layer(arena, live);
    struct setting setting = setting_of_product(arena, recall->earlier, *planned, is_live);
    struct rule_table *known = rule_table_create(arena);
    VEC_EACH (const struct chart_entry, old, planned)
        rule_table_add(known, &old->rule, 0);
    struct rule_table *was_planned = rule_table_create(arena);
    struct chart_lines chart = {live->migrated_as};
    size_t unseen_count = 0;
    VEC_EACH (const struct chart_entry, old, planned) {
        struct chart_entry line;
        enum presence presence = setting_presence(&setting, old->tests);
        bool is_seen = presence != PRESENCE_OFF && rule_table_has(is_live, &old->rule);
        struct str other = is_seen ? STR("") : other_print_of(old, is_live, known);
        if (other.len) {
            diag_error(
                recall->diags, live->loc, "values-unknown",
                "it is not known whether '%.*s' is a line of its own, or what '%.*s' prints here",
                STR_ARG(other), STR_ARG(old->source));
            return diag_fix(recall->diags,
                            "give the earlier round's own rendering too, with --with OUT/products");
        }
        if (presence == PRESENCE_ON && !is_seen)
            continue;
        if (is_seen)
            rule_table_add(was_planned, &old->rule, 0);
        unseen_count += !is_seen;
        if (recall_line(&line, recall, old, live->loc) < 0)
            return -1;
        VEC_PUSH(arena, &chart.lines, line);
    }
    if (unseen_count) {
        diag_risk(recall->diags, live->loc, "lines-unseen",
                  "%zu %s of %s %s switched off here, and taken from the earlier plan",
                  unseen_count, plural(unseen_count, "line", "lines"), live->id.ptr,
                  plural(unseen_count, "is", "are"));
        diag_set_fix(recall->diags,
                     "if you accept this, compare the new chart with the deployed one, in case "
                     "its owners have edited those");
    }
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &live->rules[kind])
            if (!rule_table_has(was_planned, rule))
                VEC_PUSH(arena, &chart.lines, (struct chart_entry){*rule, .active = true});
    VEC_PUSH(arena, &recall->inventory->earlier_charts, chart);
    return 0;
}

/* The product of this round that would write the ConfigMap, or NULL. */
static struct product *writer_of(const struct recall *recall, const struct layer *live)
{
    VEC_EACH (struct product, product, &recall->inventory->migration.products)
        if (str_eq(layer_id(recall->arena, product->ns, product_stem(product)), layer_team(live)))
            return product;
    return NULL;
}

static int recall_layer(struct recall *recall, const struct layer *live)
{
    struct product *writer = writer_of(recall, live);
    if (writer && writer->ship != SHIP_HELM) {
        diag_error(recall->diags, live->loc, "earlier-round",
                   "the lines of %s depend on values, which a plain manifest cannot follow",
                   live->id.ptr);
        return diag_fix(recall->diags, "keep 'ship: helm' for %.*s", STR_ARG(writer->name));
    }
    VEC_EACH (const struct product, product, &recall->earlier->products) {
        VEC_EACH (const struct planned_configmap, configmap, &product->configmaps) {
            if (!has_chart(product) ||
                !str_eq(layer_id(recall->arena, configmap->ns, configmap->name), live->migrated_as))
                continue;
            recall->chart_values = product->chart_values;
            if (writer)
                writer->chart_values = product->chart_values;
            line_vec planned = planned_lines(recall->arena, recall->earlier, configmap);
            return recall_configmap(recall, &planned, live);
        }
    }
    if (!writer)
        return 0;
    diag_error(recall->diags, live->loc, "earlier-round",
               "%s is one rendering of a chart, and a new chart made from it would lose the "
               "conditions of its lines",
               live->id.ptr);
    return diag_fix(recall->diags, "give -o the folder that the earlier round wrote");
}

int earlier_charts_recall(struct inventory *inventory, struct arena *arena,
                          const struct migration *earlier, struct diags *diags)
{
    const struct migration none = {0};
    struct recall recall = {.inventory = inventory,
                            .arena = arena,
                            .earlier = earlier ? earlier : &none,
                            .diags = diags};
    int status = 0;
    VEC_EACH (const struct layer *const, layer, &inventory->others.set.layers)
        if ((*layer)->uses_values)
            status |= recall_layer(&recall, *layer);
    return status;
}
