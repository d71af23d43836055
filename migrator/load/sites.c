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
