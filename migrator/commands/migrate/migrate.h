/* The main job: inventory, plan, prove the emitted text, and replace OUT. */
#pragma once

#include "commands/inventory/inventory.h"
#include "publish/branch.h"

struct migrate_request {
    struct inventory_request inventory;
    const char *output;
    const char *only; /* a product's name, or NULL */
    size_t max_guards;
    uint64_t budget;
    unsigned reading;       /* of the snapshot; the proof covers all */
    enum language language; /* of PR.md and report.html */
    bool branches;
};

struct migrate_result {
    struct migration migration; /* as staging.db holds it */
    const struct product *only;
    struct totals totals;
    product_count_vec products;
    branch_vec branches; /* by product, or none; one that gets none has no name */
    struct phrase offer; /* the change that would free most; may say nothing */
};

/* OUT stays locked until the arena is released. A plan that is not proved gives STATUS_UNDECIDED,
 * and nothing is written. */
enum exit_status migrate(struct migrate_result *out, struct arena *arena,
                         const struct migrate_request *request, struct diags *diags);
