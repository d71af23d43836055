#include "plan/change.h"

#include "base/escape.h"

#include <assert.h>

bool change_assume(struct change *change, struct arena *arena, const struct migration *migration,
                   struct switch_test test)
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

/* Must the user turn the switch first, because --assume cannot? */
static bool needs_turning(struct arena *arena, const struct chart_switch *tested, bool wanted)
{
    return tested->value != wanted && !switch_can_be_set(arena, tested, wanted);
}

static struct str options_text(struct arena *arena, const struct migration *migration,
                               const struct change *change)
{
    str_vec options = {0};
    VEC_EACH (const struct switch_test, test, &change->assumed) {
        const struct chart_switch *tested = &migration->switches.items[test->switch_index];
        if (needs_turning(arena, tested, test->wanted) && !tested->test.len)
            continue;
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

static void add_step(struct phrase *steps, struct arena *arena, struct phrase step)
{
    *steps = steps->code ? PHRASE(arena, "and-step", PHRASE_ARGUMENT("first", *steps),
                                  PHRASE_ARGUMENT("second", step))
                         : step;
}

struct phrase change_phrase(struct arena *arena, const struct migration *migration,
                            const struct change *change)
{
    struct str product =
        change->product == NO_INDEX ? STR("") : migration->products.items[change->product].name;
    struct str options = options_text(arena, migration, change);
    struct phrase steps = {0};
    if (change->ship_helm)
        add_step(&steps, arena, PHRASE(arena, "change-ship", {"product", product}));
    if (change->claims.count)
        add_step(&steps, arena,
                 PHRASE(arena, "change-claims", {"product", product},
                        {"prefixes", str_join(arena, &change->claims, ", ")}));
    VEC_EACH (const size_t, index, &change->written_out)
        add_step(
            &steps, arena,
            PHRASE(arena, "change-write-out",
                   NUMBER_ARGUMENT("line", migration->entries.items[*index].line.rule.loc.line)));
    if (change->reorder)
        add_step(
            &steps, arena,
            PHRASE(arena, change->reorder == TO_HEAD ? "change-to-head" : "change-to-end",
                   NUMBER_ARGUMENT(
                       "line", migration->entries.items[change->reordered].line.rule.loc.line)));
    VEC_EACH (const struct switch_test, test, &change->assumed) {
        const struct chart_switch *tested = &migration->switches.items[test->switch_index];
        if (needs_turning(arena, tested, test->wanted))
            add_step(&steps, arena,
                     PHRASE(arena, tested->test.len ? "change-values" : "change-test",
                            TEXT_ARGUMENT("switch", tested->name),
                            TEXT_ARGUMENT("value", str_of(test->wanted ? "true" : "false"))));
    }
    if (options.len)
        add_step(&steps, arena, PHRASE(arena, "change-options", {"options", options}));
    return steps;
}

struct phrase change_caveats(struct arena *arena, const struct change *change)
{
    const char *codes[] = {
        change->claims.count ? "caveat-claims" : NULL, change->reorder ? "caveat-reorder" : NULL,
        change->assumed.count || change->written_out.count ? "caveat-every-site" : NULL,
        change->accepted & RISK_KVS_GUESS ? "caveat-kvs-guess" : NULL,
        change->accepted & RISK_AS_RENDERED ? "caveat-as-rendered" : NULL};
    struct phrase caveats = {0};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        caveats = phrase_then(arena, caveats, PLAIN_PHRASE(codes[i]));
    return caveats;
}

/* An "or" comes after the switches that it tests, so one pass settles all. */
static void assume_switches(struct migration *copy, const struct change *change)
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

size_t change_place_of(const struct migration *migration, const struct change *change, size_t entry)
{
    size_t place = entry;
    for (size_t i = 0; change->reorder && i < migration->entries.count; i++)
        if (migration->entries.items[i].line.rule.kind == KIND_PRE_SYNC &&
            (change->reorder == TO_HEAD ? i < place : i > place))
            place = i;
    return place;
}

static void reorder(struct migration *copy, const struct change *change)
{
    assert(change->reordered < copy->entries.count);
    struct entry *entries = copy->entries.items, moving = entries[change->reordered];
    size_t at = change->reordered, place = change_place_of(copy, change, at);
    for (; at > place; at--)
        entries[at] = entries[at - 1];
    for (; at < place; at++)
        entries[at] = entries[at + 1];
    entries[place] = moving;
}

/* The pre-sync list has no bearing on other lines. And a line that stays for want of claims is dear
 * to plan, only to stay again. */
static bool is_concerned(const struct change *change, const struct entry *entry)
{
    if (change->product == NO_INDEX || entry->product != change->product)
        return change->product == NO_INDEX && entry->owner == OWNER_PRODUCT;
    if (change->reorder)
        return entry->line.rule.kind == KIND_PRE_SYNC;
    return change->claims.count || change->accepted ||
           !str_is(str_of(entry->reason.code), "guard-too-wide");
}

static struct product changed_product(struct arena *arena, const struct migration *migration,
                                      const struct change *change, size_t index)
{
    const struct product *old = &migration->products.items[index];
    struct product product = {
        .name = old->name, .ns = old->ns, .stem = old->stem, .ship = old->ship};
    VEC_EACH (const struct key_claim, claim, &old->key_claims)
        VEC_PUSH(arena, &product.key_claims, *claim);
    if (index != change->product)
        return product;
    if (change->ship_helm)
        product.ship = SHIP_HELM;
    VEC_EACH (const struct str, key, &change->claims)
        VEC_PUSH(arena, &product.key_claims, (struct key_claim){CLAIM_PREFIX, *key});
    return product;
}

static bool is_written_out(const struct migration *migration, const struct change *change,
                           const struct generated_text *text)
{
    VEC_EACH (const size_t, index, &change->written_out)
        if (migration->entries.items[*index].line.rule.loc.line == text->line.rule.loc.line)
            return true;
    return false;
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
                              const struct change *change)
{
    struct migration copy = {
        .baseline_ns = migration->baseline_ns,
        .baseline_name = migration->baseline_name,
        .baseline_weight = migration->baseline_weight,
        .kvs_separator = change->accepted & RISK_KVS_GUESS ? STR("") : migration->kvs_separator,
        .accepted = migration->accepted | change->accepted};
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        VEC_PUSH(arena, &copy.switches, *each);
    assume_switches(&copy, change);

    for (size_t i = 0; i < migration->products.count; i++)
        VEC_PUSH(arena, &copy.products, changed_product(arena, migration, change, i));
    VEC_EACH (const struct entry, entry, &migration->entries) {
        bool is_own = is_concerned(change, entry);
        VEC_PUSH(arena, &copy.entries,
                 (struct entry){.line = entry->line,
                                .owner = is_own ? OWNER_PRODUCT : OWNER_PLATFORM,
                                .product = is_own ? entry->product : NO_INDEX});
        if (entry->line.pin == PIN_CONDITION)
            pin_again(&VEC_LAST(&copy.entries)->line, &copy);
        if (change->accepted & RISK_KVS_GUESS)
            rule_split_kvs(&VEC_LAST(&copy.entries)->line.rule, arena, STR(""));
    }
    VEC_EACH (const struct generated_text, text, &migration->generated)
        if (!is_written_out(migration, change, text))
            VEC_PUSH(arena, &copy.generated, *text);
    VEC_EACH (const size_t, index, &change->written_out) {
        assert(*index < copy.entries.count);
        copy.entries.items[*index].line.source = STR("");
        pin_again(&copy.entries.items[*index].line, &copy);
    }
    if (change->reorder)
        reorder(&copy, change);
    return copy;
}
