/* A moved line brings its findings along, and a new ConfigMap may replicate itself. Neither is the
 * doing of the team that receives it, so its `check --strict` must not start out failing. */
#pragma once

#include "migration/migration.h"
#include "prove/pattern_store.h"
#include "rules/source.h"

/* Fills in each planned ConfigMap's known findings: the warnings that `check` has for its new
 * lines, with the product's manifest alone, beside today's baseline, or among the layers of
 * end_state. The manifests are by product. */
int find_known_findings(struct migration *migration, struct arena *arena,
                        const source_vec *manifests, const struct ruleset *end_state,
                        struct str kvs_separator, struct pattern_store *patterns,
                        struct diags *diags);
