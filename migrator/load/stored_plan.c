#include "load/stored_plan.h"

#include "base/file.h"
#include "base/suggest.h"
#include "load/sites.h"
#include "stage/stage_file.h"

#include <unistd.h>

static const char *seen_from_here(struct arena *arena, const char *folder, const char *file)
{
    return path_relative(arena, ".", path_join(arena, folder, file));
}

/* One that had no name when the plan was made goes by its dump's. */
static bool is_known_as(const struct planned_site *planned, const struct planned_site *declared,
                        struct arena *arena)
{
    return str_eq(planned->name, declared->name) ||
           (!planned->is_declared && declared->dump.len &&
            strcmp(path_real(arena, planned->name.ptr), path_real(arena, declared->dump.ptr)) == 0);
}

static void take_sites(struct migration *plan, struct arena *arena, const struct products *products)
{
    VEC_EACH (const struct planned_site, site, &products->sites) {
        size_t place = 0;
        while (place < plan->sites.count && !is_known_as(&plan->sites.items[place], site, arena))
            place++;
        if (place == plan->sites.count)
            VEC_PUSH(arena, &plan->sites,
                     (struct planned_site){.name = site->name, .weight = plan->baseline_weight});
        struct planned_site *known = &plan->sites.items[place];
        known->name = site->name;
        known->is_declared = true;
        known->dump = site->dump;
        known->has_values = site->has_values;
        known->value_files = site->value_files;
    }
}

int stored_plan_read(struct migration *out, struct arena *arena, const char *folder,
                     struct input_options *input, struct diags *diags)
{
    const char *path = path_join(arena, folder, STAGE_FILE_NAME);
    bool exists = access(path, F_OK) == 0;
    if (exists && stage_load(out, arena, path, diags) < 0)
        return -1;
    if (!exists || !out->planned) {
        diag_error(diags, (struct location){path}, "no-plan", "%s",
                   exists ? "this holds no plan"
                          : "the plan is read from this file, which is missing");
        return diag_fix(diags, "give the whole folder that 'syncrules migrate -o' wrote");
    }
    migration_rename_files(out, arena, folder, seen_from_here);
    out->accepted |= input->accepted & RISK_AS_RENDERED;
    if (input->products)
        take_sites(out, arena, input->products);
    struct str baseline = migration_baseline_id(arena, out);
    if (!input->baseline && !str_is(baseline, BASELINE_NAMESPACE "/" BASELINE_NAME))
        input->baseline = baseline.ptr;
    if (!input->kvs_separator && out->kvs_separator.len)
        input->kvs_separator = out->kvs_separator.ptr;
    return 0;
}

int product_find(size_t *index, const struct migration *migration, const char *name,
                 struct diags *diags)
{
    struct suggestion suggestion = {str_of(name)};
    for (*index = 0; *index < migration->products.count; ++*index) {
        if (str_is(migration->products.items[*index].name, name))
            return 0;
        suggestion_offer(&suggestion, migration->products.items[*index].name);
    }
    diag_error(diags, NO_LOCATION, "unknown-product", "no product is named '%s'", name);
    if (suggestion.best.len)
        return diag_fix(diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
    return diag_fix(diags, "'syncrules inventory' lists the products");
}
