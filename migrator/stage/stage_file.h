/* The staging database as the file staging.db, with a version and a checksum. */
#pragma once

#include "stage/stage.h"

#define STAGE_FILE_NAME "staging.db"
#define STAGE_VERSION 4

/* The bytes of the file: the same for the same migration. */
int stage_serialize(struct str *bytes, struct arena *arena, struct stage *stage,
                    struct diags *diags);

/* Reads a file of this version or an earlier one, and never writes to it. A newer or a damaged file
 * is refused. */
int stage_load(struct migration *out, struct arena *arena, const char *path, struct diags *diags);
