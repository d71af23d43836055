/* A later round writes a product's manifest afresh, and must not lose the comments in it. */
#pragma once

#include "migration/migration.h"
#include "publish/outdir.h"

/* Gives each planned ConfigMap that exists already the comments of its data keys: from the file
 * that its layer was read from, or else, since a cluster keeps none, from the earlier round's OUT.
 */
void carry_comments(struct migration *migration, struct arena *arena, const struct ruleset *others,
                    const struct outdir *outdir);
