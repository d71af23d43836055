#include "rollout/hot_fixes.h"

#include "chart/layout.h"

#include <inttypes.h>

/* Of a data key that both the chart and the site have. */
#define UPGRADE_UNDOES "Helm 3's next upgrade drops this fix, and Helm 4's fails on a conflict"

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
    return entry && !is_generated(entry) && live_baseline_renders(live, entry) &&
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

static void report_own_line(const struct rule *rule, bool may_be_value, bool chart_has_key,
                            struct diags *diags)
{
    const char *data_key = kinds[rule->kind].data_key;
    if (may_be_value) {
        diag_note(diags, rule->loc, "site-value",
                  "the live baseline has '%.*s' in %s, where the chart prints values; git has not",
                  STR_ARG(rule->text), data_key);
        diag_set_fix(diags,
                     "check that this site's values give it; if not, commit it to the chart");
        return;
    }
    diag_warning(
        diags, rule->loc, "hot-fix", "the live baseline has '%.*s' in %s, and git has not: %s",
        STR_ARG(rule->text), data_key,
        chart_has_key ? UPGRADE_UNDOES
                      : "the chart lacks that data key, so this fix survives every Helm upgrade");
    diag_set_fix(diags,
                 chart_has_key
                     ? "commit it to the chart first, if it is still needed; Helm 4 may then still "
                       "need --force-conflicts"
                     : "commit it to the chart, or remove the data key from the site by hand");
}

static void report_own_lines(const struct live_baseline *live, enum rule_kind kind,
                             struct diags *diags)
{
    const struct layout_block none = {0}, *block = &none;
    VEC_EACH (const struct layout_block, each, &live->chart->layout->blocks)
        if (each->kind == kind)
            block = each;
    size_t place = 0;
    VEC_EACH (const struct rule, rule, &live->site->baseline->rules[kind]) {
        if (live_baseline_is_own_line(live, rule))
            report_own_line(rule, values_follow(live, block, place), block != &none, diags);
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
        const char *data_key = kinds[rule->kind].data_key;
        const struct source *source = source_find(&live->site->sources, live->site->baseline_id);
        diag_warning(diags, rule->loc, "hot-fix", "the live baseline of %s lacks '%.*s' in %s: %s",
                     live->site->name, STR_ARG(rule->text), data_key,
                     member_find(&source->configmap->data, str_of(data_key))
                         ? UPGRADE_UNDOES
                         : "the next upgrade brings that data key back");
        diag_set_fix(diags, "take it out of the chart first, if it should stay away");
    }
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

bool hot_fixes_report(struct arena *arena, const struct live_baseline *live,
                      const struct planned *planned, struct diags *diags)
{
    const struct layer *baseline = live->site->baseline;
    size_t warning_count = diag_count(diags, SEVERITY_WARNING);
    report_setting(arena, live, diags);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        report_own_lines(live, kind, diags);
    report_missing_lines(live, planned, diags);
    if (live_baseline_reorders_pre_sync(live))
        diag_warning(
            diags, baseline->loc, "hot-fix",
            "the live baseline has its pre-sync lines in another order than git: " UPGRADE_UNDOES);
    if (baseline->weight != live->chart->weight)
        diag_warning(diags, baseline->loc, "hot-fix",
                     "the live baseline has weight %" PRId64 ", and git has %" PRId64
                     ": unless the chart leaves the weight out, " UPGRADE_UNDOES,
                     baseline->weight, live->chart->weight);
    return diag_count(diags, SEVERITY_WARNING) > warning_count;
}
