#include "commands/migrate/print.h"

#include "base/file.h"
#include "cli/branch_report.h"
#include "cli/table.h"
#include "pages/wording.h"

#include <inttypes.h>

static void add_product_row(struct table *table, const struct product *product,
                            const struct product_count *count)
{
    str_vec names = {0};
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        VEC_PUSH(table->arena, &names,
                 str_printf(table->arena, "%.*s (%" PRId64 ")", STR_ARG(configmap->name),
                            configmap->weight));
    table_cell(table, COLOUR_NONE, "%.*s%s", STR_ARG(product->name),
               product->name_guessed ? "*" : "");
    table_number(table, count->moved);
    table_number(table, count->entries - count->moved);
    table_number(table, count->guards);
    table_cell(table, COLOUR_NONE, "%.*s%s", STR_ARG(product->ns), product->ns_guessed ? "*" : "");
    table_cell(table, COLOUR_NONE, "%s", str_join(table->arena, &names, ", ").ptr);
    table_end_row(table);
}

static void print_products(struct arena *arena, const struct migrate_result *result)
{
    const struct migration *migration = &result->migration;
    struct table table = {arena};
    bool guessed = false;
    table_headings(&table, "PRODUCT|>MOVED|>KEPT|>GUARDS|NAMESPACE|CONFIGMAPS (WEIGHT)");
    for (size_t i = 0; i < migration->products.count; i++) {
        const struct product *product = &migration->products.items[i];
        if (result->only && product != result->only)
            continue;
        add_product_row(&table, product, &result->products.items[i]);
        guessed |= product->name_guessed || product->ns_guessed;
    }
    if (migration->products.count)
        table_print(stdout, &table, 0);
    if (guessed)
        print_line(stdout, COLOUR_YELLOW,
                   "* guessed; 'syncrules inventory' drafts a products.yaml to correct");
    putchar('\n');
}

static void print_totals(struct arena *arena, const struct migration *migration,
                         const struct totals *totals)
{
    const size_t *owned = totals->owned;
    print_line(
        stdout, COLOUR_BOLD, "%zu of %s, with %s.", totals->moved,
        count_text(arena, owned[OWNER_PRODUCT], "product line moves", "product lines move").ptr,
        count_text(arena, totals->guards, "guard", "guards").ptr);
    print_line(
        stdout, COLOUR_NONE,
        "The baseline keeps %zu of them, and %zu platform, %zu unowned and %zu contested lines.",
        owned[OWNER_PRODUCT] - totals->moved, owned[OWNER_PLATFORM], owned[OWNER_UNOWNED],
        owned[OWNER_CONTESTED]);
    if (migration->history == HISTORY_CUT)
        print_line(stdout, COLOUR_YELLOW,
                   "The repository's history is cut, so its counts are lower bounds.");
}

static void print_kept(struct arena *arena, const struct migrate_result *result)
{
    enum { MOST_NAMED = 20 };
    const struct migration *migration = &result->migration;
    str_vec lines = {0};
    VEC_EACH (const struct entry, entry, &migration->entries)
        if (entry->owner == OWNER_PRODUCT && !entry->moved &&
            (!result->only || result->only == &migration->products.items[entry->product]))
            VEC_PUSH(arena, &lines, str_printf(arena, "%u", entry->line.rule.loc.line));
    if (lines.count > MOST_NAMED + 1) {
        lines.items[MOST_NAMED] = str_printf(arena, "and %zu more", lines.count - MOST_NAMED);
        lines.count = MOST_NAMED + 1;
    }
    if (lines.count)
        print_line(stdout, COLOUR_NONE, "Product lines that stay: %s.",
                   str_join(arena, &lines, ", ").ptr);
}

static void add_file_row(struct table *table, const char *out, const char *name,
                         const char *purpose)
{
    table_cell(table, COLOUR_BOLD, "%s", path_join(table->arena, out, name));
    table_cell(table, COLOUR_NONE, "%s", purpose);
    table_end_row(table);
}

static void print_branches(struct arena *arena, const struct migrate_result *result,
                           const char *out)
{
    for (size_t i = 0; i < result->branches.count; i++) {
        const struct branch *branch = &result->branches.items[i];
        const struct product *product = &result->migration.products.items[i];
        if (!branch->name)
            continue;
        putchar('\n');
        print_branch(
            stdout, arena, branch,
            path_real(arena, path_join(arena, out,
                                       path_join(arena, product_folder(arena, product), "PR.md"))));
    }
}

void print_migrate_summary(struct arena *arena, const struct migrate_result *result,
                           const char *out)
{
    const struct migration *migration = &result->migration;
    const struct product *only = result->only;
    print_products(arena, result);
    print_totals(arena, migration, &result->totals);
    if (only)
        print_line(
            stdout, COLOUR_YELLOW,
            only->configmaps.count
                ? "Those counts are of the whole plan. Only %.*s is written, and cut from the "
                  "baseline."
                : "Those counts are of the whole plan. Nothing of %.*s moves, so it gets no files.",
            STR_ARG(only->name));
    print_kept(arena, result);
    if (result->offer.code && !only)
        print_line(stdout, COLOUR_NONE, "%s", phrase_text(arena, result->offer).ptr);
    putchar('\n');
    print_line(stdout, COLOUR_GREEN, "Proved: replication does not change, as long as:");
    phrase_vec conditions = proof_conditions(arena, migration, only);
    VEC_EACH (const struct phrase, each, &conditions)
        print_line(stdout, COLOUR_NONE, "  %s", phrase_text(arena, *each).ptr);
    putchar('\n');

    struct table table = {arena};
    add_file_row(&table, out, "report.html", "start here: what moves, what stays, and why");
    if (!only || only->configmaps.count)
        add_file_row(&table, out, only ? product_folder(arena, only) : "products",
                     "manifests, tests and pull request text");
    add_file_row(&table, out, "baseline/" CHART_FILE_NAME, "the chart once those are cleaned up");
    table_print(stdout, &table, 0);
    print_branches(arena, result, out);
}
