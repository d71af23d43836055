#include "rollout/live_baseline.h"

/* Generated text counts where it shows, since the site's values may give another. */
static bool is_rendered(const struct live_baseline *live, const struct chart_entry *entry)
{
    enum presence presence = setting_presence(&live->setting, entry->tests);
    if (presence == PRESENCE_ON && !entry_is_generated(entry))
        return true;
    return presence != PRESENCE_OFF && rule_table_has(live->live_rules, &entry->rule);
}

bool live_baseline_lacks(const struct live_baseline *live, const struct chart_entry *entry)
{
    return is_rendered(live, entry) && !rule_table_has(live->live_rules, &entry->rule);
}

static bool is_missing(const struct live_baseline *live, const struct chart_entry *entry)
{
    return entry_is_generated(entry)
               ? setting_presence(&live->setting, entry->tests) != PRESENCE_OFF &&
                     !is_rendered(live, entry)
               : live_baseline_lacks(live, entry);
}

/* By entry: does another layer of the site have its rule? */
static const bool *find_moved_away(struct arena *arena, const struct site *site,
                                   const struct chart *chart)
{
    bool *moved = ARENA_ARRAY(arena, bool, chart->entries.count);
    VEC_EACH (const struct layer *const, layer, &site->others.layers) {
        const struct rule_table *rules = rule_table_of_layer(arena, *layer);
        for (size_t i = 0; i < chart->entries.count; i++)
            moved[i] |= rule_table_has(rules, &chart->entries.items[i].rule);
    }
    return moved;
}

static rule_vec find_repeats(struct arena *arena, const struct live_baseline *live)
{
    const struct chart *chart = live->chart;
    size_t *unmatched =
        ARENA_ARRAY(arena, size_t, chart->entries.count); /* by a rule's first entry */
    VEC_EACH (const struct chart_entry, entry, &chart->entries)
        if (is_rendered(live, entry))
            unmatched[rule_table_find(live->rendered_rules, &entry->rule)]++;
    rule_vec repeats = {0};
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        VEC_EACH (const struct rule, rule, &live->site->baseline->rules[kind]) {
            size_t entry = rule_table_find(live->rendered_rules, rule);
            if (entry != INTERN_ABSENT && unmatched[entry])
                unmatched[entry]--;
            else if (entry != INTERN_ABSENT)
                VEC_PUSH(arena, &repeats, *rule);
        }
    }
    return repeats;
}

struct live_baseline live_baseline_compare(struct arena *arena, const struct site *site,
                                           const struct chart *chart,
                                           const struct rule_table *moved)
{
    struct live_baseline live = {.site = site,
                                 .chart = chart,
                                 .live_rules = rule_table_of_layer(arena, site->baseline),
                                 .rendered_rules = rule_table_create(arena),
                                 .moved = moved ? moved : rule_table_create(arena)};
    live.setting = site->rendering ? setting_rendered(arena, chart, site->rendering)
                                   : setting_shown(arena, chart, live.live_rules, NULL);
    for (size_t i = 0; i < chart->entries.count; i++)
        if (is_rendered(&live, &chart->entries.items[i]))
            rule_table_add(live.rendered_rules, &chart->entries.items[i].rule, i);
    live.repeats = find_repeats(arena, &live);
    return live;
}

bool live_baseline_is_own_line(const struct live_baseline *live, const struct rule *rule)
{
    return !rule_table_has(live->rendered_rules, rule) && !rule_table_has(live->moved, rule);
}

bool live_baseline_reorders_pre_sync(const struct live_baseline *live)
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

/* By the text's address, which tells two copies of a line apart. */
static bool is_repeat(const struct live_baseline *live, const struct rule *rule)
{
    VEC_EACH (const struct rule, repeat, &live->repeats)
        if (repeat->text.ptr == rule->text.ptr)
            return true;
    return false;
}

static bool has_own_line(const struct live_baseline *live, enum rule_kind kind)
{
    VEC_EACH (const struct rule, rule, &live->site->baseline->rules[kind])
        if (live_baseline_is_own_line(live, rule) || is_repeat(live, rule))
            return true;
    return false;
}

bool live_baseline_differs(const struct live_baseline *live)
{
    bool differs = live->site->baseline->weight != live->chart->weight ||
                   live_baseline_reorders_pre_sync(live);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        differs |= has_own_line(live, kind);
    VEC_EACH (const struct chart_entry, entry, &live->chart->entries)
        differs |= is_missing(live, entry);
    return differs;
}

