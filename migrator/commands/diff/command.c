#include "cli/shared_options.h"
#include "commands/diff/print.h"

static enum exit_status run_diff(struct invocation *run)
{
    struct diff_request request = {
        .input = input_options_of(run),
        .sides = {run->operands.items[BEFORE],
                  run->operands.count > AFTER ? run->operands.items[AFTER] : NULL},
        .applied = option_values(run, "apply"),
        .with = option_values(run, "with"),
        .keys = option_value(run, "keys")};
    if (!request.sides[AFTER] == !request.applied.count) {
        diag_error(run->diags, NO_LOCATION, "usage", "diff needs OLD NEW, or DUMP --apply SOURCE");
        diag_set_fix(run->diags, "see 'syncrules diff --help'");
        return STATUS_BAD_INPUT;
    }
    if (option_budget(&request.budget, run) < 0)
        return STATUS_BAD_INPUT;
    struct diff_report report;
    enum exit_status status = diff_sources(&report, run->arena, &request, run->diags);
    if (!report.diff)
        return status;
    if (option_is(run, "format", "json"))
        print_diff_json(run->arena, &report);
    else if (option_is(run, "format", "markdown"))
        print_diff_markdown(run->arena, &report);
    else
        print_diff_text(run->arena, &report);
    return status;
}

static const struct option options[] = {
    {"apply", "SOURCE",
     "in place of NEW: manifests that are to be applied to the site that OLD is a dump of",
     .repeatable = true},
    {"with", "SOURCE", "layers that stand on both sides, such as the baseline", .repeatable = true},
    {"reading", "NAMES",
     "prove only this reading: default, or names with commas between them (default: all)"},
    {"keys", "DUMP", "count the real keys that each change touches"},
    {"format", "text|json|markdown", "how to print the result"},
    {0},
};

const struct command cmd_diff = {
    .name = "diff",
    .operands = "OLD [NEW]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "prove two rule sets the same, or show how they differ",
    .description =
        "Decides whether two sources act alike on every byte string as key, every value and both "
        "events, and have the same pre-sync list. If they do not, it lists each pair of rules that "
        "disagree once, with a key that shows it.\n\n"
        "With --apply it proves that applying those manifests to a site changes nothing, whichever "
        "of them arrives first.\n\n"
        "The status is 0 for the same, 1 for different, and 3 if that is not known.",
    .examples = "# What does this pull request change?\n"
                "syncrules diff git:main:rules rules --with baseline.yaml\n"
                "# Has a site drifted from the repositories?\n"
                "syncrules diff beijing.yaml site:beijing\n"
                "# Is this release safe there?\n"
                "helm template auth charts/auth | syncrules diff beijing.yaml --apply -\n",
    .options = {options, proof_options, source_options, chart_options},
    .run = run_diff,
};
