#include "cli/shared_options.h"
#include "cli/terminal.h"
#include "commands/rollback/print.h"

static enum exit_status run_rollback(struct invocation *run)
{
    struct rollback_request request = {.way = option_value(run, "way"),
                                       .patch_only = option_is(run, "format", "patch")};
    if (rollout_request_of(&request.rollout, run) < 0)
        return STATUS_BAD_INPUT;
    struct rollback_report report;
    enum exit_status status = roll_back(&report, run->arena, &request, run->diags);
    if (!report.rollback)
        return status;
    if (request.patch_only)
        print_bytes(report.patch);
    else if (option_is(run, "format", "json"))
        print_rollback_json(run->arena, &report);
    else
        print_rollback_script(run->arena, &report);
    return status;
}

static const struct option options[] = {
    {"product", "NAME", "one of the plan's products", .required = true},
    {"way", "delete|unlabel|restore",
     "how the script takes the ConfigMaps back (default: the first that is proved)"},
    {"format", "text|json|patch",
     "a shell script, JSON, or only the patch that restores the chart (default text)"},
    {0},
};

const struct command cmd_rollback = {
    .name = "rollback",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "print the proved way back for a product",
    .description =
        "Prints a shell script with the three ways to take a product's ConfigMaps back: delete "
        "them, remove their label, or restore their previous content. Only the steps that are safe "
        "now are commands; the others are comments, with the reason. Where Helm, Argo CD or Flux "
        "owns a ConfigMap, it says what to change there instead.\n\n"
        "After a clean-up the rules exist nowhere else, so the script first puts them back in the "
        "chart, in git or in FILE. Upgrade every site and run it again: the ConfigMaps go only "
        "once "
        "each --cluster shows the rules in its live baseline. The status is 1 if a step would "
        "change replication or what is in force is unknown, and 3 if its proof is undecided.",
    .examples = "# Read the steps, then take those that are due\n"
                "syncrules rollback --plan out --product argocd --cluster east.yaml > back.sh\n"
                "sh back.sh\n"
                "# Only put the lines back\n"
                "syncrules rollback --plan out --product argocd --format patch | git apply\n",
    .options = {rollout_options, options, chart_change_options, proof_options},
    .run = run_rollback,
};
