/* A file or a pipe as a sliding window of valid UTF-8, so that memory does not grow with it. */
#pragma once

#include "input/binary.h"
#include "input/text.h"

#define STDIN_NAME "<stdin>"
#define STREAM_NO_LIMIT SIZE_MAX

enum stream_state {
    STREAM_OPEN,
    STREAM_ENDED,
    STREAM_UNREADABLE,
    STREAM_BAD_BYTES,
    STREAM_TOO_LARGE,
    STREAM_TOKEN_TOO_LONG,
};

struct stream {
    const char *file;
    struct str ready; /* decoded and not yet consumed; stream_more() moves it */
    size_t off;       /* of ready, in the whole decoded text */
    enum stream_state state;
    enum binary_form binary;    /* with STREAM_BAD_BYTES, if the file is no text at all */
    size_t read_len, total_len; /* in the file's own bytes; total_len is 0 for a pipe */

    /* If set, it is called before each read, which may have to wait. */
    void (*before_read)(void *context);
    void *context;

    /* The rest is private. */
    int fd, error;
    struct str unread; /* when fd is -1 */
    size_t max_len;
    bool started;
    enum text_encoding encoding;
    struct buf raw, window;
    void *map;
};

/* "-" is stdin. The stream borrows path, and is closed when the arena is released. max_len does
 * not hold for an etcd backup. */
int stream_open(struct stream **out, struct arena *arena, const char *path, size_t max_len,
                struct diags *diags);

/* Borrows bytes and file. */
struct stream *stream_of_bytes(struct arena *arena, struct str bytes, const char *file);

/* Lengthens ready. False at the end, and after a failure, which stream_check() then reports. */
bool stream_more(struct stream *stream);

/* Lengthens ready to at least len bytes, or returns false. */
static inline bool stream_want(struct stream *stream, size_t len)
{
    while (stream->ready.len < len)
        if (!stream_more(stream))
            return false;
    return true;
}

static inline void stream_consume(struct stream *stream, size_t len)
{
    stream->ready = str_from(stream->ready, len);
    stream->off += len;
}

/* All the bytes of a stream that turned out to be binary: mapped if it is a file, and otherwise
 * read into memory. They last as long as the stream. */
int stream_take_binary(struct str *out, struct stream *stream, struct diags *diags);

/* Fails if the stream stopped before its end. ready_loc is where ready starts. */
int stream_check(const struct stream *stream, struct location ready_loc, struct diags *diags);
