/* A source's five status annotations, as a JSON merge patch for kubectl patch.
 *
 * It is never an object for kubectl apply, which would erase the data that it leaves out. */
#pragma once

#include "rules/source.h"

/* Will the API server refuse the patch once the ConfigMap has changed or been made anew? Only one
 * that was read from a cluster has what this takes. */
bool status_patch_is_guarded(const struct configmap *configmap);

/* For an accepted or a rejected source. now is Unix time. */
struct str status_patch_text(struct arena *arena, const struct source *source, int64_t now);

/* "NAMESPACE.NAME.json", shortened where a file system would refuse it. */
const char *status_patch_file_name(struct arena *arena, const struct configmap *configmap);
