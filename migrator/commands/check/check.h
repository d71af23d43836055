/* Validates sources, and lints them. */
#pragma once

#include "load/sources.h"

struct check_request {
    struct input_options input;
    argument_vec sources;
    argument_vec with;     /* the layers that they stand among, each replaced by its namesake */
    argument_vec disabled; /* each "CODE,CODE" */
    enum severity failing; /* the least that is a finding */
};

/* The findings are the diagnostics, sorted by place. *out holds all that could be read of
 * request->sources. */
enum exit_status check_sources(struct loaded *out, struct arena *arena,
                               const struct check_request *request, struct diags *diags);
