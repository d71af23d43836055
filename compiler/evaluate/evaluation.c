#include "evaluate/evaluation.h"

int evaluation_run(struct evaluation *evaluation, struct arena *arena, struct stream *stream,
                   struct diags *diags)
{
    struct decider *decider = evaluation->decider;
    evaluation->tally = tally_create(arena, decider->snapshot);
    struct event_reader *reader = event_reader_create(arena, stream, diags);
    if (!evaluation->on_verdict)
        event_reader_allow_any_order(reader);
    struct event event;
    int status;
    while ((status = event_read(&event, reader)) > 0) {
        sr_verdict answer = decider_ask(decider, &event);
        tally_add(&evaluation->tally, answer);
        if (!decider->rules)
            continue;
        struct verdict verdict = decider_verdict(decider, answer);
        if (evaluation->on_verdict &&
            !evaluation->on_verdict(evaluation->context, &event, &verdict))
            return -1;
    }
    if (status < 0 || evaluation->tally.event_count)
        return status;
    status = diag_risk(diags, (struct location){stream->file}, "no-events",
                       "the input holds no keys or events");
    diag_set_fix(diags, "check the command that wrote it");
    return status;
}
