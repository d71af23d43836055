/* Events from a file or a pipe, one at a time. The form is recognised:
 *
 *     an etcd backup, as a PUT of each key, in the order of the keys
 *     a list of keys, one a line, as etcdctl get --keys-only prints it
 *     etcdctl get -w json, and watch -w json
 *     lines of {"event":"put","key":"...","value":"..."}
 *
 * A backup is checked whole before its first event; the others are streamed in constant memory.
 * Dumps hold Secrets, so no message quotes the input. */
#pragma once

#include "input/stream.h"
#include "rules/verdict.h"

struct event_reader;

/* Lives until the arena is released. Open the stream with STREAM_NO_LIMIT. */
struct event_reader *event_reader_create(struct arena *arena, struct stream *stream,
                                         struct diags *diags);

/* Before the first event: a backup's keys need not be sorted. */
void event_reader_allow_any_order(struct event_reader *reader);

/* 1 with an event, whose bytes last until the next call; 0 at the end; -1 on failure. A dump may
 * turn out to be truncated only after its last event. */
int event_read(struct event *out, struct event_reader *reader);

/* That which a response of etcdctl's has named so far; or nothing. */
struct str event_reader_cluster_id(const struct event_reader *reader);
