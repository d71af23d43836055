#include "events/store_reader.h"

#include "etcd/replay.h"
#include "events/events.h"
#include "kube/layout.h"

static int replay_events(struct store *out, struct arena *arena, struct stream *stream,
                         struct diags *diags)
{
    struct arena scratch = {0};
    struct replay replay = {arena};
    struct event_reader *reader = event_reader_create(&scratch, stream, diags);
    struct event event;
    int status;
    while ((status = event_read(&event, reader)) > 0) {
        struct record record = {event.key, .revision = event.revision};
        if (!event.value_unknown)
            record.value = str_copy(arena, event.value);
        if (event.type == EVENT_PUT)
            replay_put(&replay, record);
        else
            replay_delete(&replay, record.key, event.revision);
    }
    *out = replay_finish(&replay);
    out->cluster_id = str_copy(arena, event_reader_cluster_id(reader));
    arena_release(&scratch);
    return status;
}

int store_read(struct store *out, struct arena *arena, struct stream *stream, struct diags *diags)
{
    if ((stream_is_backup(stream) ? backup_stream_read : replay_events)(out, arena, stream, diags))
        return -1;
    store_sort(out);
    out->root = store_root(out);
    return 0;
}
