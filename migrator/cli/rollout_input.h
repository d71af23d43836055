/* What cleanup and rollback both start from: a plan, one of its products, and the sites. */
#pragma once

#include "cli/command.h"
#include "rollout/rollback.h"

/* --plan, --product, --previous and the plan's settings. Each command adds its own --cluster. */
extern const struct option rollout_options[];

struct rollout_input {
    struct migration migration;
    struct planned planned;
    struct prover prover;
    size_t product;
    const char *product_name;
    site_vec sites;
};

/* *out points into itself, so it must not be copied. A rejected source is no failure here. */
int rollout_input_read(struct rollout_input *out, struct invocation *run);
