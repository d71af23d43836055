/* A whole etcd, from a backup or from a dump. */
#pragma once

#include "etcd/store.h"
#include "input/stream.h"

/* Looks at the start of a stream of which nothing has been consumed. */
bool stream_is_backup(struct stream *stream);

/* Reads a backup, or replays anything else that input/events.h reads. *out lasts while both the
 * arena and the stream do. Open the stream with STREAM_NO_LIMIT, unless it is a backup. */
int store_read(struct store *out, struct arena *arena, struct stream *stream, struct diags *diags);

/* The same, sooner, for whoever only counts. */
int store_read_unsorted(struct store *out, struct arena *arena, struct stream *stream,
                        struct diags *diags);
