/* Everything in OUT that follows from a migration alone. */
#pragma once

#include "publish/outdir.h"
#include "stage/queries.h"

/* Appends plan.json, report.html and the folder of each product that has a ConfigMap; with only,
 * just that product's folder. The caller adds the cleaned chart, the snapshots and staging.db. */
int emit_files(out_file_vec *files, struct arena *arena, const struct migration *migration,
               struct stage *stage, const struct product *only, enum language language,
               struct diags *diags);

/* Does this product get files, and a branch? */
static inline bool is_emitted(const struct product *product, const struct product *only)
{
    return product->configmaps.count && (!only || product == only);
}
