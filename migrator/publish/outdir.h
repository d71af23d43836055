/* The folder OUT, which is only ever replaced whole.
 *
 * OUT/.syncrules lists the files that we wrote, and nothing else is ever deleted. The new folder
 * is built beside OUT and swapped in by rename, so that after any failure or kill OUT is the old
 * output or the new one. What a killed run leaves beside OUT, the next run clears away. */
#pragma once

#include "publish/listing.h"

struct outdir;

/* Locks OUT until the arena is released, and checks that it is absent, empty or ours. A symbolic
 * link is followed, and missing parent folders are created. OUT itself does not change. */
int outdir_open(struct outdir **out, struct arena *arena, const char *path, struct diags *diags);

/* The path of a file of the earlier run, such as "plan.json"; NULL if there is none. */
const char *outdir_previous(const struct outdir *outdir, const char *name);

/* Makes OUT hold exactly these files and their list. Call it at most once. */
int outdir_commit(struct outdir *outdir, const out_file_vec *files, struct diags *diags);
