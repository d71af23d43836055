/* Where charts lie: in a revision of a repository, or on disk. */
#pragma once

#include "folders/tree.h"

/* The path in the result has no links, and on disk it is absolute. A path that cannot be read
 * counts as absent. */
struct tree_entry place_find(const struct file_tree *place, const char *path);

/* The folders of the outermost charts that hold the one in root: in their "charts", through a link
 * there, or as a "file://" dependency. Just root if none does. Whatever may hide one from the
 * search is an error in unread. */
str_vec place_umbrellas(const struct file_tree *place, const char *root, struct diags *unread);
