/* Carries an edit of the baseline, or of another team's layer, over to the migrated layers. */
#pragma once

#include "commands/refresh/input.h"
#include "publish/branch.h"

struct refreshed_file {
    const char *path;
    struct str before, after;
    size_t added, dropped; /* guards */
};

/* With SOURCEs and without --branches there is one, for the current folder. */
struct repository_change {
    const char *top; /* where its paths start */
    struct buf patch;
    struct branch branch; /* has no name without --branches */
};

struct refresh_report {
    bool proved; /* otherwise there is nothing below */
    VEC(struct refreshed_file) files;
    VEC(struct repository_change) changes;
    size_t layer_count; /* of migrated ones */
};

/* Gives STATUS_FINDING for a patch that is still to be applied, and when there can be none. */
enum exit_status refresh(struct refresh_report *out, struct arena *arena,
                         const struct refresh_request *request, struct diags *diags);
