/* A cluster's backup or dump, and the rules in it, for the jobs that look at whole clusters. */
#pragma once

#include "etcd/store.h"
#include "input/stream.h"
#include "load/sources.h"

struct backup {
    const char *file; /* NULL if none was given */
    struct store store;
};

/* Is told now and then how far a long job is. Zero-initialised, it tells nobody. */
struct watcher {
    /* total is 0 while it is not known. */
    void (*report)(void *context, const char *task, size_t done, size_t total);
    void *context;
};

/* Reads a stream that was opened with STREAM_NO_LIMIT. */
int backup_read(struct backup *out, struct arena *arena, struct stream *stream,
                struct watcher watcher, struct diags *diags);

struct stored_rules {
    struct loaded loaded;
    const struct backup *backup; /* that they are from */
    size_t unread_count;         /* of its ConfigMaps; each may hold rules */
};

/* Takes the rules from the first of the backups that has any, and hides no baseline. */
enum exit_status backup_rules_load(struct stored_rules *out, struct arena *arena,
                                   const struct backup *const *backups, size_t count,
                                   const struct input_options *input, struct diags *diags);
