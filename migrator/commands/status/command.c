#include "cli/shared_options.h"
#include "commands/status/print.h"

static enum exit_status run_status(struct invocation *run)
{
    struct status_request request = {.input = input_options_of(run),
                                     .sources = run->operands,
                                     .dumps = dump_request_of(run),
                                     .plan = option_value(run, "plan"),

                                     .products = option_values(run, "product"),
                                     .strict = option_given(run, "strict")};
    if (request.products.count && !request.plan) {
        diag_error(run->diags, NO_LOCATION, "usage", "--product needs --plan");
        diag_set_fix(run->diags, "see 'syncrules status --help'");
        return STATUS_BAD_INPUT;
    }
    if (option_budget(&request.budget, run) < 0)
        return STATUS_BAD_INPUT;
    struct status_report report;
    enum exit_status status = status_survey(&report, run->arena, &request, run->diags);
    if (status == STATUS_BAD_INPUT || !report.sites.count) /* none if the chart is rejected */
        return status;
    if (option_is(run, "format", "json"))
        print_status_json(run->arena, &report);
    else
        print_status_text(run->arena, &report, heed_diags(run, status));
    return status;
}

static const struct option status_options[] = {
    {"plan", "OUT", "also show each product's progress through the plan that migrate wrote there"},
    {"product", "NAME",
     "with --plan: end with status 0 only if applying this product now is proved safe on every "
     "site",
     .repeatable = true},
    {"repo", "PATH",
     "with --plan: the chart's git repository, which tells lines that were cleaned up from lines "
     "that are switched off"},
    {"rev", "REV", "the revision that holds the chart as it is now (default: HEAD)"},
    {"path", "PATH", "the chart file, or its folder, in the repository (default: the plan's)"},
    {"format", "text|json", "how to print the report (default text)"},
    {0},
};

const struct command cmd_status = {
    .name = "status",
    .operands = "SOURCE...",
    .max_operands = ANY_NUMBER,
    .summary = "show the sites' layers, diagnose them, and gate an apply",
    .description =
        "Reads a dump of a cluster's ConfigMaps and lists the layers in the order in which they "
        "are asked, each with its state. It then gives the cause and the next command for a "
        "source that is rejected, has no status, has a stale one, or loses to an earlier layer. "
        "With --previous it also finds a deleted source that is still in effect.\n\n"
        "Each --cluster is a site, and so is each SOURCE if several hold the baseline. With --plan "
        "it shows products against sites, and proves for each that applying it there now changes "
        "nothing.\n\n"
        "The status is 1 if a source is rejected, a product has drifted from the plan, or one that "
        "is still to be applied cannot be; and 3 if that proof is undecided. "
        "With --strict, a missing or stale status counts too.",
    .examples = "# Is everything accepted? With managed fields, more stale statuses show\n"
                "kubectl get configmaps -A -o yaml --show-managed-fields | syncrules status -\n"
                "# How far has the migration come?\n"
                "syncrules status east.yaml west.yaml --plan out\n"
                "# Apply only if that is safe here\n"
                "syncrules status cluster.yaml --plan out --product argocd && kubectl apply -k "
                "out/products/argocd\n",
    .options = {status_options, site_options, reading_options, chart_options, proof_options},
    .run = run_status,
};
