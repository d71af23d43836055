/* How many events each layer decided, by action. */
#pragma once

#include "evaluate/decider.h"

struct tally {
    const sr_snapshot *snapshot;
    uint32_t layer_count;
    uint64_t (*counts)[ACTION_COUNT]; /* by layer; one more row for "no layer" */
    uint64_t totals[ACTION_COUNT], event_count;
};

struct tally tally_create(struct arena *arena, const sr_snapshot *snapshot);
void tally_add(struct tally *tally, sr_verdict verdict);

struct tally_row {
    struct str source; /* the layer's id; empty for "no layer" */
    const uint64_t *counts;
};

typedef VEC(struct tally_row) tally_row_vec;

/* In layer order, without the layers that decided nothing. */
tally_row_vec tally_rows(struct arena *arena, const struct tally *tally);
