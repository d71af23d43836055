#include "workflow/earlier_charts.h"

#include "rollout/site_values.h"
#include "rules/marks.h"

struct recall {
    struct inventory *inventory;
    struct arena *arena;
    const struct migration *earlier;
    struct diags *diags;
};

/* The same switch in this round. The chart may have lost it with the lines that it guarded. */
static size_t switch_now(const struct recall *recall, const struct chart_switch *old)
{
    struct chart *chart = &recall->inventory->chart;
    struct migration *migration = &recall->inventory->migration;
    for (size_t i = 0; i < migration->switches.count; i++) {
        if (str_eq(migration->switches.items[i].name, old->name)) {
            migration->switches.items[i].test = old->test; /* an assumed one may have none */
            return i;
        }
    }
    struct chart_switch added = {.name = old->name, .value = old->value, .test = old->test};
    VEC_PUSH(recall->arena, &chart->switches, added);
    VEC_PUSH(recall->arena, &migration->switches, added);
    return migration->switches.count - 1;
}

static int recall_line(struct chart_entry *out, const struct recall *recall,
                       const struct chart_entry *old, struct location loc)
{
    const struct migration *migration = &recall->inventory->migration;
    *out = (struct chart_entry){.active = true, .source = old->source};
    VEC_EACH (const struct switch_test, test, &old->tests) {
        size_t index = switch_now(recall, &recall->earlier->switches.items[test->switch_index]);
        VEC_PUSH(recall->arena, &out->tests, (struct switch_test){index, test->wanted});
        out->active &= migration->switches.items[index].value == test->wanted;
    }
    return rule_parse(&out->rule, recall->arena, old->rule.kind, old->rule.text, loc,
                      migration->kvs_separator, recall->diags);
}

/* A missing line counts for less than a live one: it may have been deleted. */
static struct site_values values_behind(const struct recall *recall, const line_vec *planned,
                                        const struct rule_table *is_live)
{
    clue_vec clues = {0};
    VEC_EACH (const struct chart_entry, line, planned)
        VEC_PUSH(
            recall->arena, &clues,
            (struct clue){
                .line = line, .live = is_live, .if_present = (int)planned->count, .if_absent = 1});
    return site_values_infer(recall->arena, recall->earlier, &clues);
}

/* The earlier plan's lines, less those that the live ConfigMap should show and does not, and with
 * those that it has gained. */
static int recall_configmap(const struct recall *recall, const line_vec *planned,
                            const struct layer *live)
{
    struct arena *arena = recall->arena;
    const struct rule_table *is_live = rule_table_of_layer(arena, live);
    struct site_values values = values_behind(recall, planned, is_live);
    struct rule_table *was_planned = rule_table_create(arena);
    struct chart_lines chart = {live->migrated_as};
    size_t unseen_count = 0;
    VEC_EACH (const struct chart_entry, old, planned) {
        struct chart_entry line, there = site_values_apply(arena, recall->earlier, &values, old);
        if (there.active && !rule_table_has(is_live, &there.rule))
            continue;
        if (there.active)
            rule_table_add(was_planned, &there.rule, 0);
        unseen_count += !there.active;
        if (recall_line(&line, recall, old, live->loc) < 0)
            return -1;
        VEC_PUSH(arena, &chart.lines, line);
    }
    if (unseen_count) {
        diag_warning(recall->diags, live->loc, "lines-unseen",
                     "%zu %s of %s %s switched off here, and taken from the earlier plan",
                     unseen_count, plural(unseen_count, "line", "lines"), live->id.ptr,
                     plural(unseen_count, "is", "are"));
        diag_set_fix(recall->diags, "compare the new chart with the one that is deployed, in case "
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

static int recall_layer(const struct recall *recall, const struct layer *live)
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
