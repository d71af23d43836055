#include "rollout/live_baseline.h"

static bool is_rendered(const struct chart_entry *entry, const bool *setting)
{
    VEC_EACH (const struct switch_test, test, &entry->tests)
        if (setting[test->switch_index] != test->wanted)
            return false;
    return true;
}

/* The search for the setting that explains a site best. */
struct guess {
    struct arena *arena;
    const struct chart *chart;
    int *evidence; /* by entry: 1 if the site has its rule, -1 if not, 0 if that shows nothing */
    bool *setting;
    bool frees_assumed;
};

/* A rule that is also on a line without conditions is there under every setting. */
static struct guess start_guess(struct arena *arena, const struct chart *chart,
                                const struct rule_table *present)
{
    struct guess guess = {.arena = arena,
                          .chart = chart,
                          .evidence = ARENA_ARRAY(arena, int, chart->entries.count),
                          .setting = ARENA_ARRAY(arena, bool, chart->switches.count)};
    struct rule_table *constant = rule_table_create(arena);
    VEC_EACH (const struct chart_entry, entry, &chart->entries)
        if (!entry->tests.count)
            rule_table_add(constant, &entry->rule, 0);
    for (size_t i = 0; i < chart->entries.count; i++) {
        const struct rule *rule = &chart->entries.items[i].rule;
        if (!rule_table_has(constant, rule))
            guess.evidence[i] = rule_table_has(present, rule) ? 1 : -1;
    }
    for (size_t i = 0; i < chart->switches.count; i++)
        guess.setting[i] = chart->switches.items[i].value;
    return guess;
}

static int64_t fitness(const struct guess *guess, const bool *setting)
{
    int64_t score = 0;
    for (size_t i = 0; i < guess->chart->entries.count; i++)
        if (guess->evidence[i] && is_rendered(&guess->chart->entries.items[i], setting))
            score += guess->evidence[i];
    return score;
}

/* Sets the switches so, and keeps them if that explains more. */
static bool try_tests(struct guess *guess, const struct switch_test *tests, size_t count)
{
    const struct chart *chart = guess->chart;
    bool *changed = arena_copy(guess->arena, guess->setting, chart->switches.count, sizeof(bool));
    for (size_t i = 0; i < count; i++)
        if (guess->frees_assumed || !chart->switches.items[tests[i].switch_index].assumed)
            changed[tests[i].switch_index] = tests[i].wanted;
    if (fitness(guess, changed) <= fitness(guess, guess->setting))
        return false;
    guess->setting = changed;
    return true;
}

/* By one switch at a time, or by all that one live line needs. */
static void climb(struct guess *guess)
{
    const struct chart *chart = guess->chart;
    for (bool improved = true; improved;) {
        improved = false;
        for (size_t i = 0; i < chart->switches.count; i++)
            improved |= try_tests(guess, &(struct switch_test){i, !guess->setting[i]}, 1);
        for (size_t i = 0; i < chart->entries.count; i++) {
            const struct chart_entry *entry = &chart->entries.items[i];
            if (guess->evidence[i] > 0 && !is_rendered(entry, guess->setting))
                improved |= try_tests(guess, entry->tests.items, entry->tests.count);
        }
    }
}

const bool *setting_that_explains(struct arena *arena, const struct chart *chart, int *evidence)
{
    struct guess guess = start_guess(arena, chart, rule_table_create(arena));
    guess.evidence = evidence;
    climb(&guess);
    return guess.setting;
}

static rule_vec find_repeats(struct arena *arena, const struct live_baseline *live)
{
    const struct chart *chart = live->chart;
    size_t *unmatched =
        ARENA_ARRAY(arena, size_t, chart->entries.count); /* by a rule's first entry */
    VEC_EACH (const struct chart_entry, entry, &chart->entries)
        if (is_rendered(entry, live->setting))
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
    struct guess guess = start_guess(arena, chart, live.live_rules);
    climb(&guess);
    live.setting = guess.setting;
    for (size_t i = 0; i < chart->entries.count; i++)
        if (is_rendered(&chart->entries.items[i], live.setting))
            rule_table_add(live.rendered_rules, &chart->entries.items[i].rule, i);
    live.repeats = find_repeats(arena, &live);
    return live;
}

bool live_baseline_is_own_line(const struct live_baseline *live, const struct rule *rule)
{
    return !rule_table_has(live->rendered_rules, rule) && !rule_table_has(live->moved, rule);
}

bool live_baseline_renders(const struct live_baseline *live, const struct chart_entry *entry)
{
    return is_rendered(entry, live->setting);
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

static bool is_missing(const struct live_baseline *live, const struct chart_entry *entry)
{
    return is_rendered(entry, live->setting) && !rule_table_has(live->live_rules, &entry->rule);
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

const struct chart_entry *live_baseline_contradiction(size_t *assumed, struct arena *arena,
                                                      const struct live_baseline *live)
{
    const struct chart *chart = live->chart;
    struct guess guess = start_guess(arena, chart, live->live_rules);
    /* A line that has gone to another layer says nothing of its switch. */
    for (size_t i = 0; i < chart->entries.count; i++)
        VEC_EACH (const struct layer *const, layer, &live->site->others.layers)
            if (guess.evidence[i] < 0 && layer_has_rule(*layer, &chart->entries.items[i].rule))
                guess.evidence[i] = 0;
    climb(&guess);
    const bool *as_assumed = guess.setting;
    guess.frees_assumed = true;
    climb(&guess);

    for (size_t i = 0; i < chart->entries.count; i++) {
        const struct chart_entry *entry = &chart->entries.items[i];
        bool rendered = is_rendered(entry, guess.setting);
        if (rendered == is_rendered(entry, as_assumed) || guess.evidence[i] != (rendered ? 1 : -1))
            continue;
        VEC_EACH (const struct switch_test, test, &entry->tests) {
            *assumed = test->switch_index;
            if (chart->switches.items[*assumed].assumed &&
                guess.setting[*assumed] != as_assumed[*assumed])
                return entry;
        }
    }
    return NULL;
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
             (struct chart_entry){.rule = *rule, .active = true, .pin = PIN_VALUES});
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
