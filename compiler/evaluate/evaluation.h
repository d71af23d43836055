/* Decides a stream of events, in constant memory. */
#pragma once

#include "evaluate/tally.h"
#include "events/events.h"

struct evaluation {
    struct decider *decider; /* without its rules, there is only the tally */
    /* If not NULL, it is called for each event, and stops the run by giving false. */
    bool (*on_verdict)(void *context, const struct event *event, const struct verdict *verdict);
    void *context;

    struct tally tally; /* up to date at each call, and whenever the stream is read */
};

/* Fails if the stream does, or if it is stopped. */
int evaluation_run(struct evaluation *evaluation, struct arena *arena, struct stream *stream,
                   struct diags *diags);
