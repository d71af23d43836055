#include "rollout/charts_on_site.h"

#include "rollout/live_baseline.h"

struct survey {
    struct arena *arena;
    struct planned *there;
    const struct migration *migration;
    const struct site *site;
    const struct chart *chart;
    const struct rule_table *baseline;
    struct rule_table *known; /* every rule of the plan */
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

/* How many of its lines the live layer should have: it may still be the last round's. */
static size_t count_applied(const struct planned_layer *planned, const struct rule_table *live)
{
    if (!live)
        return 0;
    for (size_t i = planned->carried_count; planned->earlier && i < planned->lines.count; i++)
        if (rule_table_has(live, &planned->lines.items[i].rule))
            return planned->lines.count;
    return planned->earlier ? planned->carried_count : planned->lines.count;
}

/* Empty unless the layer shows other values than the site's. Any other difference is an edit. */
static struct str other_values(const struct survey *survey, const struct planned_layer *planned,
                               const struct rule_table *live)
{
    struct arena *arena = survey->arena;
    const struct migration *migration = survey->migration;
    line_vec lines = {planned->lines.items, count_applied(planned, live)};
    struct setting own = setting_of_product(arena, migration, lines, live);
    VEC_EACH (const struct chart_entry, line, &lines) {
        struct chart_entry there = *line;
        enum presence wanted = site_values_apply(&there, arena, &survey->there->values);
        enum presence shown = setting_presence(&own, line->tests);
        bool is_reprinted = wanted == PRESENCE_ON && !rule_table_has(live, &there.rule) &&
                            (!str_eq(there.rule.text, line->rule.text)
                                 ? rule_table_has(live, &line->rule)
                                 : other_print_of(line, live, survey->known).len > 0);
        if (is_reprinted && (site_values_know_text(arena, &survey->there->values, line) ||
                             (survey->baseline && rule_table_has(survey->baseline, &there.rule))))
            return str_printf(arena, "lacks '%.*s' (%.*s)", STR_ARG(there.rule.text),
                              STR_ARG(line->source));
        if (wanted == PRESENCE_UNKNOWN || shown == PRESENCE_UNKNOWN || wanted == shown)
            continue;
        str_vec names = {0};
        VEC_EACH (const struct switch_test, test, &line->tests)
            if (!migration->switches.items[test->switch_index].assumed)
                VEC_PUSH(arena, &names, migration->switches.items[test->switch_index].name);
        return str_printf(arena, "%s '%.*s' (%s)", wanted == PRESENCE_ON ? "lacks" : "has",
                          STR_ARG(there.rule.text), str_join(arena, &names, ", ").ptr);
    }
    return STR("");
}

/* Without the site's values, a printed line is known only if the baseline has it as it was planned,
 * and nothing that it could have printed instead. */
static bool is_text_unknown(const struct survey *survey, const struct chart_entry *line)
{
    struct chart_entry there = *line;
    const struct site_values *values = &survey->there->values;
    return survey->baseline && site_values_apply(&there, survey->arena, values) != PRESENCE_OFF &&
           !site_values_know_text(survey->arena, values, line) &&
           (survey->site->rendering || !rule_table_has(survey->baseline, &line->rule) ||
            other_print_of(line, survey->baseline, survey->known).len);
}

static void find_unknown_text(const struct survey *survey, size_t product, enum absence absence)
{
    VEC_EACH (const struct entry, entry, &survey->migration->entries) {
        if (!entry->moved || entry->product != product || !is_text_unknown(survey, &entry->line))
            continue;
        struct planned_layer *home = &survey->there->layers[product].items[entry->configmap];
        const struct layer *live = live_layer(survey->site, home);
        /* After its clean-up, only the product's ConfigMap has it. */
        if (absence == ABSENCE_SWITCHED_OFF || !layer_has_rule(live, &entry->line.rule))
            home->unknown_text = entry->line.source;
    }
}

static const struct layer *render(const struct survey *survey, const struct layer *like,
                                  const struct planned_layer *planned, size_t count)
{
    struct layer *layer = arena_copy(survey->arena, like, 1, sizeof *like);
    memset(layer->rules, 0, sizeof layer->rules);
    for (size_t i = 0; i < count; i++) {
        struct chart_entry line = planned->lines.items[i];
        site_values_apply(&line, survey->arena, &survey->there->values);
        if (planned->presences[i] == PRESENCE_ON)
            VEC_PUSH(survey->arena, &layer->rules[line.rule.kind], line.rule);
    }
    return layer;
}

/* Where the site leaves a line open, a ConfigMap that is there already has settled it. */
static void render_layer(const struct survey *survey, struct planned_layer *planned)
{
    if (!lines_use_values(planned->lines))
        return;
    const struct layer *layer = live_layer(survey->site, planned);
    const struct rule_table *live = layer ? rule_table_of_layer(survey->arena, layer) : NULL;
    size_t applied_count = count_applied(planned, live);
    planned->other_values =
        live && survey->site->name ? other_values(survey, planned, live) : STR("");
    planned->presences = ARENA_ARRAY(survey->arena, enum presence, planned->lines.count);
    for (size_t i = 0; i < planned->lines.count; i++) {
        struct chart_entry line = planned->lines.items[i];
        planned->presences[i] = site_values_apply(&line, survey->arena, &survey->there->values);
        if (planned->presences[i] == PRESENCE_UNKNOWN && i < applied_count)
            planned->presences[i] = rule_table_has(live, &line.rule) ? PRESENCE_ON : PRESENCE_OFF;
    }
    planned->layer = render(survey, planned->layer, planned, planned->lines.count);
    if (planned->earlier)
        planned->earlier = render(survey, planned->layer, planned, planned->carried_count);
    if (planned->unrenamed)
        planned->unrenamed = render(survey, planned->unrenamed, planned, planned->lines.count);
}

/* Gives, by product, whether one of its moved lines is known to be on. */
static const bool *render_entries(const struct survey *survey)
{
    const struct migration *migration = survey->migration;
    struct chart_entry *lines =
        ARENA_ARRAY(survey->arena, struct chart_entry, migration->entries.count);
    bool *has_line_on = ARENA_ARRAY(survey->arena, bool, migration->products.count);
    for (size_t i = 0; i < migration->entries.count; i++) {
        const struct entry *entry = &migration->entries.items[i];
        lines[i] = entry->line;
        enum presence presence =
            site_values_apply(&lines[i], survey->arena, &survey->there->values);
        const struct layer *home =
            entry->moved ? survey->there->layers[entry->product].items[entry->configmap].layer
                         : NULL;
        bool is_seen = (survey->baseline && rule_table_has(survey->baseline, &lines[i].rule)) ||
                       layer_has_rule(home, &lines[i].rule);
        lines[i].active = presence == PRESENCE_UNKNOWN ? is_seen : presence == PRESENCE_ON;
        if (entry->moved)
            has_line_on[entry->product] |= presence == PRESENCE_ON;
    }
    planned_set_lines(survey->there, survey->arena, lines);
    return has_line_on;
}

static struct site_values find_values(const struct survey *survey, const enum absence *absences)
{
    struct arena *arena = survey->arena;
    const struct migration *migration = survey->migration;
    const struct site *site = survey->site;
    struct chart chart = migration_chart(arena, migration);
    struct site_values values = site->values ? *site->values : (struct site_values){migration};
    bool *may_be_gone = ARENA_ARRAY(arena, bool, chart.entries.count);
    for (size_t i = 0; i < chart.entries.count; i++) {
        const struct entry *entry = &migration->entries.items[i];
        may_be_gone[i] =
            !survey->baseline || (entry->moved && absences[entry->product] != ABSENCE_SWITCHED_OFF);
    }
    values.setting = site->rendering ? setting_rendered(arena, &chart, site->rendering)
                                     : setting_shown(arena, &chart,
                                                     survey->baseline ? survey->baseline
                                                                      : rule_table_create(arena),
                                                     may_be_gone);
    return values;
}

static bool any_layer_uses_values(const struct planned *planned)
{
    for (size_t i = 0; i < planned->migration->products.count; i++)
        VEC_EACH (const struct planned_layer, layer, &planned->layers[i])
            if (lines_use_values(layer->lines))
                return true;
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
    survey.known = rule_table_create(arena);
    VEC_EACH (const struct entry, entry, &there->migration->entries)
        rule_table_add(survey.known, &entry->line.rule, 0);
    enum absence *absences = ARENA_ARRAY(arena, enum absence, count);
    for (size_t i = 0; i < count; i++) {
        absences[i] = survey.baseline ? meaning_of_absence(&survey, i) : ABSENCE_SWITCHED_OFF;
        VEC_EACH (const struct planned_layer, layer, &there->layers[i])
            VEC_EACH (const struct chart_entry, line, &layer->lines)
                rule_table_add(survey.known, &line->rule, 0);
    }
    there->values = find_values(&survey, absences);
    for (size_t i = 0; i < count; i++) {
        find_unknown_text(&survey, i, absences[i]);
        VEC_EACH (struct planned_layer, layer, &there->layers[i])
            render_layer(&survey, layer);
    }
    const bool *has_line_on = render_entries(&survey);
    for (size_t i = 0; i < count; i++)
        VEC_EACH (struct planned_layer, layer, &there->layers[i])
            layer->values_unchecked =
                absences[i] == ABSENCE_EITHER && !has_line_on[i] && layer->presences;
}

/* The chart's switch of the same name, which it gains if it has none. */
static size_t switch_in(struct chart *chart, struct arena *arena,
                        const struct chart_switch *planned)
{
    for (size_t i = 0; i < chart->switches.count; i++)
        if (str_eq(chart->switches.items[i].name, planned->name))
            return i;
    VEC_PUSH(arena, &chart->switches,
             (struct chart_switch){
                 .name = planned->name, .value = planned->value, .assumed = planned->assumed});
    return chart->switches.count - 1;
}

/* The lines of the chart that rendered this version of a layer: the plan's, less those that were
 * deleted from it, and with those that were added. */
static struct chart_lines lines_behind(struct chart *chart, struct arena *arena,
                                       const struct planned *there,
                                       const struct planned_layer *planned,
                                       const struct layer *layer)
{
    bool is_live = chart_is_live_baseline(chart);
    bool is_earlier = layers_are_alike(arena, layer, planned->earlier) &&
                      !layers_are_alike(arena, layer, planned->layer);
    const struct rule_table *rules = rule_table_of_layer(arena, layer);
    struct rule_table *explained = rule_table_create(arena);
    struct chart_lines behind = {layer->migrated_as};
    for (size_t i = 0; i < (is_earlier ? planned->carried_count : planned->lines.count); i++) {
        struct chart_entry line = planned->lines.items[i];
        struct chart_entry here = line;
        enum presence presence = planned->presences[i];
        site_values_apply(&here, arena, &there->values);
        if ((presence == PRESENCE_ON && !rule_table_has(rules, &here.rule)) ||
            (presence == PRESENCE_OFF && is_live))
            continue;
        if (presence != PRESENCE_OFF)
            rule_table_add(explained, &here.rule, 0);
        line.rule = is_live ? here.rule : line.rule;
        line.tests = (switch_test_vec){0};
        VEC_EACH (const struct switch_test, test, &here.tests) {
            if (is_live &&
                (presence == PRESENCE_ON ||
                 setting_presence(&there->values.setting,
                                  (switch_test_vec){(struct switch_test *)test, 1}) == PRESENCE_ON))
                continue;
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
    if (!any_layer_uses_values(there))
        return;
    struct chart *chart = arena_copy(arena, rollout->chart, 1, sizeof *chart);
    VEC_UNSHARE(arena, &chart->switches);
    rollout->chart = chart;
    for (size_t i = 0; i < there->migration->products.count; i++) {
        VEC_EACH (const struct planned_layer, planned, &there->layers[i]) {
            if (!lines_use_values(planned->lines))
                continue;
            const struct layer *live = ruleset_find(&rollout->others, planned->layer->id);
            if (live && live->migrated_as.len && !chart_is_live_baseline(chart))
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
