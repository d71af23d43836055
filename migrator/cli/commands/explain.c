#include "cli/output/explanation.h"
#include "cli/shared_options.h"

static enum exit_status run_explain(struct invocation *run)
{
    struct explain_request request = {.decider = decider_request_of(run),
                                      .key = run->operands.items[0],
                                      .value = option_value(run, "value"),
                                      .value_file = option_value(run, "value-file")};
    if (request.value && request.value_file) {
        diag_error(run->diags, NO_LOCATION, "usage", "--value and --value-file are both given");
        diag_fix(run->diags, "keep one of them");
        return STATUS_BAD_INPUT;
    }
    struct explanation explanation;
    enum exit_status status = explain_key(&explanation, run->arena, &request, run->diags);
    if (status == STATUS_OK && option_is(run, "format", "json"))
        print_explanation_json(run->arena, &explanation);
    else if (status == STATUS_OK)
        print_explanation_text(run->arena, &explanation);
    return status;
}

static const struct option options[] = {
    {"value", "TEXT", "the value of the PUT, for kvs rules (default: not known)"},
    {"value-file", "FILE", "the same, as the bytes of a file"},
    {"format", "text|json", "the form of the answer (default: text)"},
    {0},
};

const struct command cmd_explain = {
    .name = "explain",
    .operands = "KEY",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "show one key's way through the layers",
    .description =
        "For a PUT and for a DELETE of KEY, lists each layer that is asked, every rule that "
        "matches, which one decides and which are shadowed. Then it says whether the key "
        "is in the pre-sync scope. The value is never printed.",
    .examples =
        "# Why is this Secret not on the standby?\n"
        "syncrules explain /registry/secrets/argocd/repo --rules baseline.yaml --rules rules\n"
        "# The same for a value that a kvs rule may match\n"
        "syncrules explain /registry/secrets/ci/token --rules rules --value helm.sh/release.v1\n",
    .options = {decider_options, options, source_options, reading_options, chart_options},
    .run = run_explain,
};
