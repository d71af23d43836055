#include "commands/status/status.h"

#include "base/escape.h"
#include "load/baseline.h"
#include "load/sites.h"
#include "load/stored_plan.h"
#include "rollout/charts_on_site.h"
#include "rollout/hot_fixes.h"
#include "rollout/premises.h"
#include "sites/current_chart.h"
#include "sites/rollout_input.h"

static void add_option(struct buf *words, const char *name, const char *value)
{
    if (value)
        buf_printf(words, "%s--%s %s", words->len ? " " : "", name,
                   escaped(words->arena, escape_shell, str_of(value)));
}

/* The arguments that give explain the same rules. */
static struct str rules_arguments(struct arena *arena, const struct input_options *input,
                                  const argument_vec *sources, bool has_rejection)
{
    struct buf words = {arena};
    VEC_EACH (const char *const, source, sources)
        add_option(&words, "rules", *source);
    add_option(&words, "baseline", input->baseline);
    if (input_is_opaque(input))
        buf_puts(&words, " --kvs-opaque");
    else
        add_option(&words, "kvs-separator", input->kvs_separator);
    add_option(&words, "previous", input->previous);
    add_option(&words, "reading", input->reading);
    if (has_rejection || input->skip_rejected)
        buf_puts(&words, " --skip-rejected");
    return buf_str(&words);
}

static bool has_bad_diagnosis(const struct site_status *site, const struct dump *dump, bool strict)
{
    bool excused = dump->input.previous || dump->input.skip_rejected;
    VEC_EACH (const struct diagnosis, diagnosis, &site->diagnoses) {
        enum severity severity = symptom_severity(diagnosis->symptom);
        if (strict ? severity >= SEVERITY_WARNING : severity == SEVERITY_ERROR && !excused)
            return true;
    }
    return false;
}

static int survey_site(struct site_status *out, struct arena *arena, const struct dump *dump,
                       struct diags *diags)
{
    bool has_rejection = false;
    VEC_EACH (const struct source, source, &dump->loaded.sources)
        has_rejection |= source->status == SOURCE_REJECTED && !dump->input.previous;
    *out = (struct site_status){
        .name = dump->site.name,
        .loaded = dump->loaded,
        .rules_arguments = rules_arguments(arena, &dump->input, &dump->arguments, has_rejection)};
    struct diagnosed_site cluster = {.sources = &dump->loaded.sources,
                                     .set = &dump->loaded.set,
                                     .unloaded = &dump->loaded.unloaded,
                                     .reading = dump->loaded.reading,
                                     .kvs_separator = dump->loaded.kvs_separator,
                                     .rules_arguments = out->rules_arguments};
    return diagnose(&out->diagnoses, arena, &cluster, diags);
}

/* The gate before an apply. */
static enum exit_status judge_apply(const struct prover *prover, const struct progress *progress)
{
    const struct rollout_proof *proof = &progress->apply;
    if (proof->result == PROOF_SAME)
        return STATUS_OK;
    struct location loc = site_location(prover->site, NULL);
    struct str name = prover->planned->migration->products.items[progress->product].name;
    if (proof->result == PROOF_DIFFERENT) {
        diag_error(prover->diags, loc, "unsafe-apply",
                   "applying %.*s here would change replication: %.*s", STR_ARG(name),
                   STR_ARG(proof->failure));
        diag_set_fix(prover->diags, "plan again: 'syncrules migrate --cluster' with this dump");
        return STATUS_FINDING;
    }
    const char *step = str_printf(prover->arena, "applying %.*s here", STR_ARG(name)).ptr;
    if (!apply_doubt(prover, progress->product).len) {
        report_undecided(prover->diags, loc, step, *proof);
        return STATUS_UNDECIDED;
    }
    diag_error(prover->diags, loc, "unknown-layer", "%s is not proved: %.*s", step,
               STR_ARG(proof->failure));
    diag_set_fix(
        prover->diags,
        "see to that and dump again; --previous supplies the version in force of a source");
    return STATUS_FINDING;
}

/* A definite "no" outranks an open question. */
static enum exit_status worse(enum exit_status a, enum exit_status b)
{
    return a == STATUS_FINDING || b == STATUS_OK ? a : b;
}

/* The gate has compared the values before any clean-up that today's chart shows. */
static enum exit_status check_values_seen(const struct prover *prover, size_t product)
{
    bool unchecked = false;
    VEC_EACH (const struct planned_layer, layer, &prover->planned->layers[product])
        unchecked |= layer->values_unchecked && !prover->chart;
    if (!unchecked)
        return STATUS_OK;
    int status =
        diag_risk(prover->diags, site_location(prover->site, NULL), "values-unchecked",
                  "the chart of %.*s has lines on that the baseline lacks; a dump cannot tell "
                  "whether they were cleaned up, or etcd-sync's chart has them off",
                  STR_ARG(prover->planned->migration->products.items[product].name));
    diag_set_fix(prover->diags, "name etcd-sync's repository with --repo");
    return status < 0 ? STATUS_UNDECIDED : STATUS_OK;
}

static enum exit_status judge_products(const struct prover *prover, const progress_vec *products,
                                       const index_vec *named)
{
    enum exit_status status = STATUS_OK;
    VEC_EACH (const struct progress, progress, products) {
        if (named->count ? index_vec_has(named, progress->product)
                         : progress->state == PROGRESS_NOT_APPLIED)
            status = worse(status, judge_apply(prover, progress));
        if (!named->count && progress->state == PROGRESS_DRIFTED)
            status = STATUS_FINDING;
        if (!named->count &&
            !charts_check_values(prover->planned, prover->site, progress->product, prover->diags))
            status = STATUS_FINDING;
        if (progress->state == PROGRESS_CLEANED_UP)
            status = worse(status, check_values_seen(prover, progress->product));
        report_if_changed(prover, progress->product, progress->applied);
    }
    report_retired(prover);
    return status;
}

