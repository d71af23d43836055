/* libsyncrules for the tool: failures become diagnostics, and the arena closes the snapshot. */
#pragma once

#include "base/diag.h"
#include "runtime/syncrules.h"

/* Opens a snapshot.bin, which may be a pipe or "-". */
int snapshot_open(const sr_snapshot **out, struct arena *arena, const char *path,
                  struct diags *diags);

/* The same for bytes that last as long as the arena. Messages call them name. */
int snapshot_open_bytes(const sr_snapshot **out, struct arena *arena, struct str bytes,
                        const char *name, struct diags *diags);

static inline struct str str_of_text(sr_text text)
{
    return (struct str){text.ptr, text.len};
}
