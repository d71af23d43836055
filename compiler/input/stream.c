#include "input/stream.h"

#include "input/caps.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_LEN = 1 << 16, LONGEST_CHARACTER_LEN = 4 };

struct stream *stream_of_bytes(struct arena *arena, struct str bytes, const char *file)
{
    struct stream *stream = ARENA_NEW(arena, struct stream);
    *stream = (struct stream){.file = file,
                              .ready = STR(""),
                              .total_len = bytes.len,
                              .fd = -1,
                              .unread = bytes,
                              .max_len = LIMIT_FILE_LEN,
                              .raw = {arena},
                              .window = {arena}};
    return stream;
}

static void close_stream(void *stream)
{
    close(((struct stream *)stream)->fd);
}

int stream_open(struct stream **out, struct arena *arena, const char *path, size_t max_len,
                struct diags *diags)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct stream *stream = stream_of_bytes(arena, STR(""), is_stdin ? STDIN_NAME : path);
    *out = stream;
    stream->max_len = max_len;
    stream->fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat info;
    if (stream->fd >= 0 && !is_stdin)
        arena_defer(arena, close_stream, stream);
    if (stream->fd < 0 || fstat(stream->fd, &info) < 0) {
        stream->error = errno;
        stream->state = STREAM_UNREADABLE;
    } else if (S_ISREG(info.st_mode)) {
        stream->total_len = (size_t)info.st_size;
        if (stream->total_len > max_len)
            stream_more(stream);
    }
    if (stream->binary == BINARY_ETCD_BACKUP)
        return 0;
    return stream_check(stream, (struct location){stream->file}, diags);
}

/* Appends to raw. Gives 0 at the end and -1 on failure. */
static ssize_t read_chunk(struct stream *stream)
{
    if (stream->fd < 0) {
        size_t len = stream->unread.len < CHUNK_LEN ? stream->unread.len : CHUNK_LEN;
        buf_add(&stream->raw, str_slice(stream->unread, 0, len));
        stream->unread = str_from(stream->unread, len);
        return (ssize_t)len;
    }
    if (stream->before_read)
        stream->before_read(stream->context);
    char *space = buf_extend(&stream->raw, CHUNK_LEN);
    ssize_t got;
    do
        got = read(stream->fd, space, CHUNK_LEN);
    while (got < 0 && errno == EINTR);
    stream->error = errno;
    stream->raw.len -= CHUNK_LEN - (got > 0 ? (size_t)got : 0);
    return got;
}

static void keep_only(struct buf *buf, struct str tail)
{
    if (tail.len && tail.ptr != buf->ptr)
        memmove(buf->ptr, tail.ptr, tail.len);
    buf->len = tail.len;
}

/* Moves raw to the window, but for a character that the next read will complete. */
static void decode(struct stream *stream, bool at_end)
{
    struct str bytes = buf_str(&stream->raw);
    size_t head_len = str_starts(bytes, STR("\0")) ? BINARY_HEAD_LEN : strlen(TEXT_BOM);
    if (!stream->started && bytes.len < head_len && !at_end)
        return;
    if (!stream->started) {
        stream->binary = binary_form_of(bytes);
        stream->encoding = text_take_bom(&bytes);
    }
    stream->started = true;
    if (stream->binary) {
        stream->state = STREAM_BAD_BYTES;
        return;
    }

    keep_only(&stream->window, stream->ready);
    struct str left = str_from(bytes, text_transcode(&stream->window, bytes, stream->encoding));
    stream->ready = buf_str(&stream->window);
    if (left.len >= LONGEST_CHARACTER_LEN || (at_end && left.len)) {
        stream->state = STREAM_BAD_BYTES;
        stream->binary = text_is_binary(bytes, stream->encoding) ? BINARY_OTHER : BINARY_NONE;
    } else if (at_end) {
        stream->state = STREAM_ENDED;
    }
    keep_only(&stream->raw, left);
}

bool stream_more(struct stream *stream)
{
    size_t had_len = stream->ready.len;
    if (stream->state == STREAM_OPEN && had_len > LIMIT_TOKEN_LEN)
        stream->state = STREAM_TOKEN_TOO_LONG;
    while (stream->state == STREAM_OPEN && stream->ready.len == had_len) {
        ssize_t got = read_chunk(stream);
        stream->read_len += got > 0 ? (size_t)got : 0;
        if (got < 0)
            stream->state = STREAM_UNREADABLE;
        else
            decode(stream, got == 0);
        if (got >= 0 && !stream->binary &&
            (stream->read_len > stream->max_len || stream->total_len > stream->max_len))
            stream->state = STREAM_TOO_LARGE;
    }
    return stream->ready.len > had_len;
}

static void unmap_stream(void *handle)
{
    struct stream *stream = handle;
    munmap(stream->map, stream->total_len);
}

int stream_take_binary(struct str *out, struct stream *stream, struct diags *diags)
{
    assert(stream->binary && stream->raw.len == stream->read_len);
    void *map = stream->fd >= 0 && stream->total_len
                    ? mmap(NULL, stream->total_len, PROT_READ, MAP_PRIVATE, stream->fd, 0)
                    : MAP_FAILED;
    if (map != MAP_FAILED) {
        stream->map = map;
        arena_defer(stream->raw.arena, unmap_stream, stream);
        *out = (struct str){map, stream->total_len};
        return 0;
    }
    ssize_t got;
    while ((got = read_chunk(stream)) > 0)
        stream->read_len += (size_t)got;
    *out = buf_str(&stream->raw);
    stream->state = got < 0 ? STREAM_UNREADABLE : STREAM_ENDED;
    return stream_check(stream, NO_LOCATION, diags);
}

int stream_check(const struct stream *stream, struct location ready_loc, struct diags *diags)
{
    struct location whole = {stream->file};
    switch (stream->state) {
    case STREAM_UNREADABLE:
        diag_error(diags, whole, "unreadable-file", "cannot read: %s", strerror(stream->error));
        return diag_fix(diags, "%s",
                        stream->error == EISDIR
                            ? "give a file; in etcd's data folder, that is member/snap/db"
                            : "check the path and its permissions");
    case STREAM_BAD_BYTES:
        if (stream->binary)
            return binary_refuse(diags, stream->file, stream->binary);
        return text_refuse(diags, text_advance(ready_loc, stream->ready), stream->encoding);
    case STREAM_TOO_LARGE:
        diag_error(diags, whole, "file-too-large", "larger than the limit of %zu MiB",
                   stream->max_len >> 20);
        return diag_fix(diags, "check that this is the right file, or split it");
    case STREAM_TOKEN_TOO_LONG:
        diag_error(diags, ready_loc, "value-too-long",
                   "a value or a line is longer than the limit of %zu MiB", LIMIT_TOKEN_LEN >> 20);
        return diag_fix(diags, "check that this is the right file, and that no quote is left open");
    default:
        return 0;
    }
}
