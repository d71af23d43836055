#include "load/sites.h"

#include "base/file.h"
#include "base/suggest.h"

#include <unistd.h>

int site_find(const struct planned_site **out, const planned_site_vec *sites, struct str name,
              struct diags *diags)
{
    struct suggestion suggestion = {name};
    VEC_EACH (const struct planned_site, site, sites) {
        *out = site;
        if (str_eq(site->name, name))
            return 0;
        suggestion_offer(&suggestion, site->name);
    }
    diag_error(diags, NO_LOCATION, "unknown-site", "no site is named '%.*s'", STR_ARG(name));
    return suggestion.best.len ? diag_fix(diags, "did you mean '%.*s'?", STR_ARG(suggestion.best))
                               : diag_fix(diags, "add it under 'sites' in " PRODUCTS_FILE);
}

int dump_name(struct named_dump *out, struct arena *arena, const char *argument,
              const planned_site_vec *sites, struct diags *diags)
{
    struct str name = str_of(argument);
    name.len = access(argument, F_OK) == 0 ? 0 : strcspn(argument, "=/:");
    bool is_named = name.len && argument[name.len] == '=', has_sites = false;
    *out = (struct named_dump){is_named ? argument + name.len + 1 : argument,
                               is_named ? str_copy(arena, name).ptr : NULL};
    VEC_EACH (const struct planned_site, site, sites) {
        has_sites |= site->is_declared;
        if (!is_named && site->dump.len &&
            strcmp(path_real(arena, site->dump.ptr), path_real(arena, argument)) == 0)
            *out = (struct named_dump){.argument = argument, .name = site->name.ptr, .site = site};
    }
    return is_named && has_sites ? site_find(&out->site, sites, name, diags) : 0;
}

enum likeness { UNLIKE, ANY_WILL_DO, SAME_NAME, SAME_UID, SAME_UID_AND_NAME };

static enum likeness likeness_of(const struct planned_site *planned,
                                 const struct planned_site *given)
{
    bool has_name = str_eq(planned->name, given->name),
         has_uids = planned->uid.len && given->uid.len;
    /* Only its name brings a declared site's values into the proof. */
    if ((planned->is_declared && !has_name) || (has_uids && !str_eq(planned->uid, given->uid)))
        return UNLIKE;
    if (has_uids)
        return has_name ? SAME_UID_AND_NAME : SAME_UID;
    return has_name ? SAME_NAME : planned->uid.len ? UNLIKE : ANY_WILL_DO;
}

static bool is_one_cluster(const struct planned_site *a, const struct planned_site *b)
{
    return a->uid.len ? str_eq(a->uid, b->uid) : a->dump.len && str_eq(a->dump, b->dump);
}

/* Two dumps of one cluster count once, unless the plan had both under those names. */
static bool take_given(bool *is_taken, const planned_site_vec *given,
                       const struct planned_site *planned, enum likeness wanted)
{
    for (size_t i = 0; i < given->count; i++) {
        if (is_taken[i] || likeness_of(planned, &given->items[i]) != wanted)
            continue;
        for (size_t k = 0; k < given->count; k++)
            is_taken[k] |= k == i || (wanted != SAME_UID_AND_NAME &&
                                      is_one_cluster(&given->items[i], &given->items[k]));
        return true;
    }
    return false;
}

int sites_require_all(const planned_site_vec *planned, const planned_site_vec *given,
                      struct diags *diags)
{
    struct arena *arena = diags->arena;
    bool *is_taken = ARENA_ARRAY(arena, bool, given->count),
         *is_found = ARENA_ARRAY(arena, bool, planned->count);
    str_vec missing = {0};
    for (enum likeness wanted = SAME_UID_AND_NAME; wanted > UNLIKE; wanted--)
        for (size_t i = 0; i < planned->count; i++)
            is_found[i] = is_found[i] || take_given(is_taken, given, &planned->items[i], wanted);
    for (size_t i = 0; i < planned->count; i++)
        if (!is_found[i])
            VEC_PUSH(arena, &missing, planned->items[i].name);
    if (!missing.count)
        return 0;
    int status =
        diag_risk(diags, NO_LOCATION, "site-missing",
                  "the plan has %zu %s, and no dump is known to be of %s", planned->count,
                  plural(planned->count, "site", "sites"), str_join(arena, &missing, ", ").ptr);
    diag_set_fix(diags, "give --cluster %s=DUMP, since every site gets the chart",
                 missing.items[0].ptr);
    return status;
}
