/* A later round writes a product's values.yaml again, from the defaults that etcd-sync's chart has
 * today. That must not change what the lines of an earlier round print. */
#pragma once

#include "migration/migration.h"
#include "publish/outdir.h"

/* Fails if a default that such a line uses differs between the baseline and the chart in OUT. */
int earlier_defaults_check(struct arena *arena, const struct migration *migration,
                           const struct chart *baseline, const struct outdir *outdir,
                           struct diags *diags);
