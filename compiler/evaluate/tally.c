#include "evaluate/tally.h"

#include "snapshot/open.h"

struct tally tally_create(struct arena *arena, const sr_snapshot *snapshot)
{
    struct tally tally = {snapshot, sr_snapshot_info(snapshot).layer_count};
    tally.counts = arena_alloc(arena, tally.layer_count + (size_t)1, sizeof *tally.counts);
    return tally;
}

void tally_add(struct tally *tally, sr_verdict verdict)
{
    uint32_t row = verdict.layer == SR_NONE ? tally->layer_count : verdict.layer;
    enum action action = decider_action(verdict.action);
    tally->counts[row][action]++;
    tally->totals[action]++;
    tally->event_count++;
}

tally_row_vec tally_rows(struct arena *arena, const struct tally *tally)
{
    tally_row_vec rows = {0};
    for (uint32_t i = 0; i <= tally->layer_count; i++) {
        struct tally_row row = {.counts = tally->counts[i]};
        sr_layer layer;
        if (sr_layer_get(tally->snapshot, i, &layer))
            row.source = str_of_text(layer.source);
        uint64_t sum = 0;
        for (enum action action = 0; action < ACTION_COUNT; action++)
            sum += row.counts[action];
        if (sum)
            VEC_PUSH(arena, &rows, row);
    }
    return rows;
}
