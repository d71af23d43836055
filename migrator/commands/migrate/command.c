#include "cli/shared_options.h"
#include "commands/migrate/print.h"
#include "load/sources.h"
#include "plan/options.h"

static enum exit_status run_migrate(struct invocation *run)
{
    struct migrate_request request = {.inventory = inventory_request_of(run),
                                      .output = option_value(run, "output"),
                                      .only = option_value(run, "only"),
                                      .language = language_named(option_value(run, "lang")),
                                      .branches = option_given(run, "branches")};
    struct input_options *input = &request.inventory.input;
    request.inventory.dumps.takes_every_site = true;
    if (option_is(run, "reading", "all")) {
        input->reading = NULL;
        diag_warning(run->diags, NO_LOCATION, "one-reading",
                     "a snapshot holds one reading, so with --reading all it is compiled for the "
                     "default reading; the proof always covers all");
        diag_set_fix(run->diags, "leave out --reading, or name the reading for the snapshot");
    }
    int64_t max_guards = DEFAULT_MAX_GUARDS;
    if (option_number(&max_guards, run, "max-guards") < 0 ||
        option_budget(&request.budget, run) < 0 ||
        load_reading(&request.reading, input, run->diags) < 0)
        return STATUS_BAD_INPUT;
    request.max_guards = (size_t)max_guards;

    struct migrate_result result;
    enum exit_status status = migrate(&result, run->arena, &request, run->diags);
    if (status == STATUS_OK)
        print_migrate_summary(run->arena, &result, request.output);
    return status;
}

static const struct option options[] = {
    {"output", "OUT", "the folder to write; an earlier run's is replaced whole", 'o',
     .required = true},
    {"with", "SOURCE",
     "layers that are already in the cluster; they join the proof. With a live baseline, it counts "
     "as a --cluster",
     .repeatable = true},
    {"only", "PRODUCT", "plan and prove every product, but write and cut only this one"},
    {"max-guards", "N",
     "keep an entry in the baseline if it needs more guards than this (default 8)"},
    {"branches", NULL, "also commit each product's manifests to the new branch syncrules/NAME"},
    {"reading", "NAMES", "the reading to compile the snapshot for; the proof always covers all"},
    {0},
};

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
                "syncrules migrate -o out\n"
                "# Free the lines under a switch that is on everywhere, and commit a branch for "
                "each product\n"
                "syncrules migrate --assume devops.enabled=true "
                "--branches -o out\n"
                "# A second round, or any plan that must hold on what each site really runs\n"
                "syncrules migrate --cluster east.yaml --cluster "
                "west.yaml -o out\n",
    .options = {options, baseline_options, chart_options, site_options, proof_options,
                language_options},
    .run = run_migrate,
};
