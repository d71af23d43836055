#include "rollout/hot_fixes.h"

#include "chart/layout.h"

#include <inttypes.h>

/* Of a data key that both the chart and the site have. */
#define UPGRADE_UNDOES "Helm 3's next upgrade drops this fix, and Helm 4's fails on a conflict"

struct review {
    const struct live_baseline *live;
    const struct planned *planned;
    const struct rule_table *with_values; /* by the site's values; NULL if those are not given */
    bool wants_moved_lines;
    struct diags *diags;
};

/* Could the chart's generated text have printed the rule where it stands among the literal lines?
 */
static bool may_be_generated(const struct live_baseline *live, const struct rule *rule)
{
    size_t earliest = 0, latest = SIZE_MAX;
    VEC_EACH (const struct rule, other, &live->site->baseline->rules[rule->kind]) {
        size_t entry = rule_table_find(live->rendered_rules, other);
        VEC_EACH (const struct rule, repeat, &live->repeats)
            entry = str_eq(repeat->text, other->text) ? INTERN_ABSENT : entry;
        if (entry == INTERN_ABSENT || entry_is_generated(&live->chart->entries.items[entry]))
            continue;
        if (other < rule)
            earliest = entry + 1;
        else if (latest == SIZE_MAX)
            latest = entry;
    }
    VEC_EACH (struct generated_text, text, &live->chart->generated)
        if (earliest <= text->entries_before && text->entries_before <= latest &&
            generated_may_print(&(generated_vec){text, 1}, rule))
            return true;
    return false;
}

static void report_own_line(const struct review *review, const struct rule *rule)
{
    const struct chart *chart = review->live->chart;
    bool chart_has_key = !chart->layout; /* a plan keeps none, and this is the worse case */
    if (review->with_values ? rule_table_has(review->with_values, rule)
                            : may_be_generated(review->live, rule))
        return;
    bool is_deleted = rule_table_has(review->planned->kept, rule);
    VEC_EACH (const struct chart_entry, entry, &chart->entries)
        is_deleted &= !str_eq(entry->rule.text, rule->text);
    if (is_deleted) {
        diag_note(review->diags, rule->loc, "not-released",
                  "'%.*s' has left the chart since the plan, and not yet this site",
                  STR_ARG(rule->text));
        return;
    }
    for (size_t i = 0; chart->layout && i < chart->layout->blocks.count; i++)
        chart_has_key |= chart->layout->blocks.items[i].kind == rule->kind;
    if (!chart_has_key) {
        diag_warning(
            review->diags, rule->loc, "added-data-key",
            "the live baseline has '%.*s' in %s, which the chart lacks and no upgrade touches",
            STR_ARG(rule->text), kinds[rule->kind].data_key);
        diag_set_fix(review->diags,
                     "commit it to the chart, or remove the data key from the site by hand");
        return;
    }
    diag_risk(review->diags, rule->loc, "hot-fix",
              "the live baseline has '%.*s' in %s, and %s not: " UPGRADE_UNDOES,
              STR_ARG(rule->text), kinds[rule->kind].data_key,
              review->with_values ? "the chart with this site's values has" : "git has");
    diag_set_fix(review->diags, "commit it to the chart or the values first, if it is still "
                                "needed; Helm 4 may then still need --force-conflicts");
}

static void report_missing_line(const struct review *review, const struct chart_entry *entry)
{
    const struct site *site = review->live->site;
    const struct rule *rule = &entry->rule;
    bool is_moved = rule_table_has(review->planned->moved, rule);
    if (is_moved && !review->wants_moved_lines)
        return;
    if (!entry_is_generated(entry) && !rule_table_has(review->planned->kept, rule) && !is_moved) {
        diag_note(review->diags, rule->loc, "not-released",
                  "'%.*s' is newer than the plan, and has not reached %s", STR_ARG(rule->text),
                  site->name);
        return;
    }
    const char *data_key = kinds[rule->kind].data_key;
    const struct source *source = source_find(&site->sources, site->baseline_id);
    diag_risk(review->diags, rule->loc, "hot-fix", "the live baseline of %s lacks '%.*s' in %s: %s",
              site->name, STR_ARG(rule->text), data_key,
              member_find(&source->configmap->data, str_of(data_key))
                  ? UPGRADE_UNDOES
                  : "the next upgrade brings that data key back");
    diag_set_fix(review->diags,
                 "take it out of the chart or the values first, if it should stay away");
}

static void report_missing_lines(const struct review *review, struct arena *arena)
{
    const struct live_baseline *live = review->live;
    const struct chart *rendering = live->site->rendering;
    struct rule_table *reported = rule_table_create(arena);
    VEC_EACH (const struct chart_entry, entry, &live->chart->entries)
        if (live_baseline_lacks(live, entry) && rule_table_add(reported, &entry->rule, 0))
            report_missing_line(review, entry);
    for (size_t i = 0; rendering && i < rendering->entries.count; i++) {
        const struct chart_entry *entry = &rendering->entries.items[i];
        if (entry_is_generated(entry) && entry->active &&
            !rule_table_has(live->live_rules, &entry->rule) &&
            rule_table_add(reported, &entry->rule, 0))
            report_missing_line(review, entry);
    }
}

void hot_fixes_report(struct arena *arena, const struct live_baseline *live,
                      const struct planned *planned, bool wants_moved_lines, struct diags *diags)
{
    const struct layer *baseline = live->site->baseline;
    const struct chart *rendering = live->site->rendering;
    struct review review = {
        .live = live,
        .planned = planned,

        .wants_moved_lines = wants_moved_lines,
        .diags = diags,
        .with_values =
            rendering ? rule_table_of_layer(arena, chart_layer(arena, rendering)) : NULL};

    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &baseline->rules[kind])
            if (live_baseline_is_own_line(live, rule))
                report_own_line(&review, rule);
    report_missing_lines(&review, arena);

    int64_t weight = (rendering ? rendering : live->chart)->weight;
    if (live_baseline_reorders_pre_sync(live))
        diag_risk(
            diags, baseline->loc, "hot-fix",
            "the live baseline has its pre-sync lines in another order than git: " UPGRADE_UNDOES);
    if (baseline->weight != weight)
        diag_risk(diags, baseline->loc, "hot-fix",
                  "the live baseline has weight %" PRId64 ", and git has %" PRId64
                  ": unless the chart leaves the weight out, " UPGRADE_UNDOES,
                  baseline->weight, weight);
}
