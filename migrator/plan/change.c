#include "plan/change.h"

#include "base/escape.h"

#include <assert.h>

bool change_assume(struct plan_change *change, struct arena *arena,
                   const struct migration *migration, struct switch_test test)
{
    const struct chart_switch *tested = &migration->switches.items[test.switch_index];
    if (tested->assumed)
        return false;
    if (tested->any_of.count) {
        /* To hold, an "or" needs one of its tests, best one that holds already. To fail, it needs
         * all to fail. */
        struct switch_test best = tested->any_of.items[0];
        bool added = false;
        VEC_EACH (const struct switch_test, each, &tested->any_of) {
            if (migration->switches.items[each->switch_index].value == each->wanted)
                best = *each;
            if (!test.wanted)
                added |= change_assume(change, arena, migration,
                                       (struct switch_test){each->switch_index, !each->wanted});
        }
        return test.wanted ? change_assume(change, arena, migration, best) : added;
    }
    VEC_EACH (const struct switch_test, earlier, &change->assumed)
        if (earlier->switch_index == test.switch_index)
            return false;
    VEC_PUSH(arena, &change->assumed, test);
    return true;
}

static struct str options_text(struct arena *arena, const struct migration *migration,
                               const struct plan_change *change)
{
    str_vec options = {0};
    VEC_EACH (const struct switch_test, test, &change->assumed) {
        const struct chart_switch *tested = &migration->switches.items[test->switch_index];
        struct str setting = switch_assumption(arena, tested, test->wanted);
        VEC_PUSH(arena, &options,
                 str_printf(arena, "--assume %s", escaped(arena, escape_shell, setting)));
    }
    if (change->accepted)
        VEC_PUSH(arena, &options,
                 str_printf(arena, "--accept %s", risks_text(arena, change->accepted).ptr));
    if (change->max_guards)
        VEC_PUSH(arena, &options, str_printf(arena, "--max-guards %zu", change->max_guards));
    return str_join(arena, &options, " ");
}

struct phrase change_phrase(struct arena *arena, const struct migration *migration,
                            const struct plan_change *change)
{
    struct str options = options_text(arena, migration, change);
    struct phrase pass = PHRASE(arena, "change-options", {"options", options});
    if (change->charted == NO_INDEX)
        return pass;
    struct phrase ship =
        PHRASE(arena, "change-ship",
               {"product", str_copy(arena, migration->products.items[change->charted].name)});
    return options.len ? PHRASE(arena, "and-step", PHRASE_ARGUMENT("first", ship),
                                PHRASE_ARGUMENT("second", pass))
                       : ship;
}

struct phrase change_caveats(struct arena *arena, const struct plan_change *change)
{
    const char *codes[] = {change->assumed.count ? "caveat-every-site" : NULL,
                           change->accepted & RISK_KVS_GUESS ? "caveat-kvs-guess" : NULL,
                           change->accepted & RISK_AS_RENDERED ? "caveat-as-rendered" : NULL};
    struct phrase caveats = {0};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        caveats = phrase_then(arena, caveats, FIXED_PHRASE(codes[i]));
    return caveats;
}

/* An "or" comes after the switches that it tests, so one pass settles all. */
static void assume_switches(struct migration *copy, const struct plan_change *change)
{
    VEC_EACH (const struct switch_test, test, &change->assumed) {
        assert(test->switch_index < copy->switches.count);
        copy->switches.items[test->switch_index].assumed = true;
        copy->switches.items[test->switch_index].value = test->wanted;
    }
    VEC_EACH (struct chart_switch, each, &copy->switches) {
        if (!each->any_of.count || each->assumed)
            continue;
        bool holds = false, surely_holds = false, all_assumed = true;
        VEC_EACH (const struct switch_test, test, &each->any_of) {
            const struct chart_switch *part = &copy->switches.items[test->switch_index];
            holds |= part->value == test->wanted;
            surely_holds |= part->value == test->wanted && part->assumed;
            all_assumed &= part->assumed;
        }
        each->value = holds;
        each->assumed = surely_holds || all_assumed;
    }
}

