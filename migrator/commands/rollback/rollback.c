#include "commands/rollback/rollback.h"

#include "base/escape.h"
#include "base/file.h"
#include "load/baseline.h"
#include "load/sites.h"
#include "pages/wording.h"
#include "sites/current_chart.h"

bool rollback_is_ready(const struct rollback *rollback, enum way way)
{
    return !rollback->obstacles.count && rollback->ways[way].proof.result == PROOF_SAME;
}

/* 1 if there is a chart. In an emergency, one that nobody named may be missing. */
static int read_chart(struct current_chart *current, struct arena *arena,
                      const struct rollback_request *request, const struct migration *migration,
                      struct diags *diags)
{
    struct diags found = diags_aside(diags);
    int status = current_chart_read(current, arena, &request->rollout, migration, &found);
    if (status == 0 || current_chart_is_named(&request->rollout) || request->patch_only) {
        diags_append(diags, &found);
        return status < 0 ? status : 1;
    }
    diag_warning(diags, NO_LOCATION, "no-chart", "today's chart is not known: %.*s",
                 STR_ARG(VEC_LAST(&found.list)->message));
    diag_set_fix(diags, "name it with --repo, or as FILE");
    return 0;
}

static enum way choose_way(const char *name, const struct rollback *rollback)
{
    for (enum way way = 0; way < WAY_COUNT; way++)
        if (name ? strcmp(name, way_name(way)) == 0
                 : rollback->ways[way].proof.result == PROOF_SAME)
            return way;
    return WAY_RESTORE;
}

/* Not apply, which would keep a data key that someone has patched in. It strips an owner's marks,
 * so it is only for what has no deployer. */
static struct str replace_command(struct arena *arena, const char *plan,
                                  const struct product *product)
{
    const char *folder = path_join(arena, plan, product_folder(arena, product));
    return str_printf(arena, "kubectl replace -k %s", escaped(arena, escape_shell, str_of(folder)));
}

static int hand_over_lines(struct rollback_report *report, struct arena *arena,
                           const struct rollout_request *request,
                           const struct current_chart *current, struct diags *diags)
{
    struct str bytes = report->rollback->restored_bytes;
    report->apply_command = current_chart_apply_command(arena, current);
    if (current_chart_patch(&report->patch, arena, current, bytes, diags) < 0)
        return -1;
    struct str message = str_printf(arena,
                                    "Put the etcd-sync rules of %s back in the baseline\n\n"
                                    "Every installation needs this chart before it loses the\n"
                                    "product's own ConfigMaps.\n",
                                    report->product);
    return report->branch ? current_chart_commit(arena, request, current, bytes, message.ptr, diags)
                          : 0;
}

static const char *fix_for(const struct rollback *rollback, const struct rollout_proof *failed)
{

    if (rollback->values_differ)
        return "upgrade one of the two charts there, so that both have the same values";
    if (failed == &rollback->restore)
        return "have the ConfigMaps applied as planned first; or, if the rules were dropped on "
               "purpose, leave them out";
    return "make the team's edit in the chart too, and upgrade every site";
}

static enum exit_status judge(struct diags *diags, const struct rollback *rollback,
                              const struct rollout_proof *proof, const char *step)
{
    if (proof->result == PROOF_SAME)
        return STATUS_OK;
    bool differs = proof->result == PROOF_DIFFERENT;
    if (!differs && rollback->in_doubt) {
        diag_error(diags, NO_LOCATION, "unknown-layer", "%s is not proved: %.*s", step,
                   STR_ARG(proof->failure));
        diag_set_fix(diags,
                     "mend that and dump again, or give the site's last snapshot.json as "
                     "--previous; --accept unknown-layer leaves out any layer but the baseline");
        return STATUS_FINDING;
    }
    if (!differs) {
        report_undecided(diags, NO_LOCATION, step, *proof);
        return STATUS_UNDECIDED;
    }
    diag_error(diags, NO_LOCATION, "unsafe-rollback", "%s would change replication: %.*s", step,
               STR_ARG(proof->failure));
    diag_set_fix(diags, "%s", fix_for(rollback, proof));
    return STATUS_FINDING;
}

enum exit_status roll_back(struct rollback_report *out, struct arena *arena,
                           const struct rollback_request *request, struct diags *diags)
{
    const struct rollout_request *rollout = &request->rollout;
    struct rollout_input input;
    struct current_chart current;
    struct rollback *rollback = ARENA_NEW(arena, struct rollback);
    *out = (struct rollback_report){0};
    if (rollout_input_read(&input, arena, rollout, diags) < 0)
        return STATUS_BAD_INPUT;
    if (input.products.count > 1) {
        diag_error(diags, NO_LOCATION, "usage", "rollback takes one product at a time");
        diag_set_fix(diags, "run it for each, with fresh dumps");
        return STATUS_BAD_INPUT;
    }
    const struct product *product = &input.migration.products.items[input.products.items[0]];
    int has_chart = read_chart(&current, arena, request, &input.migration, diags);
    if (has_chart < 0)
        return status_of_chart(has_chart);
    diags_raise(diags, 0, "uncommitted");
    if (has_chart && (current_chart_require_file(&current, diags) < 0 ||
                      chart_require_no_doubt(&current.chart, diags) < 0))
        return STATUS_BAD_INPUT;
    VEC_EACH (struct site, site, &input.sites)
        if (has_chart && site_render(site, arena, &current.chart, &input.migration, diags) < 0)
            return STATUS_BAD_INPUT;
    if (rollback_plan(rollback, &input.prover, input.products.items[0],
                      has_chart ? &current.chart : NULL, &input.sites) < 0)
        return STATUS_BAD_INPUT;

    struct rollback_report report = {
        .rollback = rollback,
        .product = str_copy(arena, product->name).ptr,
        .has_sites = input.sites.count > 0,
        .way = choose_way(request->way, rollback),
        .has_chart = has_chart,
        .branch = rollout->branch,
        .replace_command = replace_command(arena, rollout->plan, product),
    };
    enum exit_status status = judge(diags, rollback, &rollback->restore, "restoring the baseline");
    status = status == STATUS_OK && diags_at_risk(diags) ? STATUS_FINDING : status;
    if (status == STATUS_OK && rollback->missing.count &&
        hand_over_lines(&report, arena, rollout, &current, diags) < 0)
        return STATUS_BAD_INPUT;
    if (status == STATUS_OK)
        status =
            judge(diags, rollback, &rollback->ways[report.way].proof, "taking the ConfigMaps back");
    if (!rollback->missing.count && (report.branch || request->patch_only))
        diag_note(diags, NO_LOCATION, "nothing-to-restore", "the chart has every rule of %s",
                  report.product);
    *out = report;
    return status;
}
