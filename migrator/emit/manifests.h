/* A product's YAML files, as text. The product must have at least one planned ConfigMap. */
#pragma once

#include "stage/migration.h"

/* configmap.yaml: one document a ConfigMap. Each data key holds the carried rules, then the moved
 * entries, then the guards, without repeats; comments above the document explain the guards. */
struct str emit_configmaps(struct arena *arena, const struct migration *migration,
                           const struct product *product);

struct str emit_kustomization(struct arena *arena);

/* tests.yaml, for `syncrules test`. */
struct str emit_tests(struct arena *arena, const struct product *product);

/* Might a ConfigMap be too large for the copy that client-side apply keeps in an annotation? */
bool needs_server_side_apply(const struct migration *migration, const struct product *product);
