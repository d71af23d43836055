/* Leads from what kustomize printed back to the files that people edit. Only locations depend on
 * this; what cannot be traced points at the kustomization. */
#pragma once

#include "folders/kustomization.h"

struct origins;

struct origins *origins_create(const struct file_tree *tree,
                               const struct kustomization *kustomization);

/* Replaces every location in a ConfigMap that the kustomization built. Gives the place where it was
 * declared, as a resource or in a generator; that has no file if it is not known. */
struct location origins_trace(struct configmap *built, const struct origins *origins);
