#include "cli/rollout_input.h"

#include "cli/load.h"
#include "cli/plan_option.h"
#include "cli/product_option.h"
#include "cli/proof_options.h"
#include "emit/wording.h"

const struct option rollout_options[] = {
    {"plan", "OUT", "the folder that migrate wrote", .required = true},
    {"product", "NAME", "one of the plan's products", .required = true},
    {"previous", "FILE",
     "a site's last snapshot.json, for the version in force of a rejected source; one for all "
     "sites, or one for each --cluster, in the same order",
     .repeatable = true},
    {"baseline", "NS/NAME", "the baseline, which must be the plan's (default: the plan's)"},
    {"kvs-separator", "TEXT", "the kvs separator, likewise"},
    {"namespace", "NS", "the Helm release's namespace, likewise", 'n'},
    {0},
};

static int expect_option(struct invocation *run, const char *name, struct str planned)
{
    const char *given = option_value(run, name);
    if (!given || str_is(planned, given))
        return 0;
    diag_error(run->diags, NO_LOCATION, "plan-mismatch", "--%s is '%s', but the plan was made %s",
               name, given,
               planned.len ? str_printf(run->arena, "with '%.*s'", STR_ARG(planned)).ptr
                           : "without it");
    return diag_fix(run->diags, "leave it out, or run 'syncrules migrate' with it");
}

/* A script may hand every command the same options, but a plan holds only for its own. */
static int check_settings(struct invocation *run, const struct migration *migration)
{
    int status = expect_option(
        run, "baseline", layer_id(run->arena, migration->baseline_ns, migration->baseline_name));
    status |= expect_option(run, "kvs-separator", migration->kvs_separator);
    status |= expect_option(run, "namespace", migration->release_ns);
    return status;
}

/* The same run without --previous, and with its diagnostics kept aside: the gate words a rejection
 * itself, once it knows whose it is. */
static struct invocation quiet_run(const struct invocation *run)
{
    struct invocation quiet = {run->command, run->arena, ARENA_NEW(run->arena, struct diags),
                               run->operands};
    quiet.diags->arena = run->arena;
    VEC_EACH (const struct given_option, given, &run->options)
        if (strcmp(given->option->name, "previous") != 0)
            VEC_PUSH(run->arena, &quiet.options, *given);
    return quiet;
}

static int read_site(site_vec *sites, struct invocation *run, const char *dump,
                     const char *snapshot)
{
    struct invocation quiet = quiet_run(run);
    struct loaded live, previous;
    if (load_sources_or_none(&live, &quiet, &(argument_vec){&dump, 1}) == STATUS_BAD_INPUT ||
        (snapshot && load_snapshot_json(&previous, &quiet, snapshot) != STATUS_OK)) {
        diags_append(run->diags, quiet.diags);
        return -1;
    }
    VEC_PUSH(run->arena, sites,
             site_create(run->arena, strcmp(dump, "-") == 0 ? "<stdin>" : dump, &live.sources,
                         snapshot ? &previous.set : NULL));
    return 0;
}

static int read_sites(site_vec *sites, struct invocation *run)
{
    argument_vec dumps = option_values(run, "cluster"), snapshots = option_values(run, "previous");
    if (snapshots.count != dumps.count && snapshots.count > (dumps.count > 0)) {
        diag_error(run->diags, NO_LOCATION, "usage", "there are %zu --previous for %zu --cluster",
                   snapshots.count, dumps.count);
        return diag_fix(run->diags, "give one for each site, in the same order");
    }
    int status = 0;
    for (size_t i = 0; i < dumps.count; i++)
        status |= read_site(sites, run, dumps.items[i],
                            snapshots.count ? snapshots.items[i % snapshots.count] : NULL);
    return status;
}

int rollout_input_read(struct rollout_input *out, struct invocation *run)
{
    *out = (struct rollout_input){.prover = {run->arena, &out->planned, .diags = run->diags},
                                  .product_name = option_value(run, "product")};
    if (load_budget(&out->prover.budget, run) < 0 || option_plan(&out->migration, run) < 0 ||
        check_settings(run, &out->migration) < 0 ||
        option_product(&out->product, run, "product", &out->migration) < 0 ||
        planned_create(&out->planned, run->arena, &out->migration, run->diags) < 0)
        return -1;
    if (!out->planned.layers[out->product].count) {
        diag_error(run->diags, NO_LOCATION, "nothing-moves",
                   "the plan moves nothing of %s, and gives it no ConfigMap", out->product_name);
        return diag_fix(run->diags, "report.html says why its entries stay");
    }
    return read_sites(&out->sites, run);
}
