/* A folder's files in memory, and a temporary copy of them for another program to read. */
#pragma once

#include "base/diag.h"

struct set_file {
    struct str path; /* from the folder, NUL-terminated */
    struct str bytes;
    /* Why it could not be read, as for a broken link; or NULL. It may stand for a whole folder.
     * Whoever needs the file reports this. */
    const struct diags *problem;
};

typedef VEC(struct set_file) file_set;

/* NULL if there is none. */
struct set_file *file_set_find(const file_set *files, struct str path);

/* Makes a folder in TMPDIR that only we can read. It goes when the arena is released, and a signal
 * to stop waits for that: so give it a short-lived arena. */
int folder_temporary(const char **out, struct arena *arena, struct diags *diags);

/* Writes those without a problem below folder, and makes the folders on the way. Nothing is synced,
 * so this is for temporary copies. A path that would lead out of folder is an error. */
int file_set_write(const file_set *files, const char *folder, struct diags *diags);
