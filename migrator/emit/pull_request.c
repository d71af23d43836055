#include "emit/pull_request.h"

#include "base/escape.h"
#include "embedded.h"
#include "emit/manifests.h"
#include "emit/template.h"
#include "emit/wording.h"
#include "rules/configmap.h"

/* A forge takes about 65,000 characters, and a reviewer fewer. */
enum { MAX_ROWS = 50, MAX_HAZARDS = 5 };

static const struct template_escape escapes[] = {
    {"", escape_markdown},
    {"code", escape_markdown_code},
    {"cell", escape_markdown_cell_code},
    {"shell", escape_shell},
    {"words", buf_add}, /* shell words that are quoted already */
    {0},
};

struct pull_request {
    struct arena *arena;
    struct page page;
    const struct migration *migration;
    const struct product *product;
    index_vec moved, kept; /* the product's entries */
    index_vec hazards;
};

static void add_overflow(struct pull_request *pr, size_t count, size_t limit)
{
    if (count > limit)
        PAGE_ADD(&pr->page, "more", {"count", page_number(&pr->page, count - limit)});
}

static void add_introduction(struct pull_request *pr)
{
    struct page *page = &pr->page;
    const struct migration *migration = pr->migration;
    PAGE_ADD(page, "title", {"moved", count_text(pr->arena, pr->moved.count, "entry", "entries")},
             {"baseline", migration_baseline_id(pr->arena, migration)},
             {"origin", origin_text(pr->arena, migration)});
    page_add(page, migration->proved ? "proved" : "unproved", NULL);
    page_add(page, "warning", NULL);
    if (pr->product->name_guessed)
        page_add(page, "guessed_name", NULL);
    if (pr->product->ns_guessed)
        PAGE_ADD(page, "guessed_namespace", {"namespace", pr->product->ns});
}

static void add_entries(struct pull_request *pr, const index_vec *entries, const char *heading,
                        const char *row)
{
    if (entries->count)
        page_add(&pr->page, heading, NULL);
    for (size_t i = 0; i < entries->count && i < MAX_ROWS; i++) {
        const struct entry *entry = &pr->migration->entries.items[entries->items[i]];
        const struct rule *rule = &entry->line.rule;
        PAGE_ADD(&pr->page, row, {"line", page_number(&pr->page, rule->loc.line)},
                 {"data_key", str_of(kinds[rule->kind].data_key)}, {"rule", rule->text},
                 {"name", entry->moved ? home_of(pr->migration, entry)->name : STR("")},
                 {"why", entry->moved ? move_reason_text(pr->arena, pr->migration, entry)
                                      : phrase_text(pr->arena, entry->reason)});
    }
    add_overflow(pr, entries->count, MAX_ROWS);
}

static void add_configmaps(struct pull_request *pr)
{
    struct page *page = &pr->page;
    page_add(page, "configmaps", NULL);
    VEC_EACH (const struct planned_configmap, configmap, &pr->product->configmaps)
        PAGE_ADD(page, "configmap", {"id", layer_id(pr->arena, configmap->ns, configmap->name)},
                 {"weight", page_number(page, configmap->weight)},
                 {"moved", page_number(page, configmap->entries.count)},
                 {"guards", page_number(page, configmap->guards.count)},
                 {"carried", page_number(page, configmap->carried.count)});
}

static void add_history(struct pull_request *pr)
{
    const struct activity *changes = &pr->product->changes;
    page_add(&pr->page, "history", NULL);
    if (changes->count)
        PAGE_ADD(&pr->page, "product_history",
                 {"commits", count_text(pr->arena, changes->count, "commit", "commits")},
                 {"date", date_text(pr->arena, changes->last_at)}, {"author", changes->last_author},
                 {"commit", short_commit(changes->last_commit)});
    PAGE_ADD(&pr->page, "chart_history", {"text", chart_history_text(pr->arena, pr->migration)});
}

static void add_weights(struct pull_request *pr)
{
    struct page *page = &pr->page;
    const struct migration *migration = pr->migration;
    const struct layer *baseline = layer_create(
        pr->arena, migration->baseline_ns, migration->baseline_name, migration->baseline_weight);
    PAGE_ADD(page, "weights", {"baseline_weight", page_number(page, baseline->weight)});
    VEC_EACH (const struct planned_configmap, configmap, &pr->product->configmaps) {
        const struct layer *layer =
            layer_create(pr->arena, configmap->ns, configmap->name, configmap->weight);
        PAGE_ADD(page, layer->weight > baseline->weight ? "raised" : "not_raised",
                 {"id", layer->id}, {"weight", page_number(page, layer->weight)},
                 {"side", layer_compare(layer, baseline) < 0 ? STR("before") : STR("after")});
    }
}

