/* The files of a .tgz, as "helm package" and tar write it, and those of a folder on disk. */
#pragma once

#include "base/file_set.h"

/* Regular files only, with their paths as they are stored. */
int archive_unpack(file_set *out, struct arena *arena, struct str bytes, const char *file,
                   struct diags *diags);

/* Every file below a folder, but for ".git". Links are followed. */
void folder_read(file_set *out, struct arena *arena, const char *folder);
