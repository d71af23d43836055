/* The first step of a migration: the baseline's entries, with their owners and their history. */
#pragma once

#include "cli/shared_options.h"
#include "owners/products.h"
#include "sites/other_layers.h"
#include "stage/queries.h"

struct inventory_request {
    struct input_options input;
    const char *file;  /* NULL: the chart in git */
    argument_vec with; /* SOURCEs of layers that are already in the cluster */
    struct dump_request dumps;
};

struct inventory_request inventory_request_of(const struct invocation *run);

struct inventory {
    struct input_options input; /* with the kvs syntax settled */
    struct chart chart;
    struct migration migration; /* borrows from the chart */
    struct products products;
    struct other_layers others;
    chart_lines_vec earlier_charts; /* of the others that an earlier round shipped as a chart */
};

/* Reads the baseline and finds the owners. Gives STATUS_FINDING if etcd-sync would reject it. */
enum exit_status inventory_take(struct inventory *out, struct arena *arena,
                                const struct inventory_request *request, struct diags *diags);

/* Adds the sites and the layers that are given and, if the baseline came from a dump, that site.
 * earlier is the last round's plan, or NULL. */
enum exit_status inventory_add_layers(struct inventory *inventory, struct arena *arena,
                                      const struct inventory_request *request,
                                      const struct migration *earlier, struct diags *diags);

/* Says that the plan writes the ConfigMaps of these ids, as it does those of its products. */
void inventory_adopt(struct inventory *inventory, struct arena *arena, const str_vec *ids);

struct inventory_listing {
    struct migration migration;
    struct totals totals;
    product_count_vec products;
    index_vec order;  /* the entries by owner, then by data key */
    str_vec *also_in; /* by entry: the other layers that have the same rule */
};

/* The job of `syncrules inventory`. */
enum exit_status inventory_list(struct inventory_listing *out, struct arena *arena,
                                const struct inventory_request *request, struct diags *diags);

struct products_draft {
    struct str text;
    size_t product_count;
};

/* Guesses a products.yaml and, unless path is NULL, writes it to that new file. */
enum exit_status inventory_draft(struct products_draft *out, struct arena *arena,
                                 const struct inventory_request *request, const char *path,
                                 struct diags *diags);
