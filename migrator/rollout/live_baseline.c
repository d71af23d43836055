#include "rollout/live_baseline.h"

#include "chart/layout.h"

#include <inttypes.h>

static bool is_rendered(const struct chart_entry *entry, const bool *setting)
{
    VEC_EACH (const struct switch_test, test, &entry->tests)
        if (setting[test->switch_index] != test->wanted)
            return false;
    return true;
}

/* How well a setting explains the site; in_live is by entry. */
static int64_t fitness(const struct chart *chart, const bool *in_live, const bool *setting)
{
    int64_t score = 0;
    for (size_t i = 0; i < chart->entries.count; i++)
        if (is_rendered(&chart->entries.items[i], setting))
            score += in_live[i] ? 1 : -1;
    return score;
}

/* Sets the switches so, and keeps them if that explains more. Assumed ones stay as assumed. */
static bool try_tests(bool *setting, struct arena *arena, const struct chart *chart,
                      const bool *in_live, const struct switch_test *tests, size_t count)
{
    bool *changed = arena_copy(arena, setting, chart->switches.count, sizeof *setting);
    for (size_t i = 0; i < count; i++)
        if (!chart->switches.items[tests[i].switch_index].assumed)
            changed[tests[i].switch_index] = tests[i].wanted;
    if (fitness(chart, in_live, changed) <= fitness(chart, in_live, setting))
        return false;
    memcpy(setting, changed, chart->switches.count * sizeof *setting);
    return true;
}

/* Climbs from the values given, by one switch at a time or by all that one live line needs. */
static bool *guess_setting(struct arena *arena, const struct chart *chart,
                           const struct rule_table *live_rules)
{
    bool *setting = ARENA_ARRAY(arena, bool, chart->switches.count);
    bool *in_live = ARENA_ARRAY(arena, bool, chart->entries.count);
    for (size_t i = 0; i < chart->switches.count; i++)
        setting[i] = chart->switches.items[i].value;
    for (size_t i = 0; i < chart->entries.count; i++)
        in_live[i] = rule_table_has(live_rules, &chart->entries.items[i].rule);

    for (bool improved = true; improved;) {
        improved = false;
        for (size_t i = 0; i < chart->switches.count; i++)
            improved |=
                try_tests(setting, arena, chart, in_live, &(struct switch_test){i, !setting[i]}, 1);
        for (size_t i = 0; i < chart->entries.count; i++) {
            const struct chart_entry *entry = &chart->entries.items[i];
            if (in_live[i] && !is_rendered(entry, setting))
                improved |= try_tests(setting, arena, chart, in_live, entry->tests.items,
                                      entry->tests.count);
        }
    }
    return setting;
}

struct live_baseline live_baseline_compare(struct arena *arena, const struct site *site,
                                           const struct chart *chart)
{
    struct live_baseline live = {.site = site,
                                 .chart = chart,
                                 .live_rules = rule_table_of_layer(arena, site->baseline),
                                 .rendered_rules = rule_table_create(arena)};
    live.setting = guess_setting(arena, chart, live.live_rules);
    for (size_t i = 0; i < chart->entries.count; i++)
        if (is_rendered(&chart->entries.items[i], live.setting))
            rule_table_add(live.rendered_rules, &chart->entries.items[i].rule, i);
    return live;
}

/* A moved line that the chart has lost, and the site has not yet, is no line of its own. */
static bool is_own_line(const struct live_baseline *live, const struct planned *planned,
                        const struct rule *rule)
{
    return !rule_table_has(live->rendered_rules, rule) && !rule_table_has(planned->moved, rule);
}

static bool is_generated(const struct chart_entry *entry)
{
    return entry->pin == PIN_VALUES || entry->pin == PIN_RENDERED;
}

/* The entry that the site shares with this line of the chart, or NULL. */
static const struct chart_entry *shared_entry(const struct live_baseline *live,
                                              const struct layout_line *line)
{
    const struct chart_entry *entry =
        line->role == LINE_RULE ? &live->chart->entries.items[line->entry] : NULL;
    return entry && !is_generated(entry) && is_rendered(entry, live->setting) &&
                   rule_table_has(live->live_rules, &entry->rule)
               ? entry
               : NULL;
}

/* Does the chart print values between this line and the next that the site shares with it? */
static bool values_follow(const struct live_baseline *live, const struct layout_block *block,
                          size_t start)
{
    for (size_t i = start; i < block->lines.count; i++) {
        const struct layout_line *line = &block->lines.items[i];
        if (shared_entry(live, line))
            break;
        if (line->role == LINE_RULE ? is_generated(&live->chart->entries.items[line->entry])
                                    : line->conditional && !line->cuttable)
            return true;
    }
    return false;
}

/* The line after the next one that holds this rule; start if there is none. */
static size_t pass_rule(const struct live_baseline *live, const struct layout_block *block,
                        size_t start, const struct rule *rule)
{
    for (size_t i = start; i < block->lines.count; i++) {
        const struct chart_entry *entry = shared_entry(live, &block->lines.items[i]);
        if (entry && str_eq(entry->rule.text, rule->text))
            return i + 1;
    }
    return start;
}

