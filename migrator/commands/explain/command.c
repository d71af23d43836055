#include "cli/json_report.h"
#include "cli/shared_options.h"
#include "commands/explain/print.h"
#include "commands/explain/subject.h"

static int check_usage(const struct explain_request *request, struct diags *diags)
{
    if (!request->key == !request->object) {
        diag_error(diags, NO_LOCATION, "usage", "explain needs either a KEY or --object");
        return diag_fix(diags, "see 'syncrules explain --help'");
    }
    if (!!request->value + !!request->value_file + !!request->backup < 2)
        return 0;
    diag_error(diags, NO_LOCATION, "usage", "%s and %s are both given",
               request->value ? "--value" : "--value-file",
               request->backup ? "--from" : "--value-file");
    return diag_fix(diags, "keep one of them");
}

static enum exit_status run_explain(struct invocation *run)
{
    struct explain_request request = {.decider = decider_request_of(run),
                                      .key = run->operands.count ? run->operands.items[0] : NULL,
                                      .object = option_value(run, "object"),
                                      .value = option_value(run, "value"),
                                      .value_file = option_value(run, "value-file"),
                                      .backup = option_value(run, "from")};
    if (check_usage(&request, run->diags) < 0)
        return STATUS_BAD_INPUT;
    struct explain_report report;
    enum exit_status status = explain_key(&report, run->arena, &request, run->diags);
    if (status != STATUS_OK)
        return status;
    if (option_is(run, "format", "json")) {
        print_json(run->arena,
                   json_put_all(explanation_json(&report.explanation), subject_json(&report)));
    } else {
        print_explanation_text(run->arena, &report.explanation);
        print_subject_text(run->arena, &report);
    }
    return STATUS_OK;
}

static const struct option options[] = {
    {"object", "TYPE/NS/NAME", "an object as kubectl names it, in place of KEY"},
    {"from", "BACKUP",
     "an etcd backup that gives the value, the owners and, by default, the rules"},
    {"value", "TEXT", "the value of the PUT, for kvs rules (default: not known)"},
    {"value-file", "FILE", "the same, as the bytes of a file"},
    {"format", "text|json", "the form of the answer (default: text)"},
    {0},
};

const struct command cmd_explain = {
    .name = "explain",
    .operands = "[KEY]",
    .max_operands = 1,
    .summary = "show one key's way through the layers",
    .description =
        "For a PUT and for a DELETE of KEY, lists each layer that is asked, every rule that "
        "matches, which one decides and which are shadowed. Then it says whether the key "
        "is in the pre-sync scope and, with --from, whether its owners are copied. The value is "
        "never printed.",
    .examples =
        "# Why is this Secret not on the standby?\n"
        "syncrules explain /registry/secrets/argocd/repo --rules baseline.yaml --rules rules\n"
        "# The same by its name, with its value and its owners from a backup\n"
        "syncrules explain --object secret/argocd/repo --from primary.db\n"
        "# The same for a value that a kvs rule may match\n"
        "syncrules explain /registry/secrets/ci/token --rules rules --value helm.sh/release.v1\n",
    .options = {decider_options, options, source_options, reading_options, chart_options},
    .run = run_explain,
};
