/* A folder that lists, in .syncrules, the files that we wrote into it. */
#pragma once

#include "base/file.h"

/* Paths are relative, such as "products/argocd/PR.md". */
typedef VEC(struct file_content) out_file_vec;

/* Writes the list and then the files into an empty folder, and syncs them all. Since the list
 * comes first, listed_folder_remove() can undo any part of this. */
int listed_folder_fill(const char *folder, const out_file_vec *files, struct diags *diags);

/* Fails, naming a stranger, unless the folder is absent or holds only what it lists. Unless `next`
 * is NULL, an edit that those files would undo is a risk. */
int listed_folder_check(const char *folder, const out_file_vec *next, struct diags *diags);

/* Removes a folder that passes that check, the list last. One that does not is left as it is. */
int listed_folder_remove(const char *folder, struct diags *diags);
