#include "base/file.h"
#include "cli/baseline.h"
#include "cli/load.h"
#include "cli/migrate_summary.h"
#include "cli/other_layers.h"
#include "cli/product_option.h"
#include "cli/proof_options.h"
#include "cli/rounds.h"
#include "cli/terminal.h"
#include "emit/files.h"
#include "emit/manifests.h"
#include "emit/product_branches.h"
#include "emit/wording.h"
#include "plan/plan.h"
#include "plan/product_tests.h"
#include "plan/proof_scope.h"
#include "plan/verify.h"
#include "snapshot/compile.h"
#include "snapshot/json.h"
#include "stage/stage.h"

static const struct option options[] = {
    {"output", "OUT", "the folder to write; an earlier run's is replaced whole", 'o',
     .required = true},
    {"with", "SOURCE", "layers that are already in the cluster; they join the proof",
     .repeatable = true},
    {"only", "PRODUCT", "plan and prove every product, but write and cut only this one"},
    {"max-guards", "N",
     "keep an entry in the baseline if it needs more guards than this (default 8)"},
    {"branches", NULL, "also commit each product's manifests to the new branch syncrules/NAME"},
    {"reading", "NAMES", "the reading to compile the snapshot for; the proof always covers all"},
    {0},
};

/* What the stages hand each other. */
struct job {
    struct invocation *run;
    struct arena *arena;
    struct diags *diags;
    struct plan_options plan;
    unsigned reading;
    struct outdir *outdir;
    struct chart chart;
    struct stage *stage;
    struct migration migration; /* as last read from the stage */
    size_t only;                /* a product, or NO_INDEX */
    struct rollout rollout;     /* of the products that are written, from their emitted text */
    struct chart cleaned;
    struct ruleset end_state;
};

static int read_options(struct job *job)
{
    int64_t max_guards = DEFAULT_MAX_GUARDS;
    if (option_number(&max_guards, job->run, "max-guards") < 0 ||
        load_budget(&job->plan.budget, job->run) < 0)
        return -1;
    job->plan.max_guards = (size_t)max_guards;
    const char *reading = option_value(job->run, "reading");
    return reading && strcmp(reading, "all") != 0
               ? reading_parse(&job->reading, str_of(reading), job->diags)
               : 0;
}

static int stage_inventory(struct job *job, struct migration *inventory)
{
    const char *old_plan = outdir_previous(job->outdir, "plan.json");
    if (old_plan &&
        rounds_carry_over(inventory, job->arena, old_plan, &job->plan.others, job->diags) < 0)
        return -1;
    if (stage_create(&job->stage, job->arena, job->diags) < 0 ||
        stage_put_inventory(job->stage, inventory, job->diags) < 0)
        return -1;
    return stage_read(&job->migration, job->arena, job->stage, job->diags);
}

static int read_back_manifests(struct job *job)
{
    const struct migration *migration = &job->migration;
    size_t count = migration->products.count;
    struct rollout_product *emitted = ARENA_ARRAY(job->arena, struct rollout_product, count);
    job->rollout = (struct rollout){&job->chart, {emitted, count, count}, job->plan.others};
    for (size_t i = 0; i < count; i++) {
        const struct product *product = &migration->products.items[i];
        const char *file =
            path_join(job->arena, product_folder(job->arena, product), "configmap.yaml");
        emitted[i].name = product->name;
        if (product->configmaps.count &&
            verify_read_manifest(&emitted[i].configmaps, job->arena,
                                 emit_configmaps(job->arena, migration, product), file,
                                 migration->kvs_separator, job->diags) < 0)
            return -1;
    }
    for (size_t i = 0; i < migration->entries.count; i++)
        if (migration->entries.items[i].moved)
            VEC_PUSH(job->arena, &emitted[migration->entries.items[i].product].entries, i);
    return 0;
}

static int prove(struct job *job)
{
    if (read_back_manifests(job) < 0)
        return -1;
    struct rollout_proof proof =
        rollout_prove(job->arena, &job->rollout, job->plan.budget, job->diags);
    if (proof.result != PROOF_SAME) {
        diag_error(job->diags, (struct location){job->chart.file}, "not-proved",
                   "the plan is not proved, so nothing was written: %.*s", STR_ARG(proof.failure));
        return diag_fix(
            job->diags, "%s",
            proof.result == PROOF_UNDECIDED
                ? "simplify the rules there, or raise --budget"
                : "this is a bug in syncrules; meanwhile, claim those lines for the platform");
    }
    /* One product alone is one of the states that were proved. */
    if (job->only != NO_INDEX) {
        job->rollout.products.items += job->only;
        job->rollout.products.count = 1;
    }
    if (verify_cut(&job->cleaned, job->arena, &job->rollout, job->diags) < 0)
        return -1;
    job->end_state = rollout_end_state(job->arena, &job->rollout, &job->cleaned);
    job->migration.proved = true;
    describe_proof_scope(&job->migration, job->arena);
    return 0;
}

static const struct product *only_product(const struct job *job)
{
    return job->only == NO_INDEX ? NULL : &job->migration.products.items[job->only];
}

