#include "rollout/charts_on_site.h"

#include "rollout/live_baseline.h"

/* The baseline outweighs the products, and they a line that a clean-up may have taken. */
enum { BASELINE_WEIGHT = 1 << 16, PRODUCT_WEIGHT = 1 << 8, DOUBTFUL_WEIGHT = 1 };

struct survey {
    struct arena *arena;
    struct planned *there;
    const struct migration *migration;
    const struct site *site;
    const struct chart *chart;
    const struct rule_table *baseline;
};

static const struct layer *live_layer(const struct site *site, const struct planned_layer *planned)
{
    const struct site_source *source = site_source(site, planned->layer->id);
    return source ? source->source->layer : ruleset_find(&site->others, planned->layer->id);
}

/* What it means that the baseline lacks one of the product's moved lines. */
enum absence { ABSENCE_SWITCHED_OFF, ABSENCE_CLEANED_UP, ABSENCE_EITHER };

static enum absence meaning_of_absence(const struct survey *survey, size_t product)
{
    bool has_fixed_line = false;
    VEC_EACH (const struct entry, entry, &survey->migration->entries) {
        if (!entry->moved || entry->product != product ||
            rule_table_has(survey->there->kept, &entry->line.rule))
            continue;
        if (rule_table_has(survey->baseline, &entry->line.rule))
            return ABSENCE_SWITCHED_OFF;
        has_fixed_line |= entry->line.pin == PIN_NONE && !entry->line.source.len;
    }
    if (has_fixed_line)
        return ABSENCE_CLEANED_UP;
    bool chart_has_all =
        survey->chart &&
        !planned_missing_from(survey->arena, survey->there, product, survey->chart).count;
    return chart_has_all ? ABSENCE_SWITCHED_OFF : ABSENCE_EITHER;
}

static void add_baseline_clues(clue_vec *clues, const struct survey *survey,
                               const enum absence *absences)
{
    VEC_EACH (const struct entry, entry, &survey->migration->entries) {
        enum absence absence = entry->moved ? absences[entry->product] : ABSENCE_SWITCHED_OFF;
        if (absence != ABSENCE_CLEANED_UP)
            VEC_PUSH(survey->arena, clues,
                     (struct clue){.line = &entry->line,
                                   .live = survey->baseline,
                                   .if_present = BASELINE_WEIGHT,
                                   .if_absent = absence == ABSENCE_EITHER ? DOUBTFUL_WEIGHT
                                                                          : BASELINE_WEIGHT});
    }
}

/* None for a layer that is not there. One that has no line of this round may be the last round's.
 */
static clue_vec layer_clues(const struct survey *survey, const struct planned_layer *planned)
{
    clue_vec clues = {0};
    const struct layer *live = live_layer(survey->site, planned);
    if (!live || !lines_use_values(planned->lines))
        return clues;
    const struct rule_table *rules = rule_table_of_layer(survey->arena, live);
    size_t count = planned->earlier ? planned->carried_count : planned->lines.count;
    for (size_t i = count; i < planned->lines.count; i++)
        if (rule_table_has(rules, &planned->lines.items[i].rule))
            count = planned->lines.count;
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(survey->arena, &clues,
                 (struct clue){.line = &planned->lines.items[i],
                               .live = rules,
                               .if_present = PRODUCT_WEIGHT,
                               .if_absent = PRODUCT_WEIGHT});
    return clues;
}

/* Empty unless other values explain the layer, and the site's do not. Anything else is an edit. */
static struct str other_values(const struct survey *survey, const struct planned_layer *planned)
{
    struct arena *arena = survey->arena;
    const struct migration *migration = survey->migration;
    const struct site_values *values = &survey->there->values;
    clue_vec clues = layer_clues(survey, planned);
    const struct clue *odd = site_values_contradiction(arena, migration, values, &clues);
    if (!odd)
        return STR("");
    struct site_values own = site_values_infer(arena, migration, &clues);
    if (site_values_contradiction(arena, migration, &own, &clues))
        return STR("");
    struct chart_entry there = site_values_apply(arena, migration, values, odd->line);
    str_vec causes = {0};
    VEC_EACH (const struct switch_test, test, &odd->line->tests)
        if (own.setting[test->switch_index] != values->setting[test->switch_index])
            VEC_PUSH(arena, &causes, migration->switches.items[test->switch_index].name);
    return str_printf(
        arena, "%s '%.*s' (%s)", there.active ? "lacks" : "has", STR_ARG(there.rule.text),
        (causes.count ? str_join(arena, &causes, ", ") : str_copy(arena, odd->line->source)).ptr);
}

