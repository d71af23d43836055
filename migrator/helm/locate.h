/* Finds a template, and the package that it ships in. */
#pragma once

#include "helm/package.h"

struct located {
    struct file_tree place;
    const char *file; /* as diagnostics name it */
    struct str bytes;
    const char *path; /* in the repository; NULL on disk */
    const char *root; /* its chart's folder; NULL if it has none, or that is in an archive */
    bool is_packed;   /* in an archive or a submodule, where no patch can reach it */

    const char *named;      /* the folder of a chart that the user named, or NULL */
    struct package package; /* has no charts until locate_package() */
    struct str inside;      /* its path in its chart, and then in the package; empty for no chart */
};

/* path is the file ("-" is stdin), or the folder or .tgz of a chart that holds a template so named.
 */
int locate_on_disk(struct located *out, struct arena *arena, const char *path, const char *name,
                   struct diags *diags);

/* path is the file, a .tgz, or any folder above it. NULL is the folder that was opened, or else the
 * whole repository. */
int locate_in_revision(struct located *out, struct arena *arena, const struct revision *revision,
                       const char *path, const char *name, struct diags *diags);

/* Loads the outermost chart that holds the file. Of several, it is the one that the user named, or
 * else the one in the folder `preferred`, which may be empty. */
int locate_package(struct located *located, struct str preferred, struct diags *diags);
