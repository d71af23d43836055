#include "base/escape.h"
#include "base/file.h"
#include "cli/chart_change.h"
#include "cli/proof_options.h"
#include "cli/rollback_report.h"
#include "cli/rollout_input.h"
#include "emit/wording.h"

#include <stdio.h>

static const struct option options[] = {
    {"cluster", "DUMP", "every ConfigMap of one site; repeat it for each site", .repeatable = true},
    {"way", "delete|unlabel|restore",
     "how the script takes the ConfigMaps back (default: the first that is proved)"},
    {"format", "text|json|patch",
     "a shell script, JSON, or only the patch that restores the chart (default text)"},
    {0},
};

/* 1 if there is a chart. In an emergency, one that nobody named may be missing. */
static int read_chart(struct current_chart *current, struct invocation *run,
                      const struct migration *migration)
{
    struct invocation quiet = *run;
    quiet.diags = &(struct diags){run->arena};
    int status = current_chart_read(current, &quiet, migration);
    if (status == 0 || current_chart_is_named(run) || option_is(run, "format", "patch")) {
        diags_append(run->diags, quiet.diags);
        return status < 0 ? status : 1;
    }
    diag_warning(run->diags, NO_LOCATION, "no-chart", "today's chart is not known: %.*s",
                 STR_ARG(VEC_LAST(&quiet.diags->list)->message));
    diag_set_fix(run->diags, "name it with --repo, or as FILE");
    return 0;
}

static enum way choose_way(const struct invocation *run, const struct rollback *rollback)
{
    for (enum way way = 0; way < WAY_COUNT; way++)
        if (option_given(run, "way") ? option_is(run, "way", way_name(way))
                                     : rollback->ways[way].proof.result == PROOF_SAME)
            return way;
    return WAY_RESTORE;
}

/* Not apply, which would keep a data key that someone has patched in. */
static struct str undo_command(const struct invocation *run, const struct rollout_input *input)
{
    const struct product *product = &input->migration.products.items[input->product];
    const char *folder =
        path_join(run->arena, option_value(run, "plan"), product_folder(run->arena, product));
    return str_printf(run->arena, "kubectl replace -k %s",
                      escaped(run->arena, escape_shell, str_of(folder)));
}

static int hand_over_lines(struct rollback_report *report, struct invocation *run,
                           const struct current_chart *current)
{
    struct str bytes = report->rollback->restored_bytes;
    report->apply_command = current_chart_apply_command(run->arena, current);
    if (current_chart_patch(&report->patch, run, current, bytes) < 0)
        return -1;
    struct str message = str_printf(run->arena,
                                    "Put the etcd-sync rules of %s back in the baseline\n\n"
                                    "Every installation needs this chart before it loses the\n"
                                    "product's own ConfigMaps.\n",
                                    report->product);
    return report->branch ? current_chart_commit(run, current, bytes, message.ptr) : 0;
}

static enum exit_status judge(struct diags *diags, const struct rollout_proof *proof,
                              const char *step)
{
    if (proof->result == PROOF_SAME)
        return STATUS_OK;
    bool differs = proof->result == PROOF_DIFFERENT;
    diag_error(diags, NO_LOCATION, differs ? "unsafe-rollback" : "undecided", "%s %s: %.*s", step,
               differs ? "would change replication" : "is not proved", STR_ARG(proof->failure));
    diag_set_fix(diags, differs ? "undo the edit that this depends on, or choose another --way"
                                : "simplify the rules there, or raise --budget");
    return differs ? STATUS_FINDING : STATUS_UNDECIDED;
}

static enum exit_status run_rollback(struct invocation *run)
{
    struct rollout_input input;
    struct current_chart current;
    struct rollback rollback;
    if (rollout_input_read(&input, run) < 0)
        return STATUS_BAD_INPUT;
    int has_chart = read_chart(&current, run, &input.migration);
    if (has_chart == CHART_REJECTED)
        return STATUS_FINDING;
    if (has_chart < 0 || rollback_plan(&rollback, &input.prover, input.product,
                                       has_chart ? &current.chart : NULL, &input.sites) < 0)
        return STATUS_BAD_INPUT;

    struct rollback_report report = {&rollback,
                                     input.product_name,
                                     choose_way(run, &rollback),
                                     has_chart > 0,
                                     .branch = option_value(run, "branch"),
                                     .undo_command = undo_command(run, &input)};
    enum exit_status status = judge(run->diags, &rollback.restore, "restoring the baseline");
    if (status == STATUS_OK && rollback.missing.count &&
        hand_over_lines(&report, run, &current) < 0)
        return STATUS_BAD_INPUT;
    if (status == STATUS_OK)
        status = judge(run->diags, &rollback.ways[report.way].proof, "taking the ConfigMaps back");

    if (!rollback.missing.count && (report.branch || option_is(run, "format", "patch")))
        diag_note(run->diags, NO_LOCATION, "nothing-to-restore", "the chart has every rule of %s",
                  report.product);

    if (option_is(run, "format", "json"))
        print_rollback_json(run->arena, &report);
    else if (!option_is(run, "format", "patch"))
        print_rollback_script(run->arena, &report);
    else if (report.patch.len)
        fwrite(report.patch.ptr, 1, report.patch.len, stdout);
    return status;
}

const struct command cmd_rollback = {
    .name = "rollback",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "print the proved way back for a product",
    .description =
        "Prints a shell script with the three ways to take a product's ConfigMaps back: delete "
        "them, remove their label, or restore their previous content. Only the steps that are safe "
        "now are commands; the others are comments, with the reason.\n\n"
        "After a clean-up the rules exist nowhere else, so the script first puts them back in the "
        "chart, in git or in FILE. Upgrade every site and run it again: the ConfigMaps go only "
        "once "
        "each --cluster shows the rules in its live baseline. The status is 1 if a step would "
        "change replication, and 3 if its proof is undecided.",
    .examples = "# Read the steps, then take those that are due\n"
                "syncrules rollback --plan out --product argocd --cluster east.yaml > back.sh\n"
                "sh back.sh\n"
                "# Only put the lines back\n"
                "syncrules rollback --plan out --product argocd --format patch | git apply\n",
    .options = {rollout_options, options, chart_change_options, proof_options},
    .run = run_rollback,
};