/* The pin that its tests and its text would give it. */
static void pin_again(struct chart_entry *line, const struct migration *copy)
{
    bool free = false, disabled = false;
    line->active = true;
    VEC_EACH (const struct switch_test, test, &line->tests) {
        assert(test->switch_index < copy->switches.count);
        const struct chart_switch *tested = &copy->switches.items[test->switch_index];
        line->active &= tested->value == test->wanted;
        disabled |= tested->assumed && tested->value != test->wanted;
        free |= !tested->assumed;
    }
    line->pin = disabled ? PIN_DISABLED : free ? PIN_CONDITION : PIN_NONE;
    line->portable |= line->pin == PIN_NONE;
}

static bool split_kvs(struct chart_entry **lines, size_t count, struct arena *arena)
{
    bool fits = true;
    *lines = arena_copy(arena, *lines, count, sizeof **lines);
    for (size_t i = 0; i < count; i++)
        fits &= rule_split_kvs(&(*lines)[i].rule, arena, STR(""));
    return fits;
}

bool options_with_guess(struct plan_options *options, struct arena *arena,
                        const struct migration *migration)
{
    struct chart chart = migration_chart(arena, migration);
    bool fits = split_kvs(&chart.entries.items, chart.entries.count, arena) &&
                ruleset_split_kvs(&options->others, arena, STR(""));
    options->earlier.items = arena_copy(arena, options->earlier.items, options->earlier.count,
                                        sizeof *options->earlier.items);
    VEC_EACH (struct chart_lines, earlier, &options->earlier)
        fits &= split_kvs(&earlier->lines.items, earlier->lines.count, arena);
    options->views.items =
        arena_copy(arena, options->views.items, options->views.count, sizeof *options->views.items);
    VEC_EACH (struct site_view, view, &options->views) {
        fits &= ruleset_split_kvs(&view->layers, arena, STR(""));
        if (!view->baseline)
            continue;
        struct site_chart *variant = arena_copy(arena, view->baseline, 1, sizeof *variant);
        fits &= split_kvs(&variant->chart.entries.items, variant->chart.entries.count, arena);
        view->baseline = variant;
    }
    return fits;
}

struct migration change_apply(struct arena *arena, const struct migration *migration,
                              const struct plan_change *change)
{
    struct migration copy = {
        .baseline_ns = migration->baseline_ns,
        .baseline_name = migration->baseline_name,
        .baseline_weight = migration->baseline_weight,
        .kvs_separator = change->accepted & RISK_KVS_GUESS ? STR("") : migration->kvs_separator,
        .generated = migration->generated,
        .sites = migration->sites,
        .accepted = migration->accepted | change->accepted};
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        VEC_PUSH(arena, &copy.switches, *each);
    assume_switches(&copy, change);

    VEC_EACH (const struct product, old, &migration->products) {
        bool is_charted = (size_t)(old - migration->products.items) == change->charted;
        VEC_PUSH(arena, &copy.products,
                 (struct product){.name = old->name,
                                  .ns = old->ns,
                                  .stem = old->stem,
                                  .ship = is_charted ? SHIP_HELM : old->ship,
                                  .key_claims = old->key_claims});
    }
    VEC_EACH (const struct entry, entry, &migration->entries) {
        VEC_PUSH(
            arena, &copy.entries,
            (struct entry){.line = entry->line, .owner = entry->owner, .product = entry->product});
        if (entry->line.pin == PIN_CONDITION)
            pin_again(&VEC_LAST(&copy.entries)->line, &copy);
        if (change->accepted & RISK_KVS_GUESS)
            rule_split_kvs(&VEC_LAST(&copy.entries)->line.rule, arena, STR(""));
    }
    return copy;
}
