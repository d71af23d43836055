#include "workflow/inventory.h"

#include "base/file.h"
#include "input/caps.h"
#include "input/unrendered.h"
#include "load/baseline.h"
#include "owners/owners.h"

#include <sys/stat.h>
#include <unistd.h>

static int read_products(struct products *out, struct arena *arena, const char *file,
                         struct diags *diags)
{
    struct str bytes;
    if (file_read(&bytes, arena, file, LIMIT_FILE_LEN, diags) < 0)
        return -1;
    return products_parse(out, arena, bytes, file, diags);
}

static void mention_unread_products(struct diags *diags)
{
    if (access("products.yaml", F_OK) != 0)
        return;
    diag_note(diags, (struct location){"products.yaml"}, "products-not-read",
              "this file is not read, and the products are guessed");
    diag_set_fix(diags, "add --products products.yaml");
}

enum exit_status inventory_take(struct inventory *out, struct arena *arena,
                                const struct inventory_request *request, struct diags *diags)
{
    struct migration *migration = &out->migration;
    struct revision revision;
    *out = (struct inventory){0};
    enum exit_status status =
        baseline_read(&out->chart, &revision, arena, &request->input, request->file, diags);
    if (request->products && read_products(&out->products, arena, request->products, diags) < 0)
        return STATUS_BAD_INPUT;
    if (status != STATUS_OK)
        return status;

    VEC_EACH (const struct chart_entry, entry, &out->chart.entries)
        warn_of_variable(entry->rule.text, entry->rule.kind, entry->rule.loc, diags);
    migration_start(migration, arena, &out->chart);
    if (!request->products && !request->drafting)
        mention_unread_products(diags);
    struct history history;
    if (revision.repo) {
        migration->commit = str_copy(arena, str_of(revision.commit));
        history_read(&history, arena, &revision, &out->chart);
    }
    if (!request->products)
        products_infer(&out->products, arena, migration, revision.repo ? &history : NULL);
    if (owners_assign(migration, arena, &out->products, revision.repo ? &history : NULL, diags) < 0)
        return STATUS_BAD_INPUT;
    return STATUS_OK;
}

void inventory_adopt(struct inventory *inventory, struct arena *arena, const str_vec *ids)
{
    other_layers_adopt(&inventory->others, arena, ids);
    inventory->migration.others.count = 0;
    migration_add_others(&inventory->migration, arena, &inventory->others.set);
}

enum exit_status inventory_add_layers(struct inventory *inventory, struct arena *arena,
                                      const struct inventory_request *request, struct diags *diags)
{
    enum exit_status status =
        other_layers_read(&inventory->others, arena, &request->input, &request->with,
                          &request->dumps, &inventory->chart, diags);
    if (status != STATUS_OK)
        return status;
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
    if (status == STATUS_OK && request->with.count)
        status = inventory_add_layers(&inventory, arena, request, diags);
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
