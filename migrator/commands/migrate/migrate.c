#include "commands/migrate/migrate.h"

#include "base/file.h"
#include "chart/layout.h"
#include "commands/compile/compile.h"
#include "commands/inventory/safe_names.h"
#include "commands/migrate/branches/branch_proof.h"
#include "commands/migrate/branches/product_branches.h"
#include "commands/migrate/files.h"
#include "commands/migrate/known_findings.h"
#include "commands/migrate/rounds/carried_comments.h"
#include "commands/migrate/rounds/earlier_defaults.h"
#include "commands/migrate/rounds/rounds.h"
#include "commands/migrate/site_views.h"
#include "emit/manifests.h"
#include "emit/rule_sources.h"
#include "load/sites.h"
#include "load/stored_plan.h"
#include "pages/wording.h"
#include "plan/advice.h"
#include "plan/plan.h"
#include "plan/product_tests.h"
#include "plan/proof_scope.h"
#include "plan/verify.h"
#include "ship/chart_files.h"
#include "ship/checks.h"
#include "snapshot/compile.h"
#include "snapshot/json.h"
#include "stage/stage_file.h"

#include <unistd.h>

/* What the stages hand each other. */
struct job {
    const struct migrate_request *request;
    struct arena *arena;
    struct diags *diags;
    struct earlier_round earlier;
    struct stage *stage;
    struct inventory inventory;
    struct site_views sites;
    struct migration migration; /* the inventory's; once planned, as read from the stage */
    struct plan_options options;
    size_t only;                   /* a product, or NO_INDEX */
    source_vec *manifests;         /* by product, parsed from their emitted text */
    struct rollout whole, rollout; /* of all products, and of those that are written */
    struct chart cleaned;
    struct ruleset end_state;
    out_file_vec snapshots;
    struct phrase offer;
    branch_vec branches; /* by product; one that gets none has no name */
};

/* Guessed products would move lines that this file keeps for the platform. */
static int refuse_unread_products(struct job *job, const struct input_options *input)
{
    const char *top = checkout_of(job->arena, input_repo(input));
    const char *paths[] = {"products.yml", path_join(job->arena, top, PRODUCTS_FILE),
                           path_join(job->arena, top, "products.yml")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (access(paths[i], F_OK) != 0)
            continue;
        diag_error(job->diags, (struct location){paths[i]}, "usage",
                   "only ./" PRODUCTS_FILE " is read unasked, so the products would be guessed");
        return diag_fix(job->diags, "name this file with --products");
    }
    return 0;
}

static enum exit_status read_input(struct job *job)
{
    const struct inventory_request *request = &job->request->inventory;
    if (!request->input.products && refuse_unread_products(job, &request->input) < 0)
        return STATUS_BAD_INPUT;
    job->stage = stage_create(job->arena);
    enum exit_status status = inventory_take(&job->inventory, job->arena, request, job->diags);

    if (status == STATUS_OK && job->inventory.chart.as_rendered)
        diags_raise(job->diags, 0, "missing-value");
    if (status == STATUS_OK && chart_require_no_doubt(&job->inventory.chart, job->diags) < 0)
        status = STATUS_BAD_INPUT;
    if (status == STATUS_OK &&
        deployments_settle(&job->inventory.migration, job->arena, &job->inventory.input,
                           job->request->branches, job->diags) < 0)
        status = STATUS_BAD_INPUT;
    if (status == STATUS_OK &&
        rounds_open(&job->earlier, job->arena, job->request->output, job->diags) < 0)
        status = STATUS_BAD_INPUT;
    if (status == STATUS_OK)
        status = inventory_add_layers(&job->inventory, job->arena, request, &job->earlier.plan,
                                      job->diags);
    if (status != STATUS_OK)
        return status;
    if (rounds_carry_over(&job->inventory, job->arena, &job->earlier, job->diags) < 0)
        return STATUS_BAD_INPUT;
    status = site_views_create(&job->sites, job->arena, &job->inventory, job->diags);
    bool knows_of_rounds = job->earlier.plan_path || request->with.count || job->request->branches;
    VEC_EACH (const struct planned_site, site, &job->inventory.migration.sites)
        knows_of_rounds |= site->was_dumped;
    if (!knows_of_rounds && deployments_refuse_earlier(&job->inventory.migration, job->arena,
                                                       &job->inventory.input, job->diags) < 0)
        return STATUS_BAD_INPUT;
    if (status == STATUS_OK)
        sites_require_all(&job->earlier.plan.sites, &job->inventory.migration.sites, job->diags);
    return status == STATUS_OK && diags_at_risk(job->diags) ? STATUS_FINDING : status;
}