static const struct layer *render(const struct survey *survey, const struct layer *like,
                                  const line_vec *lines, size_t count)
{
    struct layer *layer = arena_copy(survey->arena, like, 1, sizeof *like);
    memset(layer->rules, 0, sizeof layer->rules);
    for (size_t i = 0; i < count; i++) {
        struct chart_entry line = site_values_apply(survey->arena, survey->migration,
                                                    &survey->there->values, &lines->items[i]);
        if (line.active)
            VEC_PUSH(survey->arena, &layer->rules[line.rule.kind], line.rule);
    }
    return layer;
}

static void render_layer(const struct survey *survey, struct planned_layer *planned)
{
    if (!lines_use_values(planned->lines))
        return;
    planned->other_values = other_values(survey, planned);
    planned->layer = render(survey, planned->layer, &planned->lines, planned->lines.count);
    if (planned->earlier)
        planned->earlier = render(survey, planned->layer, &planned->lines, planned->carried_count);
    if (planned->unrenamed)
        planned->unrenamed =
            render(survey, planned->unrenamed, &planned->lines, planned->lines.count);
}

static void render_entries(const struct survey *survey)
{
    const struct migration *migration = survey->migration;
    struct chart_entry *lines =
        ARENA_ARRAY(survey->arena, struct chart_entry, migration->entries.count);
    for (size_t i = 0; i < migration->entries.count; i++)
        lines[i] = site_values_apply(survey->arena, migration, &survey->there->values,
                                     &migration->entries.items[i].line);
    planned_set_lines(survey->there, survey->arena, lines);
}

static bool any_layer_uses_values(const struct planned *planned)
{
    for (size_t i = 0; i < planned->migration->products.count; i++)
        VEC_EACH (const struct planned_layer, layer, &planned->layers[i])
            if (lines_use_values(layer->lines))
                return true;
    return false;
}

/* By switch: does a line that the baseline has stand under it? */
static const bool *switches_shown(const struct survey *survey)
{
    bool *shown = ARENA_ARRAY(survey->arena, bool, survey->migration->switches.count);
    for (size_t i = 0; survey->baseline && i < survey->migration->entries.count; i++) {
        const struct chart_entry *line = &survey->there->lines[i];
        VEC_EACH (const struct switch_test, test, &line->tests)
            shown[test->switch_index] |=
                line->active && rule_table_has(survey->baseline, &line->rule);
    }
    return shown;
}

/* Is one of the product's moved lines known to be on, so that only a clean-up can have taken it? */
static bool has_line_shown_on(const struct survey *survey, size_t product, const bool *shown)
{
    for (size_t i = 0; i < survey->migration->entries.count; i++) {
        const struct entry *entry = &survey->migration->entries.items[i];
        bool is_shown = entry->moved && entry->product == product && survey->there->lines[i].active;
        VEC_EACH (const struct switch_test, test, &entry->line.tests)
            is_shown &= shown[test->switch_index];
        if (is_shown)
            return true;
    }
    return false;
}

void charts_render_on_site(struct planned *there, struct arena *arena, const struct site *site,
                           const struct chart *chart)
{
    if (!any_layer_uses_values(there))
        return;
    size_t count = there->migration->products.count;
    struct survey survey = {.arena = arena,
                            .there = there,
                            .migration = there->migration,
                            .site = site,
                            .chart = chart,
                            .baseline =
                                site->baseline ? rule_table_of_layer(arena, site->baseline) : NULL};
    clue_vec clues = {0};
    enum absence *absences = ARENA_ARRAY(arena, enum absence, count);
    for (size_t i = 0; survey.baseline && i < count; i++)
        absences[i] = meaning_of_absence(&survey, i);
    if (survey.baseline)
        add_baseline_clues(&clues, &survey, absences);
    for (size_t i = 0; i < count; i++) {
        VEC_EACH (const struct planned_layer, layer, &there->layers[i]) {
            clue_vec more = layer_clues(&survey, layer);
            VEC_EACH (const struct clue, clue, &more)
                VEC_PUSH(arena, &clues, *clue);
        }
    }
    there->values = site_values_infer(arena, there->migration, &clues);

    render_entries(&survey);
    const bool *shown = switches_shown(&survey);
    for (size_t i = 0; i < count; i++) {
        bool is_unchecked = absences[i] == ABSENCE_EITHER && !has_line_shown_on(&survey, i, shown);
        VEC_EACH (struct planned_layer, layer, &there->layers[i]) {
            render_layer(&survey, layer);
            layer->values_unchecked = is_unchecked && lines_use_values(layer->lines);
        }
    }
}

