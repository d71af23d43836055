/* What etcd-sync-monitor answers to GET /check with "Accept: application/json". */
#pragma once

#include "input/stream.h"

/* Each is without repeats. */
struct monitor_report {
    str_vec missed, surplus;
};

/* Looks at the start of a stream of which nothing has been consumed. */
bool monitor_recognise(struct stream *stream);

int monitor_read(struct monitor_report *out, struct arena *arena, struct stream *stream,
                 struct diags *diags);