int live_baseline_check_assumptions(const struct live_baseline *live, struct arena *arena,
                                    bool excuses_moved, struct diags *diags)
{
    const struct chart *chart = live->chart;
    const struct site *site = live->site;
    struct str broken = {0};
    size_t index;
    if (site->rendering && chart_broken_assumption(&broken, chart, site->rendering, diags) < 0)
        return -1;
    struct setting shown = setting_shown(
        arena, chart, live->live_rules, excuses_moved ? find_moved_away(arena, site, chart) : NULL);
    const struct chart_entry *entry = setting_contradiction(&index, &shown, chart);
    if (broken.len)
        diag_error(diags, site_location(site, NULL), "assumption-contradicted",
                   "--assume says %s, but the values of %s do not", broken.ptr, site->name);
    else if (entry)
        diag_error(diags, site_location(site, NULL), "assumption-contradicted",
                   "--assume takes %.*s to be %s, but this site's baseline %s '%.*s' (%s)",
                   STR_ARG(chart->switches.items[index].name),
                   chart->switches.items[index].value ? "true" : "false",
                   rule_table_has(live->live_rules, &entry->rule) ? "has" : "lacks",
                   STR_ARG(entry->rule.text), location_text(arena, entry->rule.loc).ptr);
    return broken.len || entry
               ? diag_fix(diags, "plan without that --assume, or change the site's values first")
               : 0;
}

static struct site_chart without_entries(const struct chart *chart)
{
    struct site_chart variant = {*chart};
    variant.chart.entries.items = NULL;
    variant.chart.entries.count = variant.chart.entries.capacity = 0;
    return variant;
}

static void add_original(struct site_chart *variant, struct arena *arena,
                         const struct live_baseline *live, size_t entry)
{
    VEC_PUSH(arena, &variant->chart.entries, live->chart->entries.items[entry]);
    VEC_PUSH(arena, &variant->originals, entry);
}

static void add_if_own(struct site_chart *variant, struct arena *arena,
                       const struct live_baseline *live, const struct rule *rule)
{
    if (!live_baseline_is_own_line(live, rule) && !is_repeat(live, rule))
        return;
    VEC_PUSH(arena, &variant->chart.entries,
             (struct chart_entry){.rule = *rule, .active = true, .pin = PIN_UNCUTTABLE});
    VEC_PUSH(arena, &variant->originals, NO_INDEX);
}

/* Only the live baseline knows the place of a pre-sync line, so those are left out. */
static void add_own_lines(struct site_chart *variant, struct arena *arena,
                          const struct live_baseline *live)
{
    for (enum rule_kind kind = 0; kind < KIND_PRE_SYNC; kind++)
        VEC_EACH (const struct rule, rule, &live->site->baseline->rules[kind])
            add_if_own(variant, arena, live, rule);
}

struct site_chart live_baseline_added_to_chart(struct arena *arena,
                                               const struct live_baseline *live)
{
    struct site_chart variant = without_entries(live->chart);
    for (size_t i = 0; i < live->chart->entries.count; i++)
        add_original(&variant, arena, live, i);
    add_own_lines(&variant, arena, live);
    return variant;
}

struct site_chart live_baseline_fitted_chart(struct arena *arena, const struct live_baseline *live,
                                             const struct rule_table *spared)
{
    const struct layer *baseline = live->site->baseline;
    bool own_pre_sync = has_own_line(live, KIND_PRE_SYNC) || live_baseline_reorders_pre_sync(live);
    struct site_chart variant = without_entries(live->chart);
    variant.chart.weight = baseline->weight;
    variant.chart.as_rendered = true;
    for (size_t i = 0; i < live->chart->entries.count; i++) {
        const struct chart_entry *entry = &live->chart->entries.items[i];
        bool stays = !is_missing(live, entry) || (spared && rule_table_has(spared, &entry->rule));
        if (stays && !(own_pre_sync && entry->rule.kind == KIND_PRE_SYNC))
            add_original(&variant, arena, live, i);
    }
    add_own_lines(&variant, arena, live);
    for (size_t i = 0; own_pre_sync && i < baseline->rules[KIND_PRE_SYNC].count; i++) {
        const struct rule *rule = &baseline->rules[KIND_PRE_SYNC].items[i];
        size_t entry = rule_table_find(live->rendered_rules, rule);
        if (entry != INTERN_ABSENT && !is_repeat(live, rule))
            add_original(&variant, arena, live, entry);
        add_if_own(&variant, arena, live, rule);
    }
    return variant;
}

struct chart site_baseline_as_chart(struct arena *arena, const struct site *site)
{
    const struct layer *layer = site->baseline;
    struct chart chart = {
        .ns = layer->ns, .name = layer->name, .weight = layer->weight, .file = site->name};
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        VEC_EACH (const struct rule, rule, &layer->rules[kind])
            VEC_PUSH(arena, &chart.entries, (struct chart_entry){*rule, .active = true});
    return chart;
}
