#include "events/backup_stream.h"

#include "etcd/backup.h"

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

int backup_stream_read(struct store *out, struct arena *arena, struct stream *stream,
                       struct diags *diags)
{
    struct str bytes;
    if (stream_take_binary(&bytes, stream, diags) < 0)
        return -1;
    return backup_parse(out, arena, bytes, stream->file,
                        (struct backup_progress){report_progress, stream}, diags);
}
