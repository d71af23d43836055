#include "base/buf.h"
#include "cli/table.h"
#include "commands/inventory/print.h"
#include "pages/wording.h"

/* "if devops.enabled and not devops.keepRuns (off)", and whatever else holds the entry back. */
static struct str remark_on(struct arena *arena, const struct migration *migration,
                            const struct entry *entry, const str_vec *copies)
{
    static const char *const pins[PIN_UNCUTTABLE + 1] = {
        [PIN_VALUES] = "from .Values",
        [PIN_GENERATED] = "known only from the rendering",
        [PIN_UNCUTTABLE] = "cannot be cut out as it is written",
    };
    str_vec tests = {0}, parts = {0};
    VEC_EACH (const struct switch_test, test, &entry->line.tests)
        VEC_PUSH(arena, &tests,
                 str_printf(arena, "%s%.*s", test->wanted ? "" : "not ",
                            STR_ARG(migration->switches.items[test->switch_index].name)));
    if (tests.count)
        VEC_PUSH(arena, &parts,
                 str_printf(arena, "if %s%s", str_join(arena, &tests, " and ").ptr,
                            entry->line.active ? "" : " (off)"));
    if (pins[entry->line.pin])
        VEC_PUSH(arena, &parts, str_of(pins[entry->line.pin]));
    if (entry->owner == OWNER_CONTESTED)
        VEC_PUSH(arena, &parts, entry->claim);
    if (copies->count)
        VEC_PUSH(arena, &parts, str_printf(arena, "also in %s", str_join(arena, copies, ", ").ptr));
    return str_join(arena, &parts, "; ");
}

static void print_entries(struct arena *arena, const struct inventory_listing *listing)
{
    const struct migration *migration = &listing->migration;
    const struct entry *previous = NULL;
    VEC_EACH (const size_t, index, &listing->order) {
        const struct entry *entry = &migration->entries.items[*index];
        const struct rule *rule = &entry->line.rule;
        bool is_new_owner =
            !previous || previous->owner != entry->owner || previous->product != entry->product;
        if (is_new_owner && previous)
            putchar('\n');
        if (is_new_owner)
            print_line(stdout, COLOUR_BOLD, "%.*s", STR_ARG(owner_text(migration, entry)));
        if (is_new_owner || previous->line.rule.kind != rule->kind)
            print_line(stdout, COLOUR_NONE, "  %s", kinds[rule->kind].data_key);
        struct str remark = remark_on(arena, migration, entry, &listing->also_in[*index]);
        print_text(stdout, COLOUR_DIM, "  %6u  ", rule->loc.line);
        print_text(stdout, COLOUR_NONE, "%.*s", STR_ARG(rule->text));
        print_line(stdout, COLOUR_DIM, remark.len ? "  [%.*s]" : "%.*s", STR_ARG(remark));
        previous = entry;
    }
}

static void add_changes(struct table *table, const struct migration *migration,
                        const struct activity *changes)
{
    if (migration->history == HISTORY_NONE)
        return;
    table_number(table, changes->count);
    if (!changes->count)
        return;
    table_cell(table, COLOUR_NONE, "%s", date_text(table->arena, changes->last_at).ptr);
    table_cell(table, COLOUR_NONE, "%.*s", STR_ARG(changes->last_author));
}

static void print_owners(struct arena *arena, const struct inventory_listing *listing)
{
    static const enum owner_kind others[] = {OWNER_PLATFORM, OWNER_UNOWNED, OWNER_CONTESTED};
    const struct migration *migration = &listing->migration;
    const size_t *owner_counts = listing->totals.owned;
    struct table table = {arena};
    table_headings(&table, migration->history == HISTORY_NONE
                               ? "OWNER|NAMESPACE|>ENTRIES"
                               : "OWNER|NAMESPACE|>ENTRIES|>CHANGES|LAST|BY");
    for (size_t i = 0; i < migration->products.count; i++) {
        const struct product *product = &migration->products.items[i];
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(product->name));
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(product->ns));
        table_number(&table, listing->products.items[i].entries);
        add_changes(&table, migration, &product->changes);
        table_end_row(&table);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (!owner_counts[others[i]])
            continue;
        table_cell(&table, others[i] == OWNER_CONTESTED ? COLOUR_YELLOW : COLOUR_DIM, "%s",
                   owner_name(others[i]));
        table_cell(&table, COLOUR_DIM, "(stays)");
        table_number(&table, owner_counts[others[i]]);
        table_end_row(&table);
    }
    table_print(stdout, &table, 0);
}

static void print_switches(struct arena *arena, const struct migration *migration)
{
    str_vec switches = {0};
    VEC_EACH (const struct chart_switch, each, &migration->switches)
        if (!each->any_of.count)
            VEC_PUSH(arena, &switches,
                     str_printf(arena, "%.*s=%s%s", STR_ARG(each->name),
                                each->value ? "true" : "false", each->assumed ? " (assumed)" : ""));
    if (switches.count)
        print_line(stdout, COLOUR_NONE, "Switches: %s.", str_join(arena, &switches, ", ").ptr);
}

void print_inventory_text(struct arena *arena, const struct inventory_listing *listing)
{
    const struct migration *migration = &listing->migration;
    print_entries(arena, listing);
    if (migration->entries.count)
        putchar('\n');
    print_owners(arena, listing);
    putchar('\n');
    print_line(stdout, COLOUR_BOLD, "%s in %s, from %s.",
               count_text(arena, migration->entries.count, "entry", "entries").ptr,
               migration_baseline_id(arena, migration).ptr, origin_text(arena, migration).ptr);
    print_switches(arena, migration);
    print_line(stdout, migration->history == HISTORY_CUT ? COLOUR_YELLOW : COLOUR_NONE, "%s%s",
               chart_history_text(arena, migration).ptr,
               migration->releases_are_tags ? " Its releases are counted by their tags." : "");
    if (migration->products_inferred)
        print_line(stdout, COLOUR_YELLOW,
                   "Every product's name and namespace is guessed from the chart. To correct "
                   "them, start with --draft products.yaml.");
}
