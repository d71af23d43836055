/* An etcd backup: what 'etcdctl snapshot save' writes, or a member's snap/db.
 *
 * Both are a bbolt file, to which the first adds its SHA-256. The bucket "key" is a log of PUTs
 * and DELETEs in the order of their revisions, so the last record of each key is its value. */
#pragma once

#include "base/diag.h"
#include "etcd/store.h"

/* Is told now and then how many of the file's bytes are done. Zero-initialised, it tells nobody. */
struct backup_progress {
    void (*report)(void *context, size_t done_len);
    void *context;
};

/* Checks the whole file, and its hash if it has one, before it gives anything. *out borrows the
 * bytes, and is not sorted. Messages call the file path, and never quote it. */
int backup_parse(struct store *out, struct arena *arena, struct str bytes, const char *path,
                 struct backup_progress progress, struct diags *diags);
