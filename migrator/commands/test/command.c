#include "cli/shared_options.h"
#include "commands/test/print.h"

static enum exit_status run_test(struct invocation *run)
{
    struct test_request request = {.decider = decider_request_of(run),
                                   .files = run->operands,
                                   .coverage = option_given(run, "coverage")};
    struct test_report report;
    enum exit_status status = test_rules(&report, run->arena, &request, run->diags);
    if (option_is(run, "format", "json"))
        print_tests_json(run->diags, &report);
    else if (option_is(run, "format", "junit"))
        print_tests_junit(run->diags, &report);
    else
        print_tests_text(run->arena, &report);
    return status;
}

static const struct option options[] = {
    {"format", "text|json|junit", "the form of the report (default: text)"},
    {0},
};

const struct command cmd_test = {
    .name = "test",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "run expected verdicts",
    .description = "Each FILE is YAML with a list named 'tests'. A case has a key (or keyBase64) "
                   "and an action: "
                   "sync, delete or ignore. It may have a name, an event (put, the default, or "
                   "delete), a value "
                   "(or valueBase64), and the source, dataKey and rule that must decide it.\n\n"
                   "A failed case ends it with status 1, and so does a file without cases.",
    .examples = "# Run a team's cases against its rules and the baseline\n"
                "syncrules test tests.yaml --rules rules --rules baseline.yaml\n"
                "# Also list the rules that no case reaches\n"
                "syncrules test tests.yaml --rules rules --coverage\n",
    .options = {decider_options, coverage_options, options, source_options, reading_options,
                chart_options},
    .run = run_test,
};
