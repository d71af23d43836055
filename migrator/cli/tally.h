/* eval's summary: how many events each layer decided, by action. */
#pragma once

#include "base/buf.h"
#include "cli/decider.h"

struct tally {
    const sr_snapshot *snapshot;
    uint32_t layer_count;
    uint64_t (*counts)[ACTION_COUNT]; /* by layer; one more row for "no layer" */
    uint64_t event_count;
};

struct tally tally_create(struct arena *arena, const sr_snapshot *snapshot);
void tally_add(struct tally *tally, sr_verdict verdict);

/* Both leave out the layers that decided nothing. The JSON is members, as in verdict_json.h. */
void tally_print(FILE *stream, struct arena *arena, const struct tally *tally);
void tally_add_json(struct buf *out, const struct tally *tally);
