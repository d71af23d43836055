/* Who claims what: products.yaml as plain data (docs/products.md). */
#pragma once

#include "history/history.h"
#include "migration/migration.h"

#define PRODUCTS_FILE "products.yaml"
#define PRODUCTS_VERSION 1

struct products {
    VEC(struct product) list; /* by name */
    claim_vec claims;
    planned_site_vec sites;
    str_vec accepted;         /* codes */
    struct str reading;       /* empty if it names none */
    struct layer *expected;   /* globs of the keys that audit may find missed or surplus; or NULL */
    str_vec expected_reasons; /* one for each glob */
    const char *file;
    bool has_list, inferred;
};

/* Reports every mistake in the file, except in the syntax of a match. */
int products_parse(struct products *out, struct arena *arena, struct str bytes, const char *file,
                   struct diags *diags);

int products_read(struct products *out, struct arena *arena, const char *file, struct diags *diags);

/* Guesses products from the entries' headings, keys and conditions, and from who committed them.
 * History may be NULL. */
void products_infer(struct products *out, struct arena *arena, const struct migration *migration,
                    const struct history *history);

/* Inferred products as a products.yaml that gives the same owners. */
struct str products_draft(struct arena *arena, const struct products *products);

/* Can it name two ConfigMaps, a folder and a git branch? */
bool is_product_name(struct str name);
