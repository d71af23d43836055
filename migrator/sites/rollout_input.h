/* What a clean-up and a rollback both start from: a plan, some of its products, and the sites. */
#pragma once

#include "rollout/rollback.h"
#include "sites/dumps.h"

struct rollout_request {
    struct input_options input;
    const char *file;   /* the chart as it is now; NULL: the one in git */
    const char *branch; /* for a change to the chart; NULL: a patch */
    const char *plan;
    argument_vec products;
    struct dump_request dumps;
    uint64_t budget;
};

struct rollout_input {
    struct migration migration;
    struct planned planned;
    struct prover prover;
    index_vec products;
    site_vec sites;
};

/* A plan's kvs rules mean something else under another separator. given may be NULL. */
int expect_kvs_option(const char *given, struct str planned, struct diags *diags);

/* The places of these products in the plan, each once; a name may be a list with commas. One that
 * has no ConfigMap is an error. */
int planned_products_find(index_vec *out, struct arena *arena, const struct planned *planned,
                          const argument_vec *names, struct diags *diags);

/* *out points into itself, so it must not be copied. A rejected source is no failure here. */
int rollout_input_read(struct rollout_input *out, struct arena *arena,
                       const struct rollout_request *request, struct diags *diags);
