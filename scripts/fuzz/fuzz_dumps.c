/* Any bytes as an etcd dump, as manifests and as a snapshot.json. A refusal must say why. */
#include "fuzz.h"

#include "events/events.h"
#include "input/manifest.h"
#include "snapshot/json.h"

static int read_events(struct arena *arena, struct str input, struct diags *diags)
{
    struct event_reader *reader =
        event_reader_create(arena, stream_of_bytes(arena, input, "fuzz"), diags);
    struct event event;
    int status;
    while ((status = event_read(&event, reader)) > 0) {
        /* Copying lets the sanitizer see every byte. */
        str_copy(arena, event.key);
        str_copy(arena, event.value);
    }
    return status;
}

static int read_manifests(struct arena *arena, struct str input, struct diags *diags)
{
    configmap_vec configmaps = {0};
    int status = manifest_parse(&configmaps, arena, input, "fuzz", diags);
    VEC_EACH (const struct configmap, configmap, &configmaps) {
        struct source source;
        source_judge(&source, arena, configmap, &(struct source_options){0}, diags);
    }
    return status;
}

static int read_snapshot_json(struct arena *arena, struct str input, struct diags *diags)
{
    struct snapshot_json snapshot;
    return snapshot_json_read(&snapshot, arena, stream_of_bytes(arena, input, "fuzz"), diags);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static int (*const readers[])(struct arena *, struct str, struct diags *) = {
        read_events, read_manifests, read_snapshot_json};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        struct arena arena = {0};
        struct diags diags = {&arena};
        expect(readers[i](&arena, fuzz_input(data, size), &diags) == 0 ||
               diag_count(&diags, SEVERITY_ERROR));
        arena_release(&arena);
    }
    return 0;
}
