/* Carries an edit of the baseline, or of another team's layer, over to the migrated layers. */
#pragma once

#include "load/refresh_input.h"

struct refreshed_file {
    const char *path;
    struct str before, after;
    size_t added, dropped; /* guards */
};

struct refresh_report {
    bool proved; /* otherwise there is nothing below */
    VEC(struct refreshed_file) files;
    struct str patch;
    size_t layer_count; /* of migrated ones */
};

/* Gives STATUS_FINDING for a patch that is still to be applied, and when there can be none. */
enum exit_status refresh(struct refresh_report *out, struct arena *arena,
                         const struct refresh_request *request, struct diags *diags);