static void report_own_line(const struct rule *rule, bool may_be_value, struct diags *diags)
{
    const char *data_key = kinds[rule->kind].data_key;
    if (may_be_value) {
        diag_note(diags, rule->loc, "site-value",
                  "the live baseline has '%.*s' in %s, where the chart prints values; git has not",
                  STR_ARG(rule->text), data_key);
        diag_set_fix(diags, "check that this site's values give it, or the chart upgrade would "
                            "drop it");
        return;
    }
    diag_warning(diags, rule->loc, "hot-fix",
                 "the live baseline has '%.*s' in %s, and git has not: the chart upgrade would "
                 "drop this fix",
                 STR_ARG(rule->text), data_key);
    diag_set_fix(diags, "commit it to the chart first, if it is still needed");
}

static void report_own_lines(const struct live_baseline *live, const struct planned *planned,
                             enum rule_kind kind, struct diags *diags)
{
    const struct layout_block *block = &(struct layout_block){0};
    VEC_EACH (const struct layout_block, each, &live->chart->layout->blocks)
        if (each->kind == kind)
            block = each;
    size_t place = 0;
    VEC_EACH (const struct rule, rule, &live->site->baseline->rules[kind]) {
        if (is_own_line(live, planned, rule))
            report_own_line(rule, values_follow(live, block, place), diags);
        else
            place = pass_rule(live, block, place, rule);
    }
}

static void report_missing_lines(const struct live_baseline *live, const struct planned *planned,
                                 struct diags *diags)
{
    for (size_t i = 0; i < live->chart->entries.count; i++) {
        const struct chart_entry *entry = &live->chart->entries.items[i];
        const struct rule *rule = &entry->rule;
        if (rule_table_find(live->rendered_rules, rule) != i || is_generated(entry) ||
            rule_table_has(live->live_rules, rule))
            continue;
        if (!rule_table_has(planned->kept, rule) && !rule_table_has(planned->moved, rule)) {
            diag_note(diags, rule->loc, "not-released",
                      "'%.*s' is newer than the plan, and has not reached %s", STR_ARG(rule->text),
                      live->site->name);
            continue;
        }
        diag_warning(diags, rule->loc, "hot-fix",
                     "the live baseline of %s lacks '%.*s' in %s: the chart upgrade would drop "
                     "this fix, and bring the line back",
                     live->site->name, STR_ARG(rule->text), kinds[rule->kind].data_key);
        diag_set_fix(diags, "take it out of the chart first, if it should stay away");
    }
}

static bool pre_sync_is_reordered(const struct live_baseline *live)
{
    size_t previous = 0;
    VEC_EACH (const struct str, text, &live->live_rules->texts[KIND_PRE_SYNC].keys) {
        size_t place = intern_find(&live->rendered_rules->texts[KIND_PRE_SYNC], *text);
        if (place < previous)
            return true;
        previous = place == INTERN_ABSENT ? previous : place;
    }
    return false;
}

static void report_setting(struct arena *arena, const struct live_baseline *live,
                           struct diags *diags)
{
    str_vec changed = {0};
    for (size_t i = 0; i < live->chart->switches.count; i++)
        if (live->setting[i] != live->chart->switches.items[i].value)
            VEC_PUSH(arena, &changed,
                     str_printf(arena, "%.*s=%s", STR_ARG(live->chart->switches.items[i].name),
                                live->setting[i] ? "true" : "false"));
    if (changed.count)
        diag_note(diags, (struct location){live->site->name}, "site-switches",
                  "its baseline looks installed with %s", str_join(arena, &changed, ", ").ptr);
}

void live_baseline_report(struct arena *arena, const struct live_baseline *live,
                          const struct planned *planned, struct diags *diags)
{
    const struct layer *baseline = live->site->baseline;
    report_setting(arena, live, diags);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        report_own_lines(live, planned, kind, diags);
    report_missing_lines(live, planned, diags);
    if (pre_sync_is_reordered(live))
        diag_warning(diags, baseline->loc, "hot-fix",
                     "the live baseline has its pre-sync lines in another order than git: the "
                     "chart upgrade would drop this fix");
    if (baseline->weight != live->chart->weight)
        diag_warning(diags, baseline->loc, "hot-fix",
                     "the live baseline has weight %" PRId64 ", and git has %" PRId64
                     ": the chart upgrade may drop this fix",
                     baseline->weight, live->chart->weight);
}

struct chart live_baseline_as_chart(struct arena *arena, const struct live_baseline *live)
{
    const struct layer *layer = live->site->baseline;
    struct chart chart = {
        .ns = layer->ns, .name = layer->name, .weight = layer->weight, .file = live->site->name};
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            VEC_PUSH(arena, &chart.entries, (struct chart_entry){*rule, .active = true});
    return chart;
}

struct chart live_baseline_added_to_chart(struct arena *arena, const struct live_baseline *live,
                                          const struct planned *planned)
{
    struct chart chart = *live->chart;
    chart.entries.items =
        arena_copy(arena, chart.entries.items, chart.entries.count, sizeof *chart.entries.items);
    chart.entries.capacity = chart.entries.count;
    /* Only the live baseline knows the place of a pre-sync line, and it is proved as it is. */
    for (enum rule_kind kind = 0; kind < KIND_PRE_SYNC; kind++)
        VEC_EACH (const struct rule, rule, &live->site->baseline->rules[kind])
            if (is_own_line(live, planned, rule))
                VEC_PUSH(arena, &chart.entries,
                         (struct chart_entry){.rule = *rule, .active = true, .pin = PIN_VALUES});
    return chart;
}