/* The files are made from what the stage holds, which must give the very text that was proved. */
static int stage_plan(struct job *job)
{
    struct migration proved = job->migration;
    if (stage_put_plan(job->stage, &proved, job->diags) < 0 ||
        stage_read(&job->migration, job->arena, job->stage, job->diags) < 0)
        return -1;
    for (size_t i = 0; i < proved.products.count; i++) {
        const struct product *product = &proved.products.items[i];
        if (product->configmaps.count &&
            !str_eq(
                emit_configmaps(job->arena, &proved, product),
                emit_configmaps(job->arena, &job->migration, &job->migration.products.items[i])))
            return diag_error(job->diags, NO_LOCATION, "internal-error",
                              "the staging database changed the plan of %.*s",
                              STR_ARG(product->name));
    }
    return 0;
}

static int collect_files(out_file_vec *files, struct job *job)
{
    struct arena *arena = job->arena;
    struct str separator = job->migration.kvs_separator, snapshot, database;
    if (emit_files(files, arena, &job->migration, only_product(job), job->diags) < 0 ||
        snapshot_compile(&snapshot, arena, &job->end_state, job->reading, separator, job->diags) <
            0 ||
        stage_serialize(&database, arena, job->stage, job->diags) < 0)
        return -1;
    VEC_PUSH(arena, files, (struct file_content){"baseline/" CHART_FILE_NAME, job->cleaned.bytes});
    VEC_PUSH(arena, files, (struct file_content){"snapshot.bin", snapshot});
    VEC_PUSH(arena, files,
             (struct file_content){"snapshot.json", snapshot_json_write(arena, &job->end_state,
                                                                        job->reading, separator)});
    VEC_PUSH(arena, files, (struct file_content){STAGE_FILE_NAME, database});
    return 0;
}

static int write_everything(struct job *job)
{
    const char *repo = option_value(job->run, "repo"), *rev = option_value(job->run, "rev");
    struct branch_defaults defaults = {repo ? repo : ".", rev ? rev : "HEAD"};
    branch_vec branches = {0};
    out_file_vec files = {0};
    if (collect_files(&files, job) < 0)
        return -1;
    if (option_given(job->run, "branches") &&
        product_branches(&branches, job->arena, &job->migration, only_product(job), &defaults,
                         job->diags) < 0)
        return -1;
    if (outdir_commit(job->outdir, &files, job->diags) < 0 ||
        branches_create(&branches, job->diags) < 0)
        return -1;

    print_migrate_summary(job->arena, &job->migration, only_product(job),
                          option_value(job->run, "output"));
    VEC_EACH (const struct branch, branch, &branches)
        print_line(stdout, COLOUR_NONE, "Branch %s in %s: %s", branch->name, branch->repo_name,
                   branch_outcome_text(branch->outcome));
    return 0;
}

static enum exit_status run_migrate(struct invocation *run)
{
    struct job job = {run, run->arena, run->diags};
    struct migration inventory;
    int read = read_options(&job) < 0 ? -1 : baseline_take_inventory(&inventory, &job.chart, run);
    if (read < 0)
        return read == CHART_REJECTED ? STATUS_FINDING : STATUS_BAD_INPUT;
    enum exit_status status = load_other_layers(&job.plan.others, run, &job.chart);
    if (status != STATUS_OK)
        return status;
    if (outdir_open(&job.outdir, job.arena, option_value(run, "output"), job.diags) < 0 ||
        stage_inventory(&job, &inventory) < 0 ||
        option_product(&job.only, run, "only", &job.migration) < 0)
        return STATUS_BAD_INPUT;

    plan_migration(&job.migration, job.arena, &job.plan, job.diags);
    if (prove(&job) < 0)
        return STATUS_UNDECIDED;
    find_product_tests(&job.migration, job.arena, &job.end_state, job.plan.budget, job.diags);
    /* An error here is the prover disputing itself, which casts doubt on the proof too. */
    if (diag_count(job.diags, SEVERITY_ERROR))
        return STATUS_UNDECIDED;
    return stage_plan(&job) < 0 || write_everything(&job) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
}

const struct command cmd_migrate = {
    .name = "migrate",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "split the baseline into one ConfigMap for each product, and prove it safe",
    .description =
        "Reads the baseline from a chart in git, or from FILE: a manifest, a template or a cluster "
        "dump. It groups the entries by product, plans a split that replicates the same keys in "
        "every state of the rollout, proves the text that it emits, and writes the manifests, the "
        "cleaned chart, a report and the end state's snapshot to OUT.\n\n"
        "An entry that cannot move safely stays in the baseline, with the reason. If the plan "
        "cannot "
        "be proved, nothing is written and the status is 3.",
    .examples = "# The chart in this repository\n"
                "syncrules migrate --products products.yaml -o out\n"
                "# Free the lines under a switch that is on everywhere, and commit a branch for "
                "each product\n"
                "syncrules migrate --products products.yaml --assume devops.enabled=true "
                "--branches -o out\n"
                "# A second round, on top of what the cluster has by now\n"
                "syncrules migrate --products products.yaml --with cluster.yaml -o out\n",
    .options = {options, baseline_options, chart_options, source_options, proof_options},
    .run = run_migrate,
};
