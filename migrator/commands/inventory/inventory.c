#include "commands/inventory/inventory.h"

#include "base/file.h"
#include "commands/inventory/safe_names.h"
#include "input/caps.h"
#include "input/unrendered.h"
#include "load/baseline.h"
#include "load/deployment.h"
#include "load/sites.h"
#include "owners/owners.h"
#include "sites/current_chart.h"

#include <sys/stat.h>

/* A chart may require a value that only its sites give. The first site's then stand in. */
static enum exit_status read_chart(struct inventory *out, struct revision *revision,
                                   struct arena *arena, const char *file, struct diags *diags)
{
    struct diags found = diags_aside(diags);
    enum exit_status status =
        baseline_read(&out->chart, revision, arena, &out->input, file, &found);
    const struct planned_site *site = out->products.sites.items;
    if (status == STATUS_BAD_INPUT && site && site->value_files.count && !out->input.stdin_count) {
        struct input_options input = out->input;
        struct diags again = diags_aside(diags);
        VEC_EACH (const struct str, own, &site->value_files)
            values_add_file(&input.values, arena, *own, &again);
        if (baseline_read(&out->chart, revision, arena, &input, file, &again) == STATUS_OK) {
            status = STATUS_OK;
            found = again;
        }
    }
    diags_append(diags, &found);
    return status;
}

/* Who owns a kvs line is no part of any proof, so for that the guess at its syntax will do. */
static void split_for_owners(struct migration *migration, struct arena *arena)
{
    VEC_EACH (struct entry, entry, &migration->entries) {
        struct rule split = entry->line.rule;
        if (rule_is_opaque(&split) && rule_split_kvs(&split, arena, STR("")))
            entry->line.rule = split;
    }
}

enum exit_status inventory_take(struct inventory *out, struct arena *arena,
                                const struct inventory_request *request, struct diags *diags)
{
    struct migration *migration = &out->migration;
    struct revision revision;
    *out = (struct inventory){.input = request->input};
    const struct products *given = request->input.products;
    if (given && !given->has_list) {
        diag_error(diags, (struct location){given->file}, "missing-member",
                   "this file has no 'products'");
        diag_set_fix(diags, "add them; 'syncrules inventory --draft -' prints a guess");
        return STATUS_BAD_INPUT;
    }
    if (given)
        out->products = *given;
    input_settle_kvs(&out->input);
    enum exit_status status = read_chart(out, &revision, arena, request->file, diags);
    if (status != STATUS_OK)
        return status;

    VEC_EACH (const struct chart_entry, entry, &out->chart.entries)
        if (out->chart.as_rendered)
            warn_of_variable(entry->rule.text, entry->rule.kind, entry->rule.loc, diags);
    migration_start(migration, arena, &out->chart);
    migration->accepted = out->input.accepted;
    split_for_owners(migration, arena);

    struct history history;
    bool has_history = revision.repo && !out->chart.is_packed; /* whose past is in no commit here */
    if (revision.repo)
        migration->commit = str_copy(arena, str_of(revision.commit));
    if (has_history && !out->input.rev)
        warn_if_uncommitted(&out->chart, checkout_of(arena, input_repo(&out->input)), diags);
    if (has_history)
        history_read(&history, arena, &revision, &out->chart);
    if (!given)
        products_infer(&out->products, arena, migration, has_history ? &history : NULL);
    if (owners_assign(migration, arena, &out->products, has_history ? &history : NULL, diags) < 0)
        return STATUS_BAD_INPUT;
    for (size_t i = 0; i < migration->entries.count; i++)
        migration->entries.items[i].line.rule = out->chart.entries.items[i].rule;
    return STATUS_OK;
}

void inventory_adopt(struct inventory *inventory, struct arena *arena, const str_vec *ids)
{
    other_layers_adopt(&inventory->others, arena, ids);
    inventory->migration.others.count = 0;
    migration_add_others(&inventory->migration, arena, &inventory->others.set);
}

enum exit_status inventory_add_layers(struct inventory *inventory, struct arena *arena,
                                      const struct inventory_request *request,
                                      const struct migration *earlier, struct diags *diags)
{
    struct dump_request dumps = request->dumps;
    dumps.sites = inventory->products.sites;
    enum exit_status status = other_layers_read(&inventory->others, arena, &inventory->input,
                                                &request->with, &dumps, &inventory->chart, diags);
    if (status != STATUS_OK)
        return status;
    safe_names_recall(&inventory->migration, arena, &inventory->others, earlier);
    static const char *const suffixes[] = {"rules", "override"};
    str_vec ids = {0};
    VEC_EACH (const struct product, product, &inventory->migration.products)
        for (size_t i = 0; i < COUNT_OF(suffixes); i++)
            VEC_PUSH(arena, &ids,
                     str_printf(arena, "%.*s/%.*s-%s", STR_ARG(product->ns),
                                STR_ARG(product_stem(product)), suffixes[i]));
    inventory_adopt(inventory, arena, &ids);
    return STATUS_OK;
}

enum exit_status inventory_list(struct inventory_listing *out, struct arena *arena,
                                const struct inventory_request *request, struct diags *diags)
{
    struct inventory inventory;
    enum exit_status status = inventory_take(&inventory, arena, request, diags);
    if (status == STATUS_OK && (request->with.count || inventory.chart.shipped.layers.count))
        status = inventory_add_layers(&inventory, arena, request, NULL, diags);
    if (status != STATUS_OK)
        return status;
    struct stage *stage = stage_create(arena);
    if (stage_put_inventory(stage, &inventory.migration, diags) < 0)
        return STATUS_BAD_INPUT;

    *out = (struct inventory_listing){
        .migration = inventory.migration,
        .totals = query_totals(stage),
        .products = query_product_counts(stage, false),
        .order = query_entries_by_owner(stage),
        .also_in = ARENA_ARRAY(arena, str_vec, inventory.migration.entries.count),
    };
    entry_copy_vec copies = query_entry_copies(stage);
    VEC_EACH (const struct entry_copy, copy, &copies)
        VEC_PUSH(arena, &out->also_in[copy->entry], copy->layer);
    return stage_status(stage, diags) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
}

enum exit_status inventory_draft(struct products_draft *out, struct arena *arena,
                                 const struct inventory_request *request, const char *path,
                                 struct diags *diags)
{
    struct inventory inventory;
    enum exit_status status = inventory_take(&inventory, arena, request, diags);
    if (status != STATUS_OK)
        return status;
    *out = (struct products_draft){products_draft(arena, &inventory.products),
                                   inventory.products.list.count};

    struct stat existing;
    if (path && lstat(path, &existing) == 0) {
        diag_error(diags, (struct location){path}, "file-exists",
                   "this file exists, and a draft never replaces one");
        diag_set_fix(diags, "name another file, or print the draft with --draft -");
        return STATUS_BAD_INPUT;
    }
    return path && file_create(path, out->text, diags) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
}

struct inventory_request inventory_request_of(const struct invocation *run)
{
    return (struct inventory_request){.input = input_options_of(run),
                                      .file = file_operand(run),
                                      .with = option_values(run, "with"),
                                      .dumps = dump_request_of(run)};
}
