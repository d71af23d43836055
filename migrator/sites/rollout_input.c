#include "sites/rollout_input.h"

#include "base/file.h"
#include "load/sites.h"
#include "load/stored_plan.h"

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

int expect_kvs_option(const char *given, struct str planned, struct diags *diags)
{
    bool opaque = kvs_is_opaque(str_of(given));
    if (opaque == kvs_is_opaque(planned))
        return expect_option("kvs-separator", given, planned, diags);
    diag_error(diags, NO_LOCATION, "plan-mismatch", "%s",
               opaque ? "--kvs-opaque is given, but the plan has accepted kvs-guess"
                      : "--kvs-separator is given, but the plan leaves kvs lines unparsed");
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

static int read_sites(site_vec *sites, struct arena *arena, const struct input_options *input,
                      const struct dump_request *request, struct diags *diags)
{
    /* Kept aside, since the gate words a rejection itself once it knows whose it is. */
    struct diags found = diags_aside(diags);
    dump_vec dumps;
    if (dumps_read(&dumps, arena, input, &(argument_vec){0}, request, &found) == STATUS_BAD_INPUT) {
        diags_append(diags, &found);
        return -1;
    }
    if (!dumps.count && request->previous.count) {
        diag_error(diags, NO_LOCATION, "usage", "there is a --previous, but no --cluster");
        return diag_fix(diags, "give the dump of the site that it belongs to");
    }
    VEC_EACH (const struct dump, dump, &dumps)
        VEC_PUSH(arena, sites, dump->site);
    planned_site_vec given = {0};
    VEC_EACH (const struct site, site, sites)
        VEC_PUSH(arena, &given,
                 (struct planned_site){.name = str_of(site->name),
                                       .uid = site_uid(site),
                                       .dump = str_of(path_real(arena, site->file))});
    if (given.count)
        sites_require_all(&request->sites, &given, diags);
    dumps_check_times(&dumps, diags);
    return 0;
}

static int add_product(index_vec *out, struct arena *arena, const struct planned *planned,
                       const char *name, struct diags *diags)
{
    size_t product;
    if (product_find(&product, planned->migration, name, diags) < 0)
        return -1;
    VEC_PUSH(arena, out, product);
    if (planned->layers[product].count)
        return 0;
    diag_error(diags, NO_LOCATION, "nothing-moves",
               "the plan moves nothing of %s, and gives it no ConfigMap", name);
    return diag_fix(diags, "report.html says why its entries stay");
}

int planned_products_find(index_vec *out, struct arena *arena, const struct planned *planned,
                          const argument_vec *names, struct diags *diags)
{
    int status = 0;
    *out = (index_vec){0};
    VEC_EACH (const char *const, list, names) {
        struct str rest = str_of(*list), name = STR("");
        do {
            str_next(&name, &rest, ',');
            status |= add_product(out, arena, planned, str_copy(arena, name).ptr, diags);
        } while (rest.len);
    }
    index_vec_sort_unique(out);
    return status;
}

int rollout_input_read(struct rollout_input *out, struct arena *arena,
                       const struct rollout_request *request, struct diags *diags)
{
    struct input_options input = request->input;
    *out = (struct rollout_input){
        .prover = {
            .arena = arena, .planned = &out->planned, .budget = request->budget, .diags = diags}};
    if (stored_plan_read(&out->migration, arena, request->plan, &input, diags) < 0 ||
        check_settings(&input, &out->migration, diags) < 0 ||
        planned_create(&out->planned, arena, &out->migration, diags) < 0 ||
        planned_products_find(&out->products, arena, &out->planned, &request->products, diags) < 0)
        return -1;
    struct dump_request dumps = request->dumps;
    dumps.sites = out->migration.sites;
    dumps.takes_every_site = true;
    return read_sites(&out->sites, arena, &input, &dumps, diags);
}
