/* The sites that products.yaml names, with their values and their dumps. */
#pragma once

#include "load/request.h"
#include "owners/products.h"

/* An unknown name is an error. */
int site_find(const struct planned_site **out, const planned_site_vec *sites, struct str name,
              struct diags *diags);

/* One dump to read. */
struct named_dump {
    const char *argument;
    const char *name;                /* NULL if it was given none */
    const struct planned_site *site; /* NULL unless one of the sites is meant */
};

/* Reads FILE or NAME=FILE. A FILE is of the site whose dump it is said to be. */
int dump_name(struct named_dump *out, struct arena *arena, const char *argument,
              const planned_site_vec *sites, struct diags *diags);

/* It is a risk unless each planned site has a given one of its own. A uid tells which, or else the
 * name. Where the plan knows neither, any that is left over will do. */
int sites_require_all(const planned_site_vec *planned, const planned_site_vec *given,
                      struct diags *diags);
