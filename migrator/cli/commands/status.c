#include "cli/output/status_report.h"
#include "cli/shared_options.h"

static enum exit_status run_status(struct invocation *run)
{
    struct status_request request = {.input = input_options_of(run),
                                     .sources = run->operands,
                                     .plan = option_value(run, "plan"),
                                     .strict = option_given(run, "strict")};
    struct status_report report;
    enum exit_status status = status_survey(&report, run->arena, &request, run->diags);
    if (status != STATUS_BAD_INPUT)
        (option_is(run, "format", "json") ? print_status_json : print_status_text)(run->arena,
                                                                                   &report);
    return status;
}

static const struct option status_options[] = {
    {"plan", "OUT", "also show each product's progress through the plan that migrate wrote there"},
    {"format", "text|json", "how to print the report (default text)"},
    {0},
};

const struct command cmd_status = {
    .name = "status",
    .operands = "SOURCE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "show a cluster's layers, and diagnose them",
    .description =
        "Reads a dump of a cluster's ConfigMaps and lists the layers in the order in which they "
        "are asked, each with its state. It then gives the cause and the next command for a "
        "source that is rejected, has no status, has a stale one, or loses to an earlier layer. "
        "With --previous it also finds a deleted source that is still in effect.\n\n"
        "The status is 1 if a source is rejected, or a product has drifted from the plan. "
        "With --strict, a missing or stale status counts too.",
    .examples = "# Is everything accepted? With managed fields, more stale statuses show\n"
                "kubectl get configmaps -A -o yaml --show-managed-fields | syncrules status -\n"
                "# How far has the migration come?\n"
                "syncrules status cluster.yaml --plan out\n",
    .options = {status_options, source_options, reading_options, chart_options},
    .run = run_status,
};
