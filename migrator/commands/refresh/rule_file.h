/* The file that holds a migrated layer. */
#pragma once

#include "commands/refresh/sheet.h"

/* The sheet as these bytes of its file have it, under the name that it is deployed by. NULL if they
 * do not hold it, or etcd-sync would not accept it. */
struct sheet *rule_file_sheet(struct arena *arena, struct str bytes, const struct sheet *deployed,
                              struct str kvs_separator);

/* Sets sheet->file if the layer was read from a plain file that says all about it, which a dump or
 * a kustomization's patch does not. Marks the sheet as migrated if version 1 wrote that file. */
void rule_file_attach(struct sheet *sheet, struct arena *arena, const struct configmap *configmap,
                      struct str kvs_separator);
