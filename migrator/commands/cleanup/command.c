#include "base/duration.h"
#include "cli/shared_options.h"
#include "cli/terminal.h"
#include "commands/cleanup/cleanup.h"

#define DEFAULT_STABLE_FOR "24h"

static int read_stable_for(struct cleanup_request *request, const struct invocation *run)
{
    const char *text = option_value(run, "stable-for");
    if (duration_parse(&request->stable_for, str_of(text ? text : DEFAULT_STABLE_FOR)))
        return 0;
    diag_error(run->diags, NO_LOCATION, "usage", "--stable-for cannot read '%s'", text);
    return diag_fix(run->diags, "write 0, or whole numbers with d, h, m or s, as in 1h30m");
}

static enum exit_status run_cleanup(struct invocation *run)
{
    struct cleanup_request request = {.strict = option_given(run, "strict")};
    if (read_stable_for(&request, run) < 0 || rollout_request_of(&request.rollout, run) < 0)
        return STATUS_BAD_INPUT;
    if (!request.rollout.products.count && !option_given(run, "all")) {
        diag_error(run->diags, NO_LOCATION, "usage", "cleanup needs --product NAME, or --all");
        diag_set_fix(run->diags, "see 'syncrules cleanup --help'");
        return STATUS_BAD_INPUT;
    }
    struct str patch;
    enum exit_status status = cleanup(&patch, run->arena, &request, run->diags);
    print_bytes(patch);
    return status;
}

static const struct option options[] = {
    {"product", "NAME", "one of the plan's products; repeat it to clean up several in one patch",
     .repeatable = true},
    {"all", NULL, "take every product that is ready", .excludes = "product"},
    {"stable-for", "TIME",
     "how long the ConfigMaps must have been accepted when the dump was taken: 0, 90s, 30m, 2d, "
     "1h30m "
     "(default " DEFAULT_STABLE_FOR ")"},
    {"strict", NULL, "close the gate on a warning too"},
    {0},
};

const struct command cmd_cleanup = {
    .name = "cleanup",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "take products' lines out of the chart, once every site is ready",
    .description =
        "Prints a patch for 'git apply' that removes the products' lines, and the headings that "
        "they leave empty, from the chart as it is now: in git, or in FILE.\n\n"
        "The gate opens only if, on every site of the plan, their ConfigMaps have been accepted "
        "for --stable-for, the baseline is there without a hot-fix, the version in force of every "
        "source is known, and a fresh proof from the live layers holds for every remaining state "
        "of the rollout, reading and switch setting. Otherwise it gives every reason and prints no "
        "patch; the status is 1, or 3 if a proof is undecided. A dump counts as taken at "
        "its file's time, or at SOURCE_DATE_EPOCH if that is earlier.",
    .examples = "# Two sites, and a patch\n"
                "syncrules cleanup --plan out --product argocd --cluster east.yaml --cluster "
                "west.yaml > cleanup.patch\n"
                "# Two products on a branch, after two days\n"
                "syncrules cleanup --plan out --product argocd --product olm --cluster east.yaml "
                "--stable-for 2d "
                "--branch clean\n",
    .options = {rollout_options, options, chart_change_options, proof_options},
    .run = run_cleanup,
};
