/* git's configuration, as git itself finds it. libgit2 knows none of the GIT_CONFIG_* variables,
 * and its versions differ on safe.directory. */
#pragma once

#include "base/diag.h"

struct git_repository;

/* Every value of a setting such as "user.name", the one that counts last: from the system's file,
 * the user's, the repository's (handle may be NULL) and the environment. */
str_vec git_setting(struct arena *arena, struct git_repository *handle, const char *name);

/* Its last value in one file, or "". */
struct str git_file_setting(struct arena *arena, const char *file, const char *name);

/* Does the user own the repository, or has safe.directory vouched for it? *top is the path that
 * safe.directory must name. */
bool git_is_trusted(const char **top, struct arena *arena, struct git_repository *handle);
