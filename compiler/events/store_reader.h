/* A whole etcd, from a backup or from a dump. */
#pragma once

#include "events/backup_stream.h"

/* Reads a backup, or replays anything else that events/events.h reads. *out is sorted, and lasts
 * while both the arena and the stream do. */
int store_read(struct store *out, struct arena *arena, struct stream *stream, struct diags *diags);
