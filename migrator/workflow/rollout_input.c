#include "workflow/rollout_input.h"

#include "workflow/sources.h"
#include "workflow/stored_plan.h"

static int expect_option(const char *name, const char *given, struct str planned,
                         struct diags *diags)
{
    if (!given || str_is(planned, given))
        return 0;
    diag_error(
        diags, NO_LOCATION, "plan-mismatch", "--%s is '%s', but the plan was made %s", name, given,
        planned.len ? str_printf(diags->arena, "with '%.*s'", STR_ARG(planned)).ptr : "without it");
    return diag_fix(diags, "leave it out, or run 'syncrules migrate' with it");
}

static int expect_kvs_option(const char *given, struct str planned, struct diags *diags)
{
    bool opaque = kvs_is_opaque(str_of(given));
    if (opaque == kvs_is_opaque(planned))
        return expect_option("kvs-separator", given, planned, diags);
    diag_error(diags, NO_LOCATION, "plan-mismatch", "%s",
               opaque ? "--kvs-opaque is given, but the plan was made without it"
                      : "--kvs-separator is given, but the plan was made with --kvs-opaque");
    return diag_fix(diags, "leave it out, or run 'syncrules migrate' with it");
}

/* A script may hand every command the same options, but a plan holds only for its own. */
static int check_settings(const struct input_options *input, const struct migration *migration,
                          struct diags *diags)
{
    struct str baseline = migration_baseline_id(diags->arena, migration);
    int status = expect_option("baseline", input->baseline, baseline, diags);
    status |= expect_kvs_option(input->kvs_separator, migration->kvs_separator, diags);
    status |= expect_option("namespace", input->release_ns, migration->release_ns, diags);
    return status;
}

static int read_site(site_vec *sites, struct arena *arena, const struct input_options *input,
                     const char *dump, const char *snapshot, struct diags *diags)
{
    /* Kept aside, since the gate words a rejection itself once it knows whose it is. */
    struct diags found = {arena};
    struct loaded live, previous;
    if (load_sources_or_none(&live, arena, input, &(argument_vec){&dump, 1}, &found) ==
            STATUS_BAD_INPUT ||
        (snapshot && load_snapshot_json(&previous, arena, input, snapshot, &found) != STATUS_OK)) {
        diags_append(diags, &found);
        return -1;
    }
    VEC_PUSH(arena, sites,
             site_create(arena, strcmp(dump, "-") == 0 ? "<stdin>" : dump, &live.sources,
                         snapshot ? &previous.set : NULL));
    return 0;
}

static int read_sites(site_vec *sites, struct arena *arena, const struct input_options *input,
                      const struct rollout_request *request, struct diags *diags)
{
    argument_vec dumps = request->clusters, snapshots = request->previous;
    if (snapshots.count != dumps.count && snapshots.count > (dumps.count > 0)) {
        diag_error(diags, NO_LOCATION, "usage", "there are %zu --previous for %zu --cluster",
                   snapshots.count, dumps.count);
        return diag_fix(diags, "give one for each site, in the same order");
    }
    int status = 0;
    for (size_t i = 0; i < dumps.count; i++)
        status |= read_site(sites, arena, input, dumps.items[i],
                            snapshots.count ? snapshots.items[i % snapshots.count] : NULL, diags);
    return status;
}

int rollout_input_read(struct rollout_input *out, struct arena *arena,
                       const struct rollout_request *request, struct diags *diags)
{
    struct input_options input = request->input;
    input.previous = NULL; /* each site has its own */
    *out = (struct rollout_input){
        .prover = {
            .arena = arena, .planned = &out->planned, .budget = request->budget, .diags = diags}};
    if (stored_plan_read(&out->migration, arena, request->plan, &input, diags) < 0 ||
        check_settings(&input, &out->migration, diags) < 0 ||
        product_find(&out->product, &out->migration, request->product, diags) < 0 ||
        planned_create(&out->planned, arena, &out->migration, diags) < 0)
        return -1;
    if (!out->planned.layers[out->product].count) {
        diag_error(diags, NO_LOCATION, "nothing-moves",
                   "the plan moves nothing of %s, and gives it no ConfigMap", request->product);
        return diag_fix(diags, "report.html says why its entries stay");
    }
    return read_sites(&out->sites, arena, &input, request, diags);
}