static int read_plan(struct planned *planned, index_vec *named, struct input_options *input,
                     struct arena *arena, const struct status_request *request, struct diags *diags)
{
    struct migration *migration = ARENA_NEW(arena, struct migration);
    if (stored_plan_read(migration, arena, request->plan, input, diags) < 0 ||
        expect_kvs_option(input->kvs_separator, migration->kvs_separator, diags) < 0 ||
        planned_create(planned, arena, migration, diags) < 0)
        return -1;
    return planned_products_find(named, arena, planned, &request->products, diags);
}

static enum exit_status read_dumps(dump_vec *dumps, struct arena *arena,
                                   const struct input_options *input,
                                   const struct status_request *request,
                                   const struct migration *plan, struct diags *diags)
{
    struct dump_request wanted = request->dumps;
    wanted.sites = plan ? plan->sites : (planned_site_vec){0};
    wanted.takes_every_site = !request->sources.count && !wanted.clusters.count;
    enum exit_status status = dumps_read(dumps, arena, input, &request->sources, &wanted, diags);
    if (status != STATUS_BAD_INPUT && !dumps->count) {
        diag_error(diags, NO_LOCATION, "usage", "status needs SOURCE..., or --cluster");
        diag_set_fix(diags, "give a dump, or name each site's in products.yaml and give --plan");
        return STATUS_BAD_INPUT;
    }
    /* That the last source is gone is just what --previous is there to show. */
    VEC_EACH (const struct dump, dump, dumps)
        if (!dump->input.previous)
            status = require_sources(&dump->loaded, &dump->arguments, status, diags);
    if (status != STATUS_BAD_INPUT)
        dumps_check_times(dumps, diags);
    return status;
}

/* One that nobody has named may be missing, unless a site's values have to be rendered. */
static enum exit_status read_chart(struct prover *prover, dump_vec *dumps,
                                   const struct status_request *request)
{
    const struct migration *plan = prover->planned->migration;
    struct rollout_request naming = {.input = request->input};
    bool is_named = current_chart_is_named(&naming), has_values = false;
    VEC_EACH (const struct dump, dump, dumps)
        has_values |= dump->site.declared && dump->site.declared->has_values;
    struct diags found = diags_aside(prover->diags);
    naming.file = is_named || plan->commit.len ? NULL : plan->file.ptr;
    struct current_chart *current = ARENA_NEW(prover->arena, struct current_chart);
    int read = current_chart_read(current, prover->arena, &naming, plan, &found);
    if (read < 0 && !is_named && !has_values)
        return STATUS_OK;
    diags_append(prover->diags, &found);
    prover->chart = &current->chart;
    VEC_EACH (struct dump, dump, dumps)
        read = read < 0
                   ? read
                   : site_render(&dump->site, prover->arena, prover->chart, plan, prover->diags);
    return status_of_chart(read);
}

static void check_hot_fixes(const struct prover *there)
{
    const struct site *site = there->site;
    struct chart planned = migration_chart(there->arena, there->planned->migration);
    const struct chart *chart = there->chart ? there->chart : &planned;
    struct live_baseline live =
        live_baseline_compare(there->arena, site, chart, there->planned->moved);
    hot_fixes_report(there->arena, &live, there->planned, false, there->diags);
}

static enum exit_status judge_plan(struct site_status *site, struct prover *prover,
                                   const struct dump *dump, const index_vec *named)
{
    struct prover there = prover_on_site(prover, &dump->site);
    bool holds = premises_hold(&there, false);
    /* An apply does not touch the baseline, but it counts on the site's values. */
    if (holds && dump->site.baseline && (!named->count || dump->site.rendering))
        check_hot_fixes(&there);
    site->products = progress_of_products(&there);
    return worse(holds ? STATUS_OK : STATUS_FINDING,
                 judge_products(&there, &site->products, named));
}

enum exit_status status_survey(struct status_report *out, struct arena *arena,
                               const struct status_request *request, struct diags *diags)
{
    struct input_options input = request->input;
    struct planned planned = {0};
    index_vec named = {0};
    dump_vec dumps;
    *out = (struct status_report){0};
    if ((request->plan && read_plan(&planned, &named, &input, arena, request, diags) < 0) ||
        read_dumps(&dumps, arena, &input, request, planned.migration, diags) == STATUS_BAD_INPUT)
        return STATUS_BAD_INPUT;
    out->plan = planned.migration;
    out->named = named;

    struct prover prover = {
        .arena = arena, .planned = &planned, .budget = request->budget, .diags = diags};
    enum exit_status status = out->plan ? read_chart(&prover, &dumps, request) : STATUS_OK;
    if (status != STATUS_OK)
        return status;
    VEC_EACH (const struct dump, dump, &dumps) {
        VEC_PUSH(arena, &out->sites, (struct site_status){0});
        struct site_status *site = VEC_LAST(&out->sites);
        if (survey_site(site, arena, dump, diags) < 0)
            return STATUS_BAD_INPUT;
        size_t error_count = diag_count(diags, SEVERITY_ERROR);
        site->status = has_bad_diagnosis(site, dump, request->strict) ? STATUS_FINDING : STATUS_OK;
        if (out->plan)
            site->status = worse(site->status, judge_plan(site, &prover, dump, &named));
        status = worse(status, site->status);
        if (site->status == STATUS_OK && diag_count(diags, SEVERITY_ERROR) > error_count)
            site->status = STATUS_FINDING;
    }
    return status;
}
