/* The staging database: a struct migration in SQLite (docs/output.md).
 *
 * It is built in memory, in two steps. The output is made from what is read back, or asked of it
 * through stage/queries.h:
 *
 *     stage_create, stage_put_inventory, (plan), stage_put_plan, stage_read,
 *     stage_serialize (stage/stage_file.h) */
#pragma once

#include "migration/migration.h"

struct stage;

/* An empty database. It lives in the arena, as does all that is read from it. */
struct stage *stage_create(struct arena *arena);

/* Stores only the products and the claims on the entries, for query_owners(). */
int stage_put_claims(struct stage *stage, const struct migration *migration, struct diags *diags);

/* Each stores its half of the migration, once, in one transaction. */
int stage_put_inventory(struct stage *stage, const struct migration *migration,
                        struct diags *diags);
int stage_put_plan(struct stage *stage, const struct migration *migration, struct diags *diags);

/* All that has been stored, with the rules parsed again. */
int stage_read(struct migration *out, struct stage *stage, struct diags *diags);

/* Fails if any call so far has, a query included. */
int stage_status(const struct stage *stage, struct diags *diags);
