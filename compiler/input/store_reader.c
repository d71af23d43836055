#include "input/store_reader.h"

#include "etcd/backup.h"
#include "etcd/replay.h"
#include "input/events.h"

bool stream_is_backup(struct stream *stream)
{
    stream_want(stream, 1);
    return stream->binary == BINARY_ETCD_BACKUP;
}

/* Whoever watches the stream sees a mapped file as if it were being read. */
static void report_progress(void *context, size_t done_len)
{
    struct stream *stream = context;
    stream->read_len = done_len;
    if (stream->before_read)
        stream->before_read(stream->context);
}

static int replay_events(struct store *out, struct arena *arena, struct stream *stream,
                         struct diags *diags)
{
    struct arena scratch = {0};
    struct replay replay = {arena};
    struct event_reader *reader = event_reader_create(&scratch, stream, diags);
    struct event event;
    int status;
    while ((status = event_read(&event, reader)) > 0) {
        struct record record = {event.key};
        if (!event.value_unknown)
            record.value = str_copy(arena, event.value);
        if (event.type == EVENT_PUT)
            replay_put(&replay, record);
        else
            replay_delete(&replay, record.key, 0);
    }
    *out = replay_finish(&replay);
    arena_release(&scratch);
    return status;
}

int store_read_unsorted(struct store *out, struct arena *arena, struct stream *stream,
                        struct diags *diags)
{
    struct str bytes;
    if (!stream_is_backup(stream))
        return replay_events(out, arena, stream, diags);
    if (stream_take_binary(&bytes, stream, diags) < 0)
        return -1;
    return backup_parse(out, arena, bytes, stream->file,
                        (struct backup_progress){report_progress, stream}, diags);
}

int store_read(struct store *out, struct arena *arena, struct stream *stream, struct diags *diags)
{
    if (store_read_unsorted(out, arena, stream, diags) < 0)
        return -1;
    store_sort(out);
    return 0;
}
