/* Proves the text that is about to be written, parsed again as a cluster would parse it. A fault in
 * the planner, the emitter or the chart cutter then cannot pass for a safe plan. */
#pragma once

#include "plan/rollout_proof.h"
#include "rules/source.h"

/* Records a fault of ours in that text, and gives -1. */
int verify_fault(struct diags *diags, struct location loc, const char *what);

/* Do they have the same name and weight, and the same rules in the same order, repeats aside? */
bool verify_same_layer(struct arena *scratch, const struct layer *a, const struct layer *b);

/* Parses a product's configmap.yaml. Every ConfigMap in it must be accepted. */
int verify_read_sources(source_vec *out, struct arena *arena, struct str text, const char *file,
                        struct str kvs_separator, struct diags *diags);

/* The same, for their layers. */
int verify_read_manifest(struct ruleset *out, struct arena *arena, struct str text,
                         const char *file, struct str kvs_separator, struct diags *diags);

/* Cuts the products' entries out of the chart, reads the result again into *cleaned, and checks
 * that it holds exactly the other entries, under the same conditions. */
int verify_cut(struct chart *cleaned, struct arena *arena, const struct rollout *rollout,
               struct diags *diags);

/* The layers once every product of the rollout is applied, over the given baseline. */
struct ruleset rollout_end_state(struct arena *arena, const struct rollout *rollout,
                                 const struct chart *cleaned);
