/* What a clean-up and a rollback both start from: a plan, one of its products, and the sites. */
#pragma once

#include "rollout/rollback.h"
#include "workflow/request.h"

struct rollout_request {
    struct input_options input;
    const char *file;   /* the chart as it is now; NULL: the one in git */
    const char *branch; /* for a change to the chart; NULL: a patch */
    const char *plan, *product;
    argument_vec clusters; /* a dump for each site */
    argument_vec previous; /* a snapshot.json for each site, one for all, or none */
    uint64_t budget;
};

struct rollout_input {
    struct migration migration;
    struct planned planned;
    struct prover prover;
    size_t product;
    site_vec sites;
};

/* *out points into itself, so it must not be copied. A rejected source is no failure here. */
int rollout_input_read(struct rollout_input *out, struct arena *arena,
                       const struct rollout_request *request, struct diags *diags);