static int read_back_manifests(struct job *job)
{
    const struct migration *migration = &job->migration;
    size_t count = migration->products.count;
    struct rollout_product *emitted = ARENA_ARRAY(job->arena, struct rollout_product, count);
    job->manifests = ARENA_ARRAY(job->arena, source_vec, count);
    job->rollout =
        (struct rollout){.chart = &job->inventory.chart,
                         .products = {.items = emitted, .count = count, .capacity = count},
                         .others = job->inventory.others.set,
                         .other_charts = job->inventory.earlier_charts,
                         .patterns = job->options.patterns};
    for (size_t i = 0; i < count; i++) {
        const struct product *product = &migration->products.items[i];
        const char *file =
            path_join(job->arena, product_folder(job->arena, product), "configmap.yaml");
        emitted[i].name = product->name;
        if (product->configmaps.count &&
            verify_read_sources(&job->manifests[i], job->arena,
                                emit_configmaps(job->arena, migration, product), file,
                                migration->kvs_separator, job->diags) < 0)
            return -1;
        emitted[i].configmaps = sources_in_force(job->arena, &job->manifests[i]);
    }
    for (size_t i = 0; i < migration->entries.count; i++)
        if (migration->entries.items[i].moved)
            VEC_PUSH(job->arena, &emitted[migration->entries.items[i].product].entries, i);
    return product_charts_read_back(&job->rollout, job->arena, migration, job->diags);
}

/* The planner builds on one version of each of our ConfigMaps, and takes layers as they are dumped.
 * So a site that has another version, or an unsettled layer, can fail a plan without a bug. */
static enum exit_status prove_view(struct job *job, const struct site_view *view)
{
    struct rollout there = site_view_rollout(job->arena, view, &job->rollout);
    struct rollout_proof proof =
        rollout_prove(job->arena, &there, job->request->budget, job->diags);
    if (proof.result == PROOF_SAME)
        return STATUS_OK;
    diag_error(job->diags,
               (struct location){view->site.len ? view->site.ptr : job->inventory.chart.file},
               "not-proved", "the plan is not proved%s, so nothing was written: %.*s",
               view->site.len ? " for this site" : "", STR_ARG(proof.failure));
    if (proof.result == PROOF_DIFFERENT && (view->site.len || view->unsettled.count)) {
        diag_set_fix(job->diags, "bring every site to the same version of that ConfigMap, wait "
                                 "until it is accepted, and dump again");
        return STATUS_FINDING;
    }
    diag_set_fix(job->diags, "%s",
                 proof.result == PROOF_UNDECIDED
                     ? "simplify the rules there, or raise --budget"
                     : "this is a bug in syncrules; meanwhile, claim those lines for the platform");
    return STATUS_UNDECIDED;
}

static const struct product *only_product(const struct job *job)
{
    return job->only == NO_INDEX ? NULL : &job->migration.products.items[job->only];
}

static int prepare_branches(struct job *job)
{
    const struct migration *migration = &job->migration;
    const struct input_options *input = &job->inventory.input;
    size_t count = migration->products.count;
    int status = 0;
    job->branches = (branch_vec){ARENA_ARRAY(job->arena, struct branch, count), count, count};
    for (size_t i = 0; i < count; i++)
        if (is_emitted(&migration->products.items[i], only_product(job)) &&
            product_has_news(&migration->products.items[i]))
            status |=
                product_branch(&job->branches, job->arena, migration, &migration->products.items[i],
                               &job->inventory.chart, input, job->diags);
    struct proved_plan plan = {.migration = migration,
                               .rollout = &job->whole,
                               .views = &job->sites.views,
                               .budget = job->request->budget};
    return status < 0 ? -1 : branches_prove(&job->branches, job->arena, &plan, input, job->diags);
}

