#include "base/duration.h"
#include "base/timestamp.h"
#include "cli/chart_change.h"
#include "cli/proof_options.h"
#include "cli/rollout_input.h"
#include "plan/verify.h"
#include "rollout/gate.h"

#include <stdio.h>

#define DEFAULT_STABLE_FOR "24h"

static const struct option options[] = {
    {"cluster", "DUMP", "every ConfigMap of one site; repeat it for each site", .repeatable = true,
     .required = true},
    {"stable-for", "TIME",
     "how long the ConfigMaps must have been accepted: 0, 90s, 30m, 2d, 1h30m "
     "(default " DEFAULT_STABLE_FOR ")"},
    {"strict", NULL, "close the gate on a warning too, such as a hot-fix"},
    {0},
};

static int read_clock(struct gate *gate, const struct invocation *run)
{
    const char *text = option_value(run, "stable-for");
    if (duration_parse(&gate->stable_for, str_of(text ? text : DEFAULT_STABLE_FOR)))
        return timestamp_now(&gate->now, run->diags);
    diag_error(run->diags, NO_LOCATION, "usage", "--stable-for cannot read '%s'", text);
    return diag_fix(run->diags, "write 0, or whole numbers with d, h, m or s, as in 1h30m");
}

static enum gate_result check_gate(const struct gate *gate, const struct invocation *run,
                                   const site_vec *sites)
{
    enum gate_result result = GATE_OPEN;
    gate_review_chart(gate);
    VEC_EACH (const struct site, site, sites) {
        enum gate_result here = gate_check_site(gate, site);
        result = here < result ? here : result;
    }
    if (option_given(run, "strict") && diag_count(run->diags, SEVERITY_WARNING))
        return GATE_CLOSED;
    /* Any other error is the prover disputing itself, which casts doubt on the proof. */
    return result == GATE_OPEN && diag_count(run->diags, SEVERITY_ERROR) ? GATE_UNDECIDED : result;
}

static const char *commit_message(struct arena *arena, const char *product)
{
    return str_printf(arena,
                      "Take the etcd-sync rules of %s out of the baseline\n\n"
                      "Its own ConfigMaps hold them now. Every installation needs those\n"
                      "before it gets this chart.\n",
                      product)
        .ptr;
}

static int hand_over(struct invocation *run, const struct rollout_input *input,
                     const struct current_chart *current)
{
    struct rollout_product cut = {
        .entries = lines_of_product(&input->prover, &current->chart, input->product)};
    struct chart cleaned;
    struct str patch;
    if (verify_cut(&cleaned, run->arena, &(struct rollout){&current->chart, {&cut, 1}},
                   run->diags) < 0 ||
        current_chart_patch(&patch, run, current, cleaned.bytes) < 0)
        return -1;
    size_t site_count = input->sites.count, line_count = cut.entries.count;
    diag_note(run->diags, NO_LOCATION, "gate-open",
              "proved for %zu %s, in every remaining state: %zu %s of %s can leave the chart",
              site_count, plural(site_count, "site", "sites"), line_count,
              plural(line_count, "line", "lines"), input->product_name);
    if (option_given(run, "branch"))
        return current_chart_commit(run, current, cleaned.bytes,
                                    commit_message(run->arena, input->product_name));
    if (patch.len)
        diag_set_fix(run->diags, "give the patch to: %s",
                     current_chart_apply_command(run->arena, current).ptr);
    fwrite(patch.ptr, 1, patch.len, stdout);
    return 0;
}

static enum exit_status run_cleanup(struct invocation *run)
{
    struct rollout_input input;
    struct current_chart current;
    struct gate gate = {.chart = &current.chart};
    if (read_clock(&gate, run) < 0 || rollout_input_read(&input, run) < 0)
        return STATUS_BAD_INPUT;
    int status = current_chart_read(&current, run, &input.migration);
    if (status < 0)
        return status == CHART_REJECTED ? STATUS_FINDING : STATUS_BAD_INPUT;
    gate.prover = input.prover;
    gate.product = input.product;

    enum gate_result result = check_gate(&gate, run, &input.sites);
    if (result == GATE_OPEN)
        return hand_over(run, &input, &current) < 0 ? STATUS_BAD_INPUT : STATUS_OK;
    diag_note(run->diags, NO_LOCATION, "gate-closed",
              "the gate is closed: the lines of %s stay in the chart", input.product_name);
    return result == GATE_CLOSED ? STATUS_FINDING : STATUS_UNDECIDED;
}

const struct command cmd_cleanup = {
    .name = "cleanup",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "take a product's lines out of the chart, once every site is ready",
    .description =
        "Prints a patch for 'git apply' that removes the product's lines, and the headings that "
        "they leave empty, from the chart as it is now: in git, or in FILE.\n\n"
        "The gate opens only if, on each site, the product's ConfigMaps have been accepted for "
        "--stable-for, the baseline is there, no source is rejected, and a fresh proof from the "
        "live layers holds for every remaining state of the rollout, reading and switch setting. "
        "Otherwise it gives every reason and prints no patch; the status is 1, or 3 if a proof is "
        "undecided. It warns wherever a live baseline differs from git. SOURCE_DATE_EPOCH sets the "
        "time.",
    .examples = "# Two sites, and a patch\n"
                "syncrules cleanup --plan out --product argocd --cluster east.yaml --cluster "
                "west.yaml > cleanup.patch\n"
                "# A branch instead, after two days\n"
                "syncrules cleanup --plan out --product argocd --cluster east.yaml --stable-for 2d "
                "--branch clean-argocd\n",
    .options = {rollout_options, options, chart_change_options, proof_options},
    .run = run_cleanup,
};
