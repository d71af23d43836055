#include "base/buf.h"
#include "cli/inventory.h"
#include "cli/table.h"
#include "emit/wording.h"

/* Products first, then the owners whose entries stay, those that need attention last. */
static size_t owner_rank(const struct entry *entry)
{
    static const size_t from_last[] = {
        [OWNER_PLATFORM] = 2, [OWNER_UNOWNED] = 1, [OWNER_CONTESTED] = 0};
    return entry->owner == OWNER_PRODUCT ? entry->product : SIZE_MAX - from_last[entry->owner];
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = *(const struct entry *const *)left,
                       *b = *(const struct entry *const *)right;
    if (owner_rank(a) != owner_rank(b))
        return COMPARE(owner_rank(a), owner_rank(b));
    enum rule_kind a_kind = a->line.rule.kind, b_kind = b->line.rule.kind;
    return a_kind != b_kind ? COMPARE(a_kind, b_kind) : COMPARE(a, b);
}

/* "if devops.enabled and not devops.keepRuns (off)", and whatever else holds the entry back. */
static struct str remark_on(struct arena *arena, const struct migration *migration,
                            const struct entry *entry, const str_vec *copies)
{
    static const char *const pins[PIN_UNCUTTABLE + 1] = {
        [PIN_VALUES] = "from .Values",
        [PIN_RENDERED] = "known only from the rendering",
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

static void print_entries(struct arena *arena, const struct migration *migration,
                          const str_vec *copies)
{
    VEC(const struct entry *) sorted = {0};
    VEC_EACH (const struct entry, entry, &migration->entries)
        VEC_PUSH(arena, &sorted, entry);
    VEC_SORT(&sorted, compare_entries);
    for (size_t i = 0; i < sorted.count; i++) {
        const struct entry *entry = sorted.items[i], *previous = i ? sorted.items[i - 1] : NULL;
        const struct rule *rule = &entry->line.rule;
        bool is_new_owner = !previous || owner_rank(previous) != owner_rank(entry);
        if (is_new_owner && previous)
            putchar('\n');
        if (is_new_owner)
            print_line(stdout, COLOUR_BOLD, "%.*s", STR_ARG(owner_text(migration, entry)));
        if (is_new_owner || previous->line.rule.kind != rule->kind)
            print_line(stdout, COLOUR_NONE, "  %s", kinds[rule->kind].data_key);
        struct str remark =
            remark_on(arena, migration, entry, &copies[entry - migration->entries.items]);
        print_text(stdout, COLOUR_DIM, "  %6u  ", rule->loc.line);
        print_text(stdout, COLOUR_NONE, "%.*s", STR_ARG(rule->text));
        print_line(stdout, COLOUR_DIM, remark.len ? "  [%.*s]" : "%.*s", STR_ARG(remark));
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

static void print_owners(struct arena *arena, const struct migration *migration)
{
    static const enum owner_kind others[] = {OWNER_PLATFORM, OWNER_UNOWNED, OWNER_CONTESTED};
    size_t *product_counts = ARENA_ARRAY(arena, size_t, migration->products.count);
    size_t owner_counts[OWNER_CONTESTED + 1] = {0};
    VEC_EACH (const struct entry, entry, &migration->entries)
        ++*(entry->owner == OWNER_PRODUCT ? &product_counts[entry->product]
                                          : &owner_counts[entry->owner]);

    struct table table = {arena};
    table_headings(&table, migration->history == HISTORY_NONE
                               ? "OWNER|NAMESPACE|>ENTRIES"
                               : "OWNER|NAMESPACE|>ENTRIES|>CHANGES|LAST|BY");
    for (size_t i = 0; i < migration->products.count; i++) {
        const struct product *product = &migration->products.items[i];
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(product->name));
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(product->ns));
        table_number(&table, product_counts[i]);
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
        VEC_PUSH(arena, &switches,
                 str_printf(arena, "%.*s=%s%s", STR_ARG(each->name), each->value ? "true" : "false",
                            each->assumed ? " (assumed)" : ""));
    if (switches.count)
        print_line(stdout, COLOUR_NONE, "Switches: %s.", str_join(arena, &switches, ", ").ptr);
}

void inventory_print_text(struct arena *arena, const struct migration *migration,
                          const str_vec *copies)
{
    print_entries(arena, migration, copies);
    if (migration->entries.count)
        putchar('\n');
    print_owners(arena, migration);
    putchar('\n');
    print_line(stdout, COLOUR_BOLD, "%s in %s, from %s.",
               count_text(arena, migration->entries.count, "entry", "entries").ptr,
               layer_id(arena, migration->baseline_ns, migration->baseline_name).ptr,
               origin_text(arena, migration).ptr);
    print_switches(arena, migration);
    print_line(stdout, migration->history == HISTORY_CUT ? COLOUR_YELLOW : COLOUR_NONE, "%s%s",
               chart_history_text(arena, migration).ptr,
               migration->releases_are_tags ? " Its releases are counted by their tags." : "");
    if (migration->products_inferred)
        print_line(stdout, COLOUR_YELLOW,
                   "Every product's name and namespace is guessed from an API group. To correct "
                   "them, start with --draft products.yaml.");
}
