/* Strict JSON, one token at a time, with locations; one document may follow another.
 *
 * jansson keeps no locations, needs a whole document in memory, and refuses etcd's 64-bit ids.
 * Messages never quote the input, which may hold Secrets. */
#pragma once

#include "input/caps.h"
#include "input/stream.h"
#include "input/token.h"

struct json_scanner {
    struct stream *stream;
    struct diags *diags;
    struct location loc; /* of stream->ready */
    struct buf unescaped;
    size_t depth;
    struct json_level {
        bool is_map;
        size_t token_count; /* keys and values so far */
    } levels[LIMIT_DEPTH];
};

void json_scanner_init(struct json_scanner *scanner, struct arena *arena, struct stream *stream,
                       struct diags *diags);

/* Reads no further than it must, so that a live pipe is answered at once. */
int json_scan(struct token *token, struct json_scanner *scanner);

/* Reads past the rest of the value that starts with the token just read. */
int json_skip(struct json_scanner *scanner, const struct token *first);

/* Starts a line that 'etcdctl watch -w json' prints between its values. It is passed over. */
#define PROGRESS_NOTICE "progress notify: "
