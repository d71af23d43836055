/* Which files of a folder, on disk or in git, may hold manifests. */
#pragma once

#include "input/git.h"

/* Each appends the paths of the *.yaml, *.yml and *.json files at any depth, sorted by name.
 * Folders named "baseline" are left out: migrate writes the chart's template there. */
int folder_search(str_vec *out, struct arena *arena, const char *folder, struct diags *diags);
int folder_search_revision(str_vec *out, struct arena *arena, const struct revision *revision,
                           const char *folder, struct diags *diags);
