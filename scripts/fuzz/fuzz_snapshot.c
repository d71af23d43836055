/* Any bytes as a snapshot.bin, with the checksum repaired so that the other checks run. Whatever
 * opens is asked about its own rules' texts, which lead deep into its trie. */
#include "fuzz.h"

#include "runtime/format.h"
#include "snapshot/open.h"

static void ask(const sr_snapshot *snapshot, struct arena *arena, struct str text)
{
    /* In a block of its own, with no spare byte after it. */
    const char *key = arena_copy(arena, text.ptr, text.len, 1);
    const sr_event events[] = {{SR_PUT, key, text.len, key, text.len},
                               {SR_DELETE, key, text.len},
                               {SR_PUT_KEY_ONLY, key, text.len}};
    sr_verdict verdicts[COUNT_OF(events)];
    sr_action actions[COUNT_OF(events)];
    sr_decide_batch(snapshot, events, COUNT_OF(events), verdicts);
    sr_action_batch(snapshot, events, COUNT_OF(events), actions);
    sr_info info = sr_snapshot_info(snapshot);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        expect(verdicts[i].rule == SR_NONE ||
               (verdicts[i].rule < info.rule_count && verdicts[i].layer < info.layer_count));
    sr_should_sync_put(snapshot, key, text.len, key, text.len);
    sr_should_sync_delete(snapshot, key, text.len);
}

static void use(const sr_snapshot *snapshot, struct arena *arena)
{
    enum { MAX_ITEMS = 32 };
    sr_rule rule;
    sr_layer layer;
    sr_text prefix;
    ask(snapshot, arena, STR(""));
    ask(snapshot, arena, STR("/maps/é/settings-long-enough-for-vectors-keep-\xFF.v12"));
    ask(snapshot, arena, STR("/x123456789012-.-123456789012é"));
    for (uint32_t i = 0; i < MAX_ITEMS; i++) {
        if (sr_rule_get(snapshot, i, &rule))
            ask(snapshot, arena, str_of_text(rule.text));
        if (sr_layer_get(snapshot, i, &layer))
            str_copy(arena, str_of_text(layer.source));
        if (sr_pre_sync_get(snapshot, i, &prefix))
            str_copy(arena, str_of_text(prefix));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    uint8_t *file = arena_copy(&arena, data, size, 1);
    if (size >= CHECKSUM_SIZE) {
        uint64_t checksum = sr_checksum(file, size - CHECKSUM_SIZE);
        for (size_t i = 0; i < CHECKSUM_SIZE; i++)
            file[size - CHECKSUM_SIZE + i] = (uint8_t)(checksum >> 8 * i);
    }
    sr_snapshot *snapshot;
    if (sr_snapshot_open_memory(&snapshot, file, size) == SR_OK) {
        use(snapshot, &arena);
        sr_snapshot_close(snapshot);
    }
    arena_release(&arena);
    return 0;
}
