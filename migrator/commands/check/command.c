#include "cli/shared_options.h"
#include "commands/check/annotations.h"
#include "commands/check/check.h"
#include "commands/check/print.h"

static enum exit_status run_check(struct invocation *run)
{
    if (option_given(run, "list-codes")) {
        print_lint_codes(run->arena);
        return STATUS_OK;
    }
    if (!run->operands.count) {
        diag_error(run->diags, NO_LOCATION, "usage", "check needs SOURCE...");
        diag_fix(run->diags, "see 'syncrules check --help'");
        return STATUS_BAD_INPUT;
    }
    struct check_request request = {.input = input_options_of(run),
                                    .sources = run->operands,
                                    .with = option_values(run, "with"),
                                    .disabled = option_values(run, "disable"),
                                    .failing = option_given(run, "strict") ? SEVERITY_WARNING
                                                                           : SEVERITY_ERROR};
    struct loaded loaded;
    enum exit_status status = check_sources(&loaded, run->arena, &request, run->diags);
    if (option_is(run, "format", "json")) {
        print_check_json(run->diags, &loaded.sources);
    } else if (option_is(run, "format", "junit")) {
        print_check_junit(run->diags, &loaded.sources, request.failing);
    } else if (option_is(run, "format", "sarif")) {
        print_sarif(run->diags, run->operands.items[0], status != STATUS_BAD_INPUT);
    } else if (option_is(run, "format", "github")) {
        print_github_annotations(run->diags);
        /* The runner reads stderr for commands too, and would obey a "##[...]" in a rule. */
        run->diags->list.count = 0;
    } else {
        print_check_text(run->diags, &loaded.sources, option_given(run, "verbose"));
    }
    return status;
}

static const struct option options[] = {
    {"with", "SOURCE",
     "layers to check them among, such as a cluster's dump; a SOURCE replaces its namesake there",
     .repeatable = true},
    {"verbose", NULL, "list the notes, and every source"},
    {"format", "text|json|junit|sarif|github", "the form of the report (default: text)"},
    {"disable", "CODE,...", "switch these lints off", .repeatable = true},
    {"list-codes", NULL, "list the lints, and check nothing"},
    {0},
};

const struct command cmd_check = {
    .name = "check",
    .operands = "SOURCE...",
    .max_operands = ANY_NUMBER,
    .summary = "validate rule ConfigMaps, and lint them",
    .description =
        "Says which sources etcd-sync would accept, and reports every cause of a rejection. Then "
        "it looks for rules that are valid but probably wrong. Give it the baseline as well, so "
        "that it sees your rules among the others.\n\n"
        "Errors end it with status 1, warnings only with --strict, and notes never.",
    .examples = "# Check a team's rules beside the baseline\n"
                "syncrules check rules baseline.yaml\n"
                "# An edit, among the layers that the cluster has now\n"
                "syncrules check rules --with cluster.yaml\n"
                "# Fail a GitHub Actions job on any warning, with annotations\n"
                "syncrules check rules --strict --format github\n"
                "# Check what is in the cluster\n"
                "kubectl get configmaps -A -o yaml | syncrules check - --disable open-prefix\n",
    .options = {options, source_options, reading_options, chart_options},
    .run = run_check,
};
