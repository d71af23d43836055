#include "render/switches.h"

#include "helm/values.h"

#include <assert.h>

bool assumptions_fix(uint64_t *bits, const assumption_vec *assumptions, const named_value_vec *used)
{
    VEC_EACH (const struct named_value, value, used) {
        size_t i = 0;
        while (i < assumptions->count &&
               !(assumptions->items[i].is_exact &&
                 value_path_holds(assumptions->items[i].name, value->path)))
            i++;
        if (i == assumptions->count)
            return false;
        *bits |= assumption_bit(i);
    }
    return true;
}

static struct str name_of(struct arena *arena, const struct expr *test)
{
    struct str path;
    return expr_is_value(&path, arena, test) ? path
           : test->key.len                   ? test->key
                                             : expr_text(arena, test, "");
}

void switches_add(struct switch_table *table, const struct expr *test, bool value, bool is_known)
{
    struct arena *arena = table->names.arena;
    struct found_switch found = {{name_of(arena, test), value}, test};
    bool added;
    intern_add(&table->names, found.of_chart.name, &added);
    if (!added)
        return;
    if (!test->is_impure)
        found.of_chart.test = expr_text(arena, test, "");
    named_value_vec used = values_named_by(arena, test);
    found.of_chart.assumed = is_known && !test->is_impure &&
                             assumptions_fix(&found.assumed_by, table->assumptions, &used);
    for (size_t i = 0; i < table->assumptions->count && is_known; i++) {
        const struct assumption *assumed = &table->assumptions->items[i];
        bool is_local_value = str_starts(test->fields, STR(".Values.")) &&
                              value == str_is(assumed->value, "true") &&
                              str_eq(str_from(test->fields, strlen(".Values.")), assumed->name);
        if (assumed->is_truth && (is_local_value || str_eq(assumed->name, found.of_chart.name))) {
            found.of_chart.assumed = true;
            found.assumed_by = assumption_bit(i);
        }
    }
    VEC_PUSH(arena, &table->list, found);
}

/* One test for a whole condition. "a and b" is "not (not a or not b)". */
static struct switch_test one_test(struct switch_table *table, const struct expr *condition,
                                   bool wanted)
{
    switch_test_vec tests = switches_split(table, condition, wanted);
    if (tests.count == 1)
        return tests.items[0];
    tests = switches_split(table, condition, !wanted);
    assert(tests.count == 1 && tests.items);
    return (struct switch_test){tests.items[0].switch_index, !tests.items[0].wanted};
}

static size_t add_either(struct switch_table *table, const struct expr *condition, bool wanted)
{
    struct arena *arena = table->names.arena;
    struct str text = expr_text(arena, condition, "");
    struct found_switch found = {{wanted ? text : str_printf(arena, "not (%s)", text.ptr)}};
    struct chart_switch *either = &found.of_chart;
    size_t known = condition->is_local ? INTERN_ABSENT : intern_find(&table->names, either->name);
    if (known != INTERN_ABSENT)
        return known;
    bool all_assumed = true;
    for (size_t i = 1; i < condition->parts.count; i++) {
        struct switch_test test = one_test(table, condition->parts.items[i], wanted);
        const struct found_switch *part = &table->list.items[test.switch_index];
        bool holds = part->of_chart.value == test.wanted;
        VEC_PUSH(arena, &either->any_of, test);
        either->value |= holds;
        either->assumed |= holds && part->of_chart.assumed;
        all_assumed &= part->of_chart.assumed;
        found.assumed_by |= part->of_chart.assumed ? part->assumed_by : 0;
    }
    either->assumed |= all_assumed;
    either->test = condition->is_impure ? STR("") : either->name;
    text = either->name;
    for (size_t n = 2; intern_find(&table->names, either->name) != INTERN_ABSENT; n++)
        either->name = str_printf(arena, "%s #%zu", text.ptr, n);
    VEC_PUSH(arena, &table->list, found);
    return intern_add(&table->names, either->name, NULL);
}

switch_test_vec switches_split(struct switch_table *table, const struct expr *condition,
                               bool wanted)
{
    struct arena *arena = table->names.arena;
    switch_test_vec tests = {0};
    if (!expr_is_connective(condition)) {
        VEC_PUSH(
            arena, &tests,
            (struct switch_test){intern_find(&table->names, name_of(arena, condition)), wanted});
    } else if (condition->parts.count == 2) {
        tests = switches_split(table, condition->parts.items[1],
                               wanted != expr_calls(condition, "not"));
    } else if (wanted != expr_calls(condition, "and")) {
        VEC_PUSH(arena, &tests, (struct switch_test){add_either(table, condition, wanted), true});
    } else {
        for (size_t i = 1; i < condition->parts.count; i++) {
            switch_test_vec more = switches_split(table, condition->parts.items[i], wanted);
            VEC_EACH (const struct switch_test, test, &more)
                VEC_PUSH(arena, &tests, *test);
        }
    }
    return tests;
}
