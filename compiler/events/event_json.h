/* Events in JSON: etcdctl's responses to get and watch, and our own event lines. */
#pragma once

#include "input/json_scanner.h"
#include "rules/verdict.h"

/* Where the scanner stands. One response can hold millions of events, so we stop inside it. */
enum event_json_place { BETWEEN_OBJECTS, IN_OBJECT, IN_KVS, IN_WATCH_EVENTS };

struct event_json {
    struct json_scanner scanner;
    struct token token;
    enum event_json_place place;
    struct buf key, value;
    struct buf cluster_id; /* of the first header that has one */

    /* What the current outermost object has shown so far. */
    struct event_json_object {
        struct location loc;
        bool is_response, claims_keys, lists_keys; /* of etcdctl's */
        bool has_type, has_key, has_value;         /* of an event line */
        enum event_type type;
    } object;
};

void event_json_init(struct event_json *reader, struct arena *arena, struct stream *stream,
                     struct diags *diags);

/* As event_read(). */
int event_json_read(struct event *out, struct event_json *reader);
