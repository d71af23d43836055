/* Which files of a folder, on disk or in git, may hold manifests. */
#pragma once

#include "folders/tree.h"

/* Appends the paths of the *.yaml, *.yml and *.json files and of the kustomizations at any depth,
 * sorted by name. A Helm chart is not entered: its folder goes to *charts. */
int folder_search(str_vec *out, str_vec *charts, const struct file_tree *tree, const char *folder,
                  struct diags *diags);
