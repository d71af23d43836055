#include "base/escape.h"
#include "cli/branch_report.h"
#include "cli/shared_options.h"
#include "cli/terminal.h"
#include "commands/refresh/refresh.h"

/* On stderr, so that stdout is a patch and nothing else. */
static void print_summary(const struct refresh_report *report, bool written)
{
    VEC_EACH (const struct refreshed_file, file, &report->files)
        if (file->added || file->dropped)
            print_line(stderr, COLOUR_NONE, "%s: %zu %s added, %zu dropped", file->path,
                       file->added, plural(file->added, "guard", "guards"), file->dropped);
    print_line(stderr, report->files.count && !written ? COLOUR_YELLOW : COLOUR_GREEN,
               "Proved: %s, %zu migrated %s as one unsplit baseline would after this edit.%s",
               !report->files.count ? "with no change"
               : written            ? "as now written"
                                    : "with this patch",
               report->layer_count, plural(report->layer_count, "layer acts", "layers act"),
               report->files.count && !written ? " Apply it with --write." : "");
}

static enum exit_status run_refresh(struct invocation *run)
{
    struct refresh_request request = {.input = input_options_of(run),
                                      .sources = run->operands,
                                      .with = option_values(run, "with"),
                                      .from = option_value(run, "from"),
                                      .to = option_value(run, "to"),
                                      .write = option_given(run, "write"),
                                      .branches = option_given(run, "branches")};
    if (option_budget(&request.budget, run) < 0)
        return STATUS_BAD_INPUT;
    struct refresh_report report;
    enum exit_status status = refresh(&report, run->arena, &request, run->diags);
    if (!report.proved)
        return status;
    VEC_EACH (struct repository_change, change, &report.changes) {
        if (request.branches)
            print_branch(stdout, run->arena, &change->branch, NULL);
        else if (!request.write && request.sources.count)
            print_bytes(buf_str(&change->patch));
        else if (!request.write)
            printf("git -C %s apply <<'END OF PATCH' || exit\n%sEND OF PATCH\n",
                   escaped(run->arena, escape_shell, str_of(change->top)),
                   buf_str(&change->patch).ptr);
    }
    status = heed_diags(run, status);
    fflush(stdout);
    print_diags(run->diags);
    print_summary(&report, request.write || request.branches);
    return status;
}

static const struct option options[] = {
    {"from", "OLD", "the baseline, or another team's layer, before the edit", .required = true},
    {"to", "NEW", "the same after the edit", .required = true},
    {"with", "SOURCE", "further layers, whose files are left alone", .repeatable = true},
    {"write", NULL, "apply the patch instead of printing it"},
    {"branches", NULL,
     "commit it instead, to the branch " BRANCH_PREFIX "refresh of each repository",
     .excludes = "write"},
    {0},
};

const struct command cmd_refresh = {
    .name = "refresh",
    .operands = "[SOURCE...]",
    .max_operands = ANY_NUMBER,
    .summary = "make the migrated layers follow an edit of the baseline",
    .description =
        "A line that is added to the baseline does not reach a layer that is asked before it, and "
        "a guard does not follow its original. This works out the guards that make the migrated "
        "layers act as one unsplit baseline would, proves the result, and prints it as a patch. A "
        "team's own lines, comments and overrides are kept.\n\n"
        "Without a SOURCE it takes what every product of products.yaml deploys, and prints a "
        "script with one patch for each repository.\n\n"
        "The status is 0 if nothing is left to change, 1 if there is a patch or no guard will do, "
        "and 3 if the budget ran out.",
    .examples =
        "# Does this pull request to the chart need a change in the products' rules?\n"
        "syncrules refresh --from chart:main:charts/etcd-sync --to chart:HEAD:charts/etcd-sync\n"
        "# A team follows an upgrade of etcd-sync\n"
        "syncrules refresh rules --from git:HEAD:baseline.yaml --to baseline.yaml --write\n",
    .options = {options, proof_options, source_options, chart_options},
    .run = run_refresh,
};
