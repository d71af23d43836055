/* Running the real kustomize. */
#pragma once

#include "folders/kustomization.h"

/* What 'kustomize build' or 'kubectl kustomize' prints: offline, and without plug-ins or Helm. With
 * neither on PATH it is an error. */
int kustomize_build(struct str *out, const struct file_tree *tree,
                    const struct kustomization *kustomization, struct diags *diags);

bool kustomize_is_installed(struct arena *arena);