static enum exit_status prove(struct job *job)
{
    if (product_charts_add_values(&job->migration, job->arena, &job->inventory.chart, job->diags) <
            0 ||
        earlier_defaults_check(job->arena, &job->migration, &job->inventory.chart,
                               job->earlier.outdir, job->diags) < 0)
        return STATUS_BAD_INPUT;
    if (read_back_manifests(job) < 0 ||
        product_charts_ask_helm(&job->rollout, job->arena, &job->migration, job->diags) < 0)
        return STATUS_UNDECIDED;
    VEC_EACH (const struct site_view, view, &job->sites.views) {
        enum exit_status status = prove_view(job, view);
        if (status != STATUS_OK)
            return status;
    }
    describe_proof_scope(&job->migration, job->arena);
    site_views_describe(&job->migration, job->arena, &job->sites);
    product_charts_describe(&job->migration, job->arena);
    job->whole = job->rollout;
    /* One product alone is one of the states that were proved. */
    if (job->only != NO_INDEX) {
        job->rollout.products.items += job->only;
        job->rollout.products.count = 1;
    }
    if (verify_cut(&job->cleaned, job->arena, &job->rollout, job->diags) < 0)
        return STATUS_UNDECIDED;
    job->end_state = rollout_end_state(job->arena, &job->rollout, &job->cleaned);
    job->migration.proved = true;
    return STATUS_OK;
}

static struct str proved_text(struct arena *arena, const struct migration *migration,
                              const struct product *product)
{
    struct buf text = {arena};
    out_file_vec chart = emit_product_chart(arena, migration, product);
    buf_add(&text, emit_configmaps(arena, migration, product));
    VEC_EACH (const struct file_content, file, &chart)
        buf_add(&text, file->content);
    return buf_str(&text);
}

/* The files are made from what the stage holds, which must give the very text that was proved. */
static int stage_plan(struct job *job)
{
    struct migration proved = job->migration;
    if (stage_put_plan(job->stage, &proved, job->diags) < 0 ||
        stage_read(&job->migration, job->stage, job->diags) < 0)
        return -1;
    for (size_t i = 0; i < proved.products.count; i++) {
        const struct product *product = &proved.products.items[i];
        if (product->configmaps.count &&
            !str_eq(proved_text(job->arena, &proved, product),
                    proved_text(job->arena, &job->migration, &job->migration.products.items[i])))
            return diag_error(job->diags, NO_LOCATION, "internal-error",
                              "the staging database changed the plan of %.*s",
                              STR_ARG(product->name));
    }
    return 0;
}

/* A runtime must know what a kvs line means. So unless --kvs-opaque was typed, the snapshot and the
 * lints go by our syntax, if every line fits it. Gives their separator. */
static struct str guess_kvs_syntax(struct job *job)
{
    struct ruleset split = job->end_state;
    if (!kvs_is_opaque(job->migration.kvs_separator) ||
        job->request->inventory.input.kvs_separator ||
        !ruleset_split_kvs(&split, job->arena, STR("")))
        return job->migration.kvs_separator;
    job->end_state = split;
    for (size_t i = 0; i < job->migration.products.count; i++)
        VEC_EACH (struct source, source, &job->manifests[i])
            layer_split_kvs(&source->layer, job->arena, STR(""));
    return STR("");
}

/* The plan holds whatever such a line comes to, but a snapshot would hold the unfinished text. */
static bool is_filled_in(struct diags *diags)
{
    VEC_EACH (const struct diag, diag, &diags->list) {
        if (!word_is_among(str_of(diag->code), " missing-value unexpanded-variable ") ||
            diag_is_accepted(diags, diag->code))
            continue;
        diag_note(diags, diag->loc, "no-snapshot",
                  "no snapshot was written, as this line is not filled in");
        return false;
    }
    return true;
}

static int collect_snapshots(struct job *job, struct str separator)
{
    job->migration.has_snapshot =
        is_filled_in(job->diags) && snapshot_can_decide(&job->end_state, job->diags);
    if (!job->migration.has_snapshot)
        return 0;
    struct arena *arena = job->arena;
    unsigned reading = job->request->reading;
    struct str binary;
    separator = snapshot_separator(separator);
    if (snapshot_compile(&binary, arena, &job->end_state, reading, separator, job->diags) < 0)
        return -1;
    struct str json = snapshot_json_write(arena, &job->end_state, reading, separator);
    VEC_PUSH(arena, &job->snapshots, (struct file_content){"snapshot.bin", binary});
    VEC_PUSH(arena, &job->snapshots, (struct file_content){"snapshot.json", json});
    return 0;
}

/* A chart's own file is only ever spliced. Any other may be a dump or a rendering. */
static struct str keepable(const struct job *job, struct str bytes)
{
    const struct chart *chart = &job->inventory.chart;
    return chart->root || chart->is_packed || chart->layout->is_template
               ? bytes
               : emit_rule_sources(job->arena, bytes, layer_id(job->arena, chart->ns, chart->name),
                                   job->migration.release_ns);
}