/* The chart's switch of the same name, which it gains if it has none. */
static size_t switch_in(struct chart *chart, struct arena *arena,
                        const struct chart_switch *planned)
{
    for (size_t i = 0; i < chart->switches.count; i++)
        if (str_eq(chart->switches.items[i].name, planned->name))
            return i;
    VEC_PUSH(arena, &chart->switches, (struct chart_switch){planned->name, planned->value});
    return chart->switches.count - 1;
}

/* The lines of the chart that rendered this version of a layer: the plan's, less those that were
 * deleted from it, and with those that were added. */
static struct chart_lines lines_behind(struct chart *chart, struct arena *arena,
                                       const struct planned *there,
                                       const struct planned_layer *planned,
                                       const struct layer *layer)
{
    bool is_earlier = layers_are_alike(arena, layer, planned->earlier) &&
                      !layers_are_alike(arena, layer, planned->layer);
    const struct rule_table *rules = rule_table_of_layer(arena, layer);
    struct rule_table *explained = rule_table_create(arena);
    struct chart_lines behind = {layer->migrated_as};
    for (size_t i = 0; i < (is_earlier ? planned->carried_count : planned->lines.count); i++) {
        struct chart_entry line = planned->lines.items[i];
        struct chart_entry here = site_values_apply(arena, there->migration, &there->values, &line);
        if (here.active && !rule_table_has(rules, &here.rule))
            continue;
        if (here.active)
            rule_table_add(explained, &here.rule, 0);
        line.tests = (switch_test_vec){0};
        VEC_EACH (const struct switch_test, test, &here.tests) {
            size_t index =
                switch_in(chart, arena, &there->migration->switches.items[test->switch_index]);
            VEC_PUSH(arena, &line.tests, (struct switch_test){index, test->wanted});
        }
        VEC_PUSH(arena, &behind.lines, line);
    }
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            if (!rule_table_has(explained, rule))
                VEC_PUSH(arena, &behind.lines, (struct chart_entry){*rule, .active = true});
    return behind;
}

void charts_join_rollout(struct rollout *rollout, struct arena *arena, const struct planned *there)
{
    if (!any_layer_uses_values(there) || chart_is_live_baseline(rollout->chart))
        return;
    struct chart *chart = arena_copy(arena, rollout->chart, 1, sizeof *chart);
    chart->switches.items = arena_copy(arena, chart->switches.items, chart->switches.count,
                                       sizeof *chart->switches.items);
    chart->switches.capacity = chart->switches.count;
    rollout->chart = chart;
    for (size_t i = 0; i < there->migration->products.count; i++) {
        VEC_EACH (const struct planned_layer, planned, &there->layers[i]) {
            if (!lines_use_values(planned->lines))
                continue;
            const struct layer *live = ruleset_find(&rollout->others, planned->layer->id);
            if (live && live->migrated_as.len)
                VEC_PUSH(arena, &rollout->other_charts,
                         lines_behind(chart, arena, there, planned, live));
            VEC_EACH (const struct rollout_product, product, &rollout->products) {
                const struct layer *next = ruleset_find(&product->configmaps, planned->layer->id);
                if (next && next->migrated_as.len)
                    VEC_PUSH(arena, &rollout->charts,
                             lines_behind(chart, arena, there, planned, next));
            }
        }
    }
}

bool charts_check_values(const struct planned *there, const struct site *site, size_t product,
                         struct diags *diags)
{
    bool same = true;
    VEC_EACH (const struct planned_layer, planned, &there->layers[product]) {
        if (!planned->other_values.len)
            continue;
        same = false;
        diag_error(diags, site_location(site, source_find(&site->sources, planned->layer->id)),
                   "values-differ",
                   "%s was rendered with other values than the rest of this site: it %s",
                   planned->layer->id.ptr, planned->other_values.ptr);
        diag_set_fix(diags,
                     "upgrade the chart of %.*s with the values that etcd-sync's chart has here",
                     STR_ARG(there->migration->products.items[product].name));
    }
    return same;
}
