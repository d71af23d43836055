#include "sites/rollout_input.h"

#include "base/file.h"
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

/* The site's own name says most, then its uid, and the name of the file that the plan had least. */
static bool is_dump_of(const struct site *dump, const struct planned_site *site)
{
    if (site->is_declared || strcmp(dump->name, dump->file) != 0 || !site->uid.len ||
        !site_uid(dump).len)
        return str_is(site->name, dump->name);
    return str_eq(site->uid, site_uid(dump));
}

/* Two dumps of one cluster count once. */
static site_vec distinct_sites(struct arena *arena, const site_vec *dumps)
{
    struct intern seen = {arena};
    site_vec distinct = {0};
    VEC_EACH (const struct site, dump, dumps) {
        struct str uid = site_uid(dump);
        bool is_new;
        intern_add(&seen, uid.len ? uid : str_of(path_real(arena, dump->file)), &is_new);
        if (is_new)
            VEC_PUSH(arena, &distinct, *dump);
    }
    return distinct;
}

/* Of a site that has no name and no uid, the plan knows only that it exists: any spare dump will
 * do. */
static void require_all_sites(const site_vec *given, const planned_site_vec *sites,
                              struct diags *diags)
{
    site_vec dumps = distinct_sites(diags->arena, given);
    size_t spare_count = dumps.count, nameless_count = 0;
    str_vec missing = {0};
    VEC_EACH (const struct planned_site, site, sites) {
        bool has_dump = false;
        VEC_EACH (const struct site, dump, &dumps)
            has_dump |= is_dump_of(dump, site);
        spare_count -= has_dump && spare_count;
        nameless_count += !has_dump && !site->is_declared && !site->uid.len;
        if (!has_dump)
            VEC_PUSH(diags->arena, &missing, site->name);
    }
    if (!given->count || (missing.count == nameless_count && nameless_count <= spare_count))
        return;
    diag_risk(diags, NO_LOCATION, "site-missing",
              "the plan has %zu %s, and no dump of its own is given for %s", sites->count,
              plural(sites->count, "site", "sites"), str_join(diags->arena, &missing, ", ").ptr);
    diag_set_fix(diags, "give each with --cluster NAME=DUMP, since all of them get the chart");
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
    require_all_sites(sites, &request->sites, diags);
    return dumps_check_times(&dumps, diags);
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
