/* A file or a pipe that turns out to be an etcd backup. */
#pragma once

#include "etcd/store.h"
#include "input/stream.h"

/* Looks at the start of a stream of which nothing has been consumed. */
bool stream_is_backup(struct stream *stream);

/* *out is not sorted, and lasts while both the arena and the stream do. */
int backup_stream_read(struct store *out, struct arena *arena, struct stream *stream,
                       struct diags *diags);