static int collect_files(out_file_vec *files, struct job *job)
{
    struct arena *arena = job->arena;
    struct str database;
    if (emit_files(files, arena, &job->migration, job->stage, only_product(job),
                   job->request->language, job->diags) < 0 ||
        stage_serialize(&database, arena, job->stage, job->diags) < 0)
        return -1;
    VEC_EACH (const struct file_content, snapshot, &job->snapshots)
        VEC_PUSH(arena, files, *snapshot);
    VEC_PUSH(arena, files,
             (struct file_content){"baseline/" CHART_FILE_NAME, keepable(job, job->cleaned.bytes)});
    VEC_PUSH(arena, files, (struct file_content){STAGE_FILE_NAME, database});
    return 0;
}

static int write_everything(struct migrate_result *out, struct job *job)
{
    *out = (struct migrate_result){.migration = job->migration,
                                   .only = only_product(job),
                                   .offer = job->offer,
                                   .branches = job->branches,
                                   .totals = query_totals(job->stage),
                                   .products = query_product_counts(job->stage, false)};
    out_file_vec files = {0};
    if (collect_files(&files, job) < 0 ||
        outdir_commit(job->earlier.outdir, &files, job->diags) < 0)
        return -1;
    VEC_EACH (const struct branch, branch, &job->branches)
        if (branch->name && branch_publish(branch, job->diags) < 0)
            return -1;
    return 0;
}

/* A product that has no lines yet gets an empty ConfigMap to start from, if --only names it. */
static void add_starter(struct job *job)
{
    if (job->only == NO_INDEX)
        return;
    struct product *product = &job->migration.products.items[job->only];
    bool has_lines = product->configmaps.count > 0;
    VEC_EACH (const struct entry, entry, &job->migration.entries)
        has_lines |= entry->product == job->only;
    if (!has_lines)
        VEC_PUSH(job->arena, &product->configmaps,
                 (struct planned_configmap){
                     .ns = product->ns,
                     .name = str_printf(job->arena, "%.*s-rules", STR_ARG(product_stem(product)))});
}

static enum exit_status complete_plan(struct job *job)
{
    add_starter(job);
    carry_comments(&job->migration, job->arena, &job->inventory.others.set, job->earlier.outdir);
    enum exit_status status = prove(job);
    if (status != STATUS_OK)
        return status;
    find_product_tests(&job->migration, job->arena, &job->end_state, &job->options, job->diags);
    struct str separator = guess_kvs_syntax(job);
    find_known_findings(&job->migration, job->arena, job->manifests, &job->end_state, separator,
                        job->options.patterns, job->diags);
    /* An error here is the prover disputing itself, which casts doubt on the proof too. */
    if (diag_count(job->diags, SEVERITY_ERROR))
        return STATUS_UNDECIDED;
    return collect_snapshots(job, separator) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
}

enum exit_status migrate(struct migrate_result *out, struct arena *arena,
                         const struct migrate_request *request, struct diags *diags)
{
    struct job job = {.request = request, .arena = arena, .diags = diags, .only = NO_INDEX};
    enum exit_status status = read_input(&job);
    if (status != STATUS_OK)
        return status;
    job.migration = job.inventory.migration;
    migration_list_entries(&job.migration, arena);
    if (request->only && product_find(&job.only, &job.migration, request->only, diags) < 0)
        return STATUS_BAD_INPUT;
    job.options = (struct plan_options){.others = job.inventory.others.set,
                                        .earlier = job.inventory.earlier_charts,
                                        .views = job.sites.views,
                                        .max_guards = request->max_guards,
                                        .budget = request->budget,
                                        .patterns = pattern_store_create(arena, true)};
    safe_names_choose(&job.migration, arena, &job.options);
    job.migration.bytes = keepable(&job, job.migration.bytes);
    migration_rename_files(&job.migration, arena, request->output, path_relative);
    if (stage_put_inventory(job.stage, &job.migration, diags) < 0)
        return STATUS_BAD_INPUT;

    uint64_t steps = plan_migration(&job.migration, arena, &job.options, diags);
    job.offer = advise(&job.migration, arena, &job.options, steps);
    status = complete_plan(&job);
    if (status != STATUS_OK)
        return status;
    if (request->branches && prepare_branches(&job) < 0)
        return STATUS_BAD_INPUT;
    return stage_plan(&job) < 0 || write_everything(out, &job) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
}
