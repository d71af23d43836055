/* Who owns a ConfigMap in the cluster. Argo CD and Flux undo a change that kubectl makes, and
 * Helm 4 refuses its next upgrade after one, so advice about such an object goes through them. */
#pragma once

#include "rules/configmap.h"

/* "the Helm release tekton/rules", and so on; empty if nothing shows an owner. */
struct str deployer_of(struct arena *arena, const struct configmap *configmap);
