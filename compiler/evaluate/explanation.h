/* One key's way through the layers, as a PUT and as a DELETE. */
#pragma once

#include "evaluate/decider.h"
#include "reference/trace.h"

struct explanation {
    struct str key;
    bool opaque; /* the kvs lines are */
    struct verdict verdicts[EVENT_COUNT];
    trace_step_vec steps[EVENT_COUNT];
    struct verdict pre_sync; /* the first pre-sync line that holds the key, if any */
};

/* The DELETE is that of the PUT's key. Fails only if the pattern engine does. */
int explanation_find(struct explanation *out, struct arena *arena, struct decider *decider,
                     const struct event *put, struct diags *diags);
