#include "commands/cleanup/cleanup.h"

#include "load/baseline.h"
#include "load/sites.h"
#include "plan/verify.h"
#include "rollout/gate.h"
#include "sites/current_chart.h"

static enum gate_result check_gate(const struct gate *gate, const site_vec *sites, bool strict,
                                   struct diags *diags)
{
    enum gate_result result = gate_check(gate, sites);
    if (strict && diag_count(diags, SEVERITY_WARNING))
        return GATE_CLOSED;
    /* Any other error is the prover disputing itself, which casts doubt on the proof. */
    return result == GATE_OPEN && diag_count(diags, SEVERITY_ERROR) ? GATE_UNDECIDED : result;
}

/* "argocd, olm and tekton". */
static const char *product_names(struct arena *arena, const struct rollout_input *input)
{
    struct buf names = {arena};
    VEC_EACH (const size_t, product, &input->products)
        buf_printf(&names, "%s%.*s",
                   !names.len                              ? ""
                   : product == VEC_LAST(&input->products) ? " and "
                                                           : ", ",
                   STR_ARG(input->migration.products.items[*product].name));
    return buf_str(&names).ptr;
}

/* Leaves out each product that keeps the gate closed by itself, and says why. If none is ready,
 * those that are applied stay, or else the first, so that the gate gives their reasons. */
static void choose_ready(struct gate *gate, struct rollout_input *input,
                         const struct cleanup_request *request)
{
    struct arena *arena = gate->prover.arena;
    struct diags *diags = gate->prover.diags, waiting = diags_aside(diags);
    index_vec ready = {0}, applied = {0};
    str_vec not_applied = {0};
    VEC_EACH (size_t, product, &input->products) {
        struct diags reasons = diags_aside(diags);
        struct gate alone = *gate;
        alone.products = (index_vec){product, 1};
        alone.prover.diags = &reasons;
        if (check_gate(&alone, &input->sites, request->strict, &reasons) == GATE_OPEN) {
            VEC_PUSH(arena, &ready, *product);
            continue;
        }
        const struct diag *gravest = reasons.list.items;
        VEC_EACH (const struct diag, reason, &reasons.list)
            gravest = reason->severity > gravest->severity ? reason : gravest;
        struct str name = input->migration.products.items[*product].name;
        if (strcmp(gravest->code, "not-applied") == 0) {
            VEC_PUSH(arena, &not_applied, name);
            continue;
        }
        VEC_PUSH(arena, &applied, *product);
        diag_note(&waiting, gravest->loc, "not-ready", "%s stays for now: %s", name.ptr,
                  gravest->message.ptr);
    }
    if (not_applied.count)
        diag_note(diags, NO_LOCATION, "not-ready",
                  "not yet applied on every site, and staying for now: %s",
                  str_join(arena, &not_applied, ", ").ptr);
    if (ready.count)
        diags_append(diags, &waiting);
    index_vec first = {input->products.items, input->products.count > 0};
    gate->products = input->products = ready.count ? ready : applied.count ? applied : first;
}

/* The gate of all is the usual case, and costs one proof. */
static void take_all(struct gate *gate, struct rollout_input *input,
                     const struct cleanup_request *request)
{
    struct diags reasons = diags_aside(gate->prover.diags);
    index_vec planned = {0};
    for (size_t i = 0; i < input->migration.products.count; i++) {
        if (input->planned.layers[i].count)
            VEC_PUSH(gate->prover.arena, &planned, i);
        if (lines_of_product(&gate->prover, gate->chart, i).count)
            VEC_PUSH(gate->prover.arena, &input->products, i);
    }
    gate->products = input->products = input->products.count ? input->products : planned;
    struct gate trial = *gate;
    trial.prover.diags = &reasons;
    if (check_gate(&trial, &input->sites, request->strict, &reasons) != GATE_OPEN)
        choose_ready(gate, input, request);
}

static const char *commit_message(struct arena *arena, const struct rollout_input *input)
{
    return str_printf(arena,
                      "Take the etcd-sync rules of %s out of the baseline\n\n"
                      "%s own ConfigMaps hold them now. Every installation needs those\n"
                      "before it gets this chart.\n",
                      product_names(arena, input), plural(input->products.count, "Its", "Their"))
        .ptr;
}

static int hand_over(struct str *patch, struct arena *arena, const struct rollout_request *request,
                     const struct rollout_input *input, const struct current_chart *current,
                     struct diags *diags)
{
    struct rollout_product cut = {0};
    VEC_EACH (const size_t, product, &input->products) {
        index_vec lines = lines_of_product(&input->prover, &current->chart, *product);
        VEC_EACH (const size_t, line, &lines)
            VEC_PUSH(arena, &cut.entries, *line);
    }
    struct chart cleaned;
    if (verify_cut(&cleaned, arena, &(struct rollout){&current->chart, {&cut, 1}}, diags) < 0)
        return -1;
    size_t site_count = input->sites.count, line_count = cut.entries.count;
    diag_note(diags, NO_LOCATION, "gate-open",
              "proved for %zu %s, in every remaining state: %zu %s of %s can leave the chart",
              site_count, plural(site_count, "site", "sites"), line_count,
              plural(line_count, "line", "lines"), product_names(arena, input));
    if (request->branch)
        return current_chart_commit(arena, request, current, cleaned.bytes,
                                    commit_message(arena, input), diags);
    if (line_count)
        diag_set_fix(diags, "give the patch to: %s",
                     current_chart_apply_command(arena, current).ptr);
    return current_chart_patch(patch, arena, current, cleaned.bytes, diags);
}

enum exit_status cleanup(struct str *patch, struct arena *arena,
                         const struct cleanup_request *request, struct diags *diags)
{
    const struct rollout_request *rollout = &request->rollout;
    struct rollout_input input;
    struct current_chart current;
    *patch = STR("");
    if (rollout_input_read(&input, arena, rollout, diags) < 0)
        return STATUS_BAD_INPUT;
    int read = current_chart_read(&current, arena, rollout, &input.migration, diags);
    if (read < 0)
        return status_of_chart(read);

    diags_raise(diags, 0, "uncommitted");
    if (current_chart_require_file(&current, diags) < 0)
        return STATUS_BAD_INPUT;
    if (!input.sites.count) {
        diag_error(diags, NO_LOCATION, "usage", "cleanup needs --cluster DUMP");
        diag_set_fix(diags, "give one for each site, or name each site's dump in products.yaml");
        return STATUS_BAD_INPUT;
    }
    VEC_EACH (struct site, site, &input.sites)
        if (site_render(site, arena, &current.chart, &input.migration, diags) < 0)
            return STATUS_BAD_INPUT;

    struct gate gate = {.prover = input.prover,
                        .chart = &current.chart,
                        .products = input.products,
                        .stable_for = request->stable_for};
    if (!rollout->products.count)
        take_all(&gate, &input, request);
    enum gate_result result = check_gate(&gate, &input.sites, request->strict, diags);
    if (result == GATE_OPEN)
        return hand_over(patch, arena, rollout, &input, &current, diags) < 0 ? STATUS_BAD_INPUT
                                                                             : STATUS_OK;
    diag_note(diags, NO_LOCATION, "gate-closed",
              "the gate is closed: the lines of %s stay in the chart",
              product_names(arena, &input));
    return result == GATE_CLOSED ? STATUS_FINDING : STATUS_UNDECIDED;
}
