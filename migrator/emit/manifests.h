/* A product's YAML files, as text. The product must have at least one planned ConfigMap. */
#pragma once

#include "migration/migration.h"

/* How configmap.yaml starts, before the product's name. */
#define MANIFEST_TITLE "# etcd-sync replication rules of "

/* configmap.yaml: one document a ConfigMap. Each data key holds the carried rules, then the moved
 * entries, then the guards, without repeats. The proof parses this text again. */
struct str emit_configmaps(struct arena *arena, const struct migration *migration,
                           const struct product *product);

/* Its pieces: a document up to its first annotations; the same up to and with "data:"; and the
 * comments that go above one data key. */
void emit_metadata(struct buf *out, const struct layer *layer);
void emit_configmap_head(struct buf *out, const struct migration *migration,
                         const struct planned_configmap *configmap);
void emit_key_comments(struct buf *out, const struct migration *migration,
                       const struct planned_configmap *configmap, enum rule_kind kind);

struct str emit_kustomization(struct arena *arena);

/* tests.yaml, for `syncrules test`. */
struct str emit_tests(struct arena *arena, const struct product *product);

/* Might a ConfigMap be too large for the copy that client-side apply keeps in an annotation? */
bool needs_server_side_apply(const struct migration *migration, const struct product *product);
