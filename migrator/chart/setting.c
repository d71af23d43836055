#include "chart/setting.h"

static enum presence presence_of(bool holds)
{
    return holds ? PRESENCE_ON : PRESENCE_OFF;
}

static enum presence test_shown(const struct setting *setting, struct switch_test test)
{
    enum presence truth = setting->truths[test.switch_index];
    return truth == PRESENCE_UNKNOWN ? truth : presence_of((truth == PRESENCE_ON) == test.wanted);
}

static bool includes_all(const switch_test_vec *tests, const switch_test_vec *part)
{
    VEC_EACH (const struct switch_test, test, part)
        if (!tests_include(tests, *test))
            return false;
    return true;
}

static enum presence tests_shown(const struct setting *setting, switch_test_vec tests, bool assumes)
{
    enum presence all = PRESENCE_ON;
    VEC_EACH (const struct switch_test, test, &tests) {
        const struct chart_switch *tested = &setting->switches[test->switch_index];
        enum presence one = test_shown(setting, *test);
        if (one == PRESENCE_UNKNOWN && tested->assumed && assumes)
            one = presence_of(tested->value == test->wanted);
        if (one == PRESENCE_OFF)
            return one;
        all = one == PRESENCE_UNKNOWN ? one : all;
    }
    VEC_EACH (const switch_test_vec, failing, &setting->failing)
        if (all == PRESENCE_UNKNOWN && includes_all(&tests, failing))
            return PRESENCE_OFF;
    return all;
}

enum presence setting_presence(const struct setting *setting, switch_test_vec tests)
{
    return tests_shown(setting, tests, true);
}

static struct setting unknown_setting(struct arena *arena, const struct chart *chart)
{
    return (struct setting){chart->switches.items,
                            ARENA_ARRAY(arena, enum presence, chart->switches.count)};
}

/* Where all tests but one hold, that one is the one that fails. */
static bool settle_last_test(struct setting *setting, const switch_test_vec *failing)
{
    const struct switch_test *open = NULL;
    VEC_EACH (const struct switch_test, test, failing) {
        enum presence one = test_shown(setting, *test);
        if (one == PRESENCE_OFF || (one == PRESENCE_UNKNOWN && open))
            return false;
        open = one == PRESENCE_UNKNOWN ? test : open;
    }
    if (open)
        setting->truths[open->switch_index] = presence_of(!open->wanted);
    return open != NULL;
}

struct setting setting_shown(struct arena *arena, const struct chart *chart,
                             const struct rule_table *live, const bool *may_be_gone)
{
    struct setting setting = unknown_setting(arena, chart);
    struct rule_table *seen = rule_table_create(arena), *repeated = rule_table_create(arena);
    VEC_EACH (const struct chart_entry, entry, &chart->entries)
        if (!rule_table_add(seen, &entry->rule, 0))
            rule_table_add(repeated, &entry->rule, 0);

    for (size_t i = 0; i < chart->entries.count; i++) {
        const struct chart_entry *entry = &chart->entries.items[i];
        const struct rule *rule = &entry->rule;
        if (!entry->tests.count || entry_is_generated(entry) || entry->source.len)
            continue;
        if (!rule_table_has(live, rule) && !(may_be_gone && may_be_gone[i]))
            VEC_PUSH(arena, &setting.failing, entry->tests);
        if (!rule_table_has(live, rule) || rule_table_has(repeated, rule) ||
            generated_may_print(&chart->generated, rule))
            continue;
        /* Of two lines that exclude each other, the later is no line of the chart's. */
        VEC_EACH (const struct switch_test, test, &entry->tests)
            if (test_shown(&setting, *test) == PRESENCE_UNKNOWN)
                setting.truths[test->switch_index] = presence_of(test->wanted);
    }
    for (bool learnt = true; learnt;) {
        learnt = false;
        VEC_EACH (const switch_test_vec, failing, &setting.failing)
            learnt |= settle_last_test(&setting, failing);
    }
    return setting;
}

struct setting setting_rendered(struct arena *arena, const struct chart *chart,
                                const struct chart *rendering)
{
    struct setting setting = unknown_setting(arena, chart);
    for (size_t i = 0; i < chart->switches.count; i++)
        VEC_EACH (const struct chart_switch, there, &rendering->switches)
            /* Any other test may ask the cluster, which a rendering here cannot. */
            if (there->test.len && str_eq(there->name, chart->switches.items[i].name))
                setting.truths[i] = presence_of(there->value);
    return setting;
}

const struct chart_entry *setting_contradiction(size_t *assumed, const struct setting *setting,
                                                const struct chart *chart)
{
    VEC_EACH (const struct chart_entry, entry, &chart->entries) {
        bool is_assumed_on = true;
        *assumed = SIZE_MAX;
        VEC_EACH (const struct switch_test, test, &entry->tests) {
            const struct chart_switch *tested = &chart->switches.items[test->switch_index];
            enum presence truth = setting->truths[test->switch_index];
            is_assumed_on &= tested->assumed && tested->value == test->wanted;
            if (!tested->assumed || tested->wraps)
                continue;
            *assumed = test->switch_index;
            if (truth == presence_of(!tested->value))
                return entry;
        }
        if (*assumed != SIZE_MAX && is_assumed_on &&
            tests_shown(setting, entry->tests, false) == PRESENCE_OFF)
            return entry;
    }
    return NULL;
}
