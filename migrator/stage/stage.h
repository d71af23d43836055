/* The staging database: a struct migration in SQLite (docs/staging-format.md).
 *
 * It is built in memory, in two steps, and each later stage works from what it reads back:
 *
 *     stage_create, stage_put_inventory, stage_read, (plan), stage_put_plan, stage_read,
 *     stage_serialize */
#pragma once

#include "stage/migration.h"

#define STAGE_FILE_NAME "staging.db"
#define STAGE_VERSION 1

struct stage;

/* An empty database, which lives until the arena is released. */
int stage_create(struct stage **out, struct arena *arena, struct diags *diags);

/* Each stores its half of the migration, once, in one transaction. */
int stage_put_inventory(struct stage *stage, const struct migration *migration,
                        struct diags *diags);
int stage_put_plan(struct stage *stage, const struct migration *migration, struct diags *diags);

/* All that has been stored, with the rules parsed again. *out borrows nothing but the arena, and
 * its vectors may grow there. */
int stage_read(struct migration *out, struct arena *arena, struct stage *stage,
               struct diags *diags);

/* The bytes of the file: the same for the same migration. */
int stage_serialize(struct str *bytes, struct arena *arena, struct stage *stage,
                    struct diags *diags);

/* Reads such a file, and never writes to it. A newer or a damaged one is refused. */
int stage_load(struct migration *out, struct arena *arena, const char *path, struct diags *diags);
