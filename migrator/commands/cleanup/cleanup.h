/* Takes some products' lines out of the chart, if the gate opens on every site. */
#pragma once

#include "sites/rollout_input.h"

struct cleanup_request {
    struct rollout_request rollout;
    int64_t stable_for; /* seconds */
    bool strict;        /* a warning closes the gate too */
};

/* *patch stays empty if the gate is closed, or if the change is committed to a branch. */
enum exit_status cleanup(struct str *patch, struct arena *arena,
                         const struct cleanup_request *request, struct diags *diags);
