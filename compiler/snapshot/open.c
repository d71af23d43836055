#include "snapshot/open.h"

#include "base/file.h"
#include "runtime/format.h"

static void close_snapshot(void *snapshot)
{
    sr_snapshot_close(snapshot);
}

static int report(int status, struct str bytes, const char *name, struct diags *diags)
{
    struct location loc = {name};
    switch (status) {
    case SR_ENOMEM:
        out_of_memory();
    case SR_EVERSION:
        diag_error(diags, loc, "newer-format",
                   "this snapshot has format version %u, and this syncrules reads version %u",
                   load32((const uint8_t *)bytes.ptr + HEADER_VERSION), FORMAT_VERSION);
        return diag_fix(diags, "upgrade syncrules, or compile the rules again with this one");
    case SR_EFORMAT:
        diag_error(diags, loc, "not-a-snapshot", "%s", sr_strerror(status));
        return diag_fix(diags, "name the snapshot.bin that 'syncrules compile' wrote");
    default:
        diag_error(diags, loc, "damaged-snapshot", "%s", sr_strerror(status));
        return diag_fix(diags, "copy it again, or write a new one with 'syncrules compile'");
    }
}

int snapshot_open_bytes(const sr_snapshot **out, struct arena *arena, struct str bytes,
                        const char *name, struct diags *diags)
{
    sr_snapshot *snapshot;
    int status = sr_snapshot_open_memory(&snapshot, bytes.ptr, bytes.len);
    if (status != SR_OK)
        return report(status, bytes, name, diags);
    arena_defer(arena, close_snapshot, snapshot);
    *out = snapshot;
    return 0;
}

int snapshot_open(const sr_snapshot **out, struct arena *arena, const char *path,
                  struct diags *diags)
{
    sr_snapshot *snapshot;
    if (strcmp(path, "-") != 0 && sr_snapshot_open(&snapshot, path) == SR_OK) {
        arena_defer(arena, close_snapshot, snapshot);
        *out = snapshot;
        return 0;
    }
    /* Reading serves what cannot be mapped, and finds the details of any other failure. */
    struct str bytes;
    if (file_read(&bytes, arena, path, FORMAT_MAX_LEN, diags) < 0)
        return -1;
    return snapshot_open_bytes(out, arena, bytes, path, diags);
}
