/* What etcd-sync-monitor answers to GET /check with "Accept: application/json". */
#pragma once

#include "evaluate/decider.h"
#include "input/stream.h"

/* Each is without repeats. */
struct monitor_report {
    str_vec missed, surplus;
};

/* The missed and surplus keys that a site expects. Zero-initialised, it expects none. */
struct expected_keys {
    struct decider *globs;     /* syncs them, by one layer of globs */
    const struct str *reasons; /* one for each glob */
};

/* Looks at the start of a stream of which nothing has been consumed. */
bool monitor_recognise(struct stream *stream);

int monitor_read(struct monitor_report *out, struct arena *arena, struct stream *stream,
                 struct diags *diags);
