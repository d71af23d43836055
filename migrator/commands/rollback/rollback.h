/* The way back for one product: what is proved of each step, and the change that the chart needs.
 */
#pragma once

#include "sites/rollout_input.h"

struct rollback_request {
    struct rollout_request rollout;
    const char *way; /* its name; NULL for the first that is proved */
    bool patch_only; /* so there must be a chart */
};

struct rollback_report {
    const struct rollback *rollback; /* NULL if the job stopped early */
    const char *product;
    enum way way;
    bool has_chart, has_sites;
    struct str patch;           /* empty unless step 1 is needed and proved */
    struct str apply_command;   /* takes the patch on stdin */
    const char *branch;         /* that holds it instead; or NULL */
    struct str replace_command; /* brings back the plan's ConfigMaps */
};

/* May step 3 be taken now, in this way? */
bool rollback_is_ready(const struct rollback *rollback, enum way way);

enum exit_status roll_back(struct rollback_report *out, struct arena *arena,
                           const struct rollback_request *request, struct diags *diags);
