/* Kubernetes manifests to ConfigMaps, read as kubectl reads them, with every line's location.
 *
 * A cluster's dump is mostly other people's ConfigMaps. Their data is never at fault and is not
 * kept: a ConfigMap that has nothing of etcd-sync about it keeps its name and, in the first
 * megabytes of a file, its labels, annotations and data keys. */
#pragma once

#include "input/stream.h"
#include "rules/source.h"

/* Appends the ConfigMaps in a file's bytes: YAML or JSON in any encoding that kubectl takes, with
 * several documents or Lists. Other objects are skipped. Reading goes on after an error where it
 * can, so that one run reports them all. The result borrows file but not bytes.
 *
 * Any ConfigMap that has a rule's data key may turn out to be the baseline, so its data must be
 * sound too. */
int manifest_parse(configmap_vec *out, struct arena *arena, struct str bytes, const char *file,
                   struct diags *diags);

/* The same, in the memory of the largest object. With a selection, only the data of the ConfigMaps
 * that it selects must be sound. */
int manifest_read(configmap_vec *out, struct arena *arena, struct stream *stream,
                  const struct source_options *selection, struct diags *diags);
