/* Kubernetes manifests to ConfigMaps, read as kubectl reads them, with every line's location. */
#pragma once

#include "rules/configmap.h"

/* Appends the ConfigMaps in a file's bytes: YAML or JSON in any encoding that kubectl takes, with
 * several documents or Lists. Other objects are skipped. Reading goes on after an error where it
 * can, so that one run reports them all. The result borrows file but not bytes. */
int manifest_parse(configmap_vec *out, struct arena *arena, struct str bytes, const char *file,
                   struct diags *diags);
