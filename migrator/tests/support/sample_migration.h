/* A small migration made by hand, for the tests of what is written from one. */
#pragma once

#include "stage/stage.h"

/* Proved, from git. argocd has two ConfigMaps, a guard, a carried rule and tests; tekton has one
 * ConfigMap and a kept entry; nothing of velero moves. */
struct migration *sample_migration(void);

/* Appends an entry, moved to the product's first ConfigMap. */
void sample_add_moved(struct migration *migration, size_t product, enum rule_kind kind,
                      struct str text);

/* Puts the text wherever users' text can be, except in the names of products and ConfigMaps. */
void sample_fill_with(struct migration *migration, struct str text);

/* A staging database that holds any migration. */
struct stage *sample_stage(const struct migration *migration);