static void add_guards(struct pull_request *pr)
{
    size_t count = 0;
    VEC_EACH (const struct planned_configmap, configmap, &pr->product->configmaps) {
        VEC_EACH (const struct guard, guard, &configmap->guards) {
            if (count == 0)
                page_add(&pr->page, "guards", NULL);
            if (count++ < MAX_ROWS)
                PAGE_ADD(&pr->page, "guard", {"name", configmap->name},
                         {"data_key", str_of(kinds[guard->kind].data_key)}, {"rule", guard->text},
                         {"source", guard_origin_text(pr->arena, pr->migration, guard)},
                         {"without", example_text(pr->arena, &guard->flips)});
        }
    }
    if (count == 0 && pr->migration->proved)
        page_add(&pr->page, "no_guards", NULL);
    add_overflow(pr, count, MAX_ROWS);
}

static void add_hazards(struct pull_request *pr)
{
    if (pr->hazards.count)
        page_add(&pr->page, "hazards", NULL);
    for (size_t i = 0; i < pr->hazards.count && i < MAX_HAZARDS; i++) {
        const struct hazard *hazard = &pr->migration->hazards.items[pr->hazards.items[i]];
        PAGE_ADD(&pr->page, "hazard", {"example", example_text(pr->arena, &hazard->example)},
                 {"remedy", phrase_text(pr->arena, hazard->remedy)});
    }
    add_overflow(pr, pr->hazards.count, MAX_HAZARDS);
}

static void add_proof(struct pull_request *pr)
{
    const struct migration *migration = pr->migration;
    page_add(&pr->page, migration->proved ? "proof" : "no_proof", NULL);
    VEC_EACH (const struct phrase, phrase, &migration->covered)
        PAGE_ADD(&pr->page, "sentence", {"text", phrase_text(pr->arena, *phrase)});
    if (migration->assumed.count)
        page_add(&pr->page, "assumed", NULL);
    VEC_EACH (const struct phrase, phrase, &migration->assumed)
        PAGE_ADD(&pr->page, "sentence", {"text", phrase_text(pr->arena, *phrase)});
}

/* What a command must be told in order to read the cluster as migrate read the baseline. */
static struct str source_options_text(struct arena *arena, const struct migration *migration)
{
    struct buf words = {arena};
    struct str baseline = migration_baseline_id(arena, migration);
    if (!str_is(baseline, BASELINE_NAMESPACE "/" BASELINE_NAME)) {
        buf_puts(&words, " --baseline ");
        escape_shell(&words, baseline);
    }
    if (migration->kvs_separator.len) {
        buf_puts(&words, " --kvs-separator ");
        escape_shell(&words, migration->kvs_separator);
    }
    return buf_str(&words);
}

static void add_commands(struct pull_request *pr)
{
    struct page *page = &pr->page;
    const struct product *product = pr->product;
    bool in_repo = pr->migration->commit.len > 0;
    const struct hole holes[] = {
        {"folder", str_of(product_folder(pr->arena, product))},
        {"source_options", source_options_text(pr->arena, pr->migration)},
        {"chart", in_repo ? STR("--repo \"$CHART_REPO\"") : STR("\"$CHART_FILE\"")},
        {"file", origin_text(pr->arena, pr->migration)},
        {0},
    };
    page_add(page, "commands", NULL);
    page_add(page, in_repo ? "repo_variables" : "file_variables", holes);
    page_add(page, "apply", NULL);
    PAGE_ADD(page, "namespace", {"namespace", product->ns});
    page_add(page, needs_server_side_apply(pr->migration, product) ? "server_side" : "client_side",
             holes);
    page_add(page, "verify", holes);
    if (product->tests.count)
        page_add(page, "test", holes);
    page_add(page, "clean_up", NULL);
    page_add(page, in_repo ? "clean_up_repo" : "clean_up_file", NULL);
    if (pr->migration->rendered)
        page_add(page, "rendered", NULL);
    page_add(page, "roll_back", holes);
}

int emit_pull_request(struct str *out, struct arena *arena, const struct migration *migration,
                      struct stage *stage, const struct product *product, struct diags *diags)
{
    struct arena scratch = {0};
    struct pull_request pr = {.arena = &scratch,
                              .page = page_start(&scratch, embedded_pull_request_md, escapes),
                              .migration = migration,
                              .product = product};
    const struct hole common[] = {
        {"product", product->name},
        {"configmaps_word", str_of(plural(product->configmaps.count, "ConfigMap", "ConfigMaps"))},
        {0},
    };
    pr.page.common = common;
    size_t index = (size_t)(product - migration->products.items);
    pr.moved = query_product_entries(stage, index, true);
    pr.kept = query_product_entries(stage, index, false);
    pr.hazards = query_product_hazards(stage, index);

    add_introduction(&pr);
    add_configmaps(&pr);
    add_entries(&pr, &pr.moved, "moves", "move");
    add_entries(&pr, &pr.kept, "stays", "stay");
    add_history(&pr);
    add_weights(&pr);
    add_guards(&pr);
    if (migration->proved)
        add_hazards(&pr);
    add_proof(&pr);
    if (migration->proved)
        add_commands(&pr);

    int status = stage_status(stage, diags) < 0 ? -1 : page_finish(out, arena, &pr.page, diags);
    arena_release(&scratch);
    return status;
}
