/* The file that holds a migrated layer. */
#pragma once

#include "commands/refresh/file_layer.h"

/* The layer as these bytes of its file have it, under the name that it is deployed by. NULL if they
 * do not hold it, or etcd-sync would not accept it. */
struct file_layer *rule_file_layer(struct arena *arena, struct str bytes,
                                   const struct file_layer *deployed, struct str kvs_separator);

/* Sets layer->file if the layer was read from a plain file that says all about it, which a dump or
 * a kustomization's patch does not. Marks the layer as migrated if version 1 wrote that file. */
void rule_file_attach(struct file_layer *file_layer, struct arena *arena,
                      const struct configmap *configmap, struct str kvs_separator);
