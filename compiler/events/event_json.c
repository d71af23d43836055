#include "events/event_json.h"

#include "base/base64.h"

#include <strings.h>

#define EVENT_LINE "{\"event\":\"put\",\"key\":\"...\",\"value\":\"...\"}"

/* The members that mean something to us, in any of the objects. */
enum member_name {
    NAME_EVENT,
    NAME_KEY,
    NAME_KEY_BASE64,
    NAME_VALUE,
    NAME_VALUE_BASE64,
    NAME_HEADER,
    NAME_KVS,
    NAME_MORE,
    NAME_COUNT,
    NAME_EVENTS,
    NAME_CANCELED,
    NAME_TYPE,
    NAME_KV,
    NAME_REVISION,
    NAME_CLUSTER_ID,
    NAME_OTHER,
};

static const char *const member_names[NAME_OTHER] = {
    "event", "key",    "keyBase64", "value", "valueBase64", "header",       "kvs",        "more",
    "count", "events", "canceled",  "type",  "kv",          "mod_revision", "cluster_id",
};

void event_json_init(struct event_json *reader, struct arena *arena, struct stream *stream,
                     struct diags *diags)
{
    *reader = (struct event_json){.key = {arena}, .value = {arena}, .cluster_id = {arena}};
    json_scanner_init(&reader->scanner, arena, stream, diags);
}

static int refuse(struct event_json *reader, struct location loc, const char *problem)
{
    diag_error(reader->scanner.diags, loc, "invalid-event", "%s", problem);
    return diag_fix(
        reader->scanner.diags,
        "give what 'etcdctl get -w json' or 'watch -w json' prints, or lines of " EVENT_LINE);
}

/* get writes "header" and watch writes "Header". */
static bool is_word(struct str text, const char *word)
{
    return text.len == strlen(word) && strncasecmp(text.ptr, word, text.len) == 0;
}

/* Moves to the first token of the next member's value. 0 at the end of the object. */
static int next_member(enum member_name *name, struct event_json *reader)
{
    if (json_scan(&reader->token, &reader->scanner) < 0)
        return -1;
    if (reader->token.type == TOKEN_CLOSE)
        return 0;
    for (*name = 0; *name < NAME_OTHER && !is_word(reader->token.text, member_names[*name]);)
        ++*name;
    return json_scan(&reader->token, &reader->scanner) < 0 ? -1 : 1;
}

static bool is_null(const struct token *token)
{
    return token->type == TOKEN_SCALAR && token->scalar_type == NODE_NULL;
}

static int read_bytes(struct buf *out, bool *seen, struct event_json *reader, bool is_base64)
{
    const struct token *token = &reader->token;
    if (is_null(token))
        return 0;
    if (*seen)
        return refuse(reader, token->loc, "the key or the value is given twice");
    if (token->scalar_type != NODE_STRING)
        return refuse(reader, token->loc, "a key or a value must be a string");
    *seen = true;
    out->len = 0;
    if (!is_base64)
        buf_add(out, token->text);
    else if (!base64_decode(out, token->text))
        return refuse(reader, token->loc, "this string must be base64");
    return 0;
}

/* etcd writes its enum as a number. */
static int read_type(enum event_type *type, struct event_json *reader, bool may_be_number)
{
    struct str text = reader->token.text;
    if (is_word(text, "put") || (may_be_number && str_is(text, "0")))
        *type = EVENT_PUT;
    else if (is_word(text, "delete") || (may_be_number && str_is(text, "1")))
        *type = EVENT_DELETE;
    else
        return refuse(reader, reader->token.loc, "an event must be \"put\" or \"delete\"");
    return 0;
}

static int expect_object(struct event_json *reader)
{
    return reader->token.type == TOKEN_MAP
               ? 0
               : refuse(reader, reader->token.loc, "expected an object");
}

/* etcd's KeyValue. */
static int read_kv(struct event *out, struct event_json *reader)
{
    struct location loc = reader->token.loc;
    bool has_key = false, has_value = false;
    enum member_name name;
    int status = expect_object(reader);
    while (status == 0 && (status = next_member(&name, reader)) > 0) {
        if (name == NAME_KEY)
            status = read_bytes(&reader->key, &has_key, reader, true);
        else if (name == NAME_VALUE)
            status = read_bytes(&reader->value, &has_value, reader, true);
        else if (name == NAME_REVISION && str_to_int64(&out->revision, reader->token.text))
            status = 0;
        else
            status = json_skip(&reader->scanner, &reader->token);
    }
    out->key = buf_str(&reader->key);
    out->value = has_value ? buf_str(&reader->value) : STR("");
    out->value_unknown = !has_value;
    return status < 0 || has_key ? status : refuse(reader, loc, "this entry has no key");
}

static int read_watch_event(struct event *out, struct event_json *reader)
{
    struct location loc = reader->token.loc;
    enum member_name name;
    int status = expect_object(reader);
    while (status == 0 && (status = next_member(&name, reader)) > 0) {
        if (name == NAME_TYPE)
            status = read_type(&out->type, reader, true);
        else if (name == NAME_KV)
            status = read_kv(out, reader);
        else
            status = json_skip(&reader->scanner, &reader->token);
    }
    /* A watch cannot leave values out, so one that is missing is empty. */
    out->value_unknown = false;
    return status < 0 || out->key.ptr ? status : refuse(reader, loc, "this event has no kv");
}

static int read_element(struct event *out, struct event_json *reader)
{
    if (json_scan(&reader->token, &reader->scanner) < 0)
        return -1;
    if (reader->token.type == TOKEN_CLOSE) {
        reader->place = IN_OBJECT;
        return 0;
    }
    reader->object.lists_keys = true;
    *out = (struct event){EVENT_PUT};
    int status = reader->place == IN_KVS ? read_kv(out, reader) : read_watch_event(out, reader);
    return status < 0 ? -1 : 1;
}

static int enter_list(struct event_json *reader, enum event_json_place place)
{
    reader->object.is_response = true;
    if (reader->token.type == TOKEN_LIST)
        reader->place = place;
    else if (!is_null(&reader->token))
        return refuse(reader, reader->token.loc, "expected a list");
    return 0;
}

static int refuse_truncated(struct event_json *reader, const char *evidence, const char *cure)
{
    diag_error(reader->scanner.diags, reader->token.loc, "truncated-dump",
               "the dump is truncated: %s", evidence);
    return diag_fix(reader->scanner.diags, "%s", cure);
}

static int read_header(struct event_json *reader)
{
    enum member_name name;
    int status;
    while ((status = next_member(&name, reader)) > 0) {
        if (name == NAME_CLUSTER_ID && !reader->cluster_id.len)
            buf_add(&reader->cluster_id, reader->token.text);
        if (json_skip(&reader->scanner, &reader->token) < 0)
            return -1;
    }
    return status;
}

static int read_response_member(struct event_json *reader, enum member_name name)
{
    const struct token *token = &reader->token;
    int64_t count;
    if (name == NAME_KVS || name == NAME_EVENTS)
        return enter_list(reader, name == NAME_KVS ? IN_KVS : IN_WATCH_EVENTS);
    reader->object.is_response |= name == NAME_HEADER;
    if (name == NAME_HEADER && token->type == TOKEN_MAP)
        return read_header(reader);
    if (name == NAME_MORE && token->truth)
        return refuse_truncated(reader, "it says \"more\":true", "run etcdctl without --limit");
    if (name == NAME_COUNT)
        reader->object.claims_keys = str_to_int64(&count, token->text) && count > 0;
    if (name == NAME_CANCELED && token->truth)
        return refuse_truncated(reader, "etcd cancelled the watch, so events are missing",
                                "watch again, from a revision that is not compacted");
    return json_skip(&reader->scanner, token);
}

static int read_member(struct event_json *reader, enum member_name name)
{
    struct event_json_object *object = &reader->object;
    switch (name) {
    case NAME_EVENT:
        if (object->has_type)
            return refuse(reader, reader->token.loc, "\"event\" is given twice");
        object->has_type = true;
        return read_type(&object->type, reader, false);
    case NAME_KEY:
    case NAME_KEY_BASE64:
        return read_bytes(&reader->key, &object->has_key, reader, name == NAME_KEY_BASE64);
    case NAME_VALUE:
    case NAME_VALUE_BASE64:
        return read_bytes(&reader->value, &object->has_value, reader, name == NAME_VALUE_BASE64);
    default:
        return read_response_member(reader, name);
    }
}

static int finish_object(struct event *out, struct event_json *reader)
{
    const struct event_json_object *object = &reader->object;
    reader->place = BETWEEN_OBJECTS;
    if (object->is_response && object->claims_keys && !object->lists_keys)
        return refuse_truncated(reader, "it counts keys but lists none",
                                "run etcdctl without --count-only");
    if (object->is_response && !object->has_key)
        return 0;
    if (!object->has_key || !object->has_type)
        return refuse(reader, object->loc,
                      object->has_key    ? "this event has no \"event\""
                      : object->has_type ? "this event has no \"key\""
                                         : "this JSON is neither an event nor etcdctl's output");
    *out = (struct event){.type = object->type,
                          .key = buf_str(&reader->key),
                          .value = object->has_value ? buf_str(&reader->value) : STR(""),
                          .value_unknown = object->type == EVENT_PUT && !object->has_value};
    return 1;
}

/* Reads a little further: 1 if that completed an event. */
static int step(struct event *out, struct event_json *reader)
{
    if (reader->place != IN_OBJECT)
        return read_element(out, reader);
    enum member_name name;
    int status = next_member(&name, reader);
    if (status < 0)
        return -1;
    return status ? read_member(reader, name) : finish_object(out, reader);
}

int event_json_read(struct event *out, struct event_json *reader)
{
    int status = 0;
    while (status == 0) {
        if (reader->place == BETWEEN_OBJECTS) {
            if (json_scan(&reader->token, &reader->scanner) < 0)
                return -1;
            if (reader->token.type == TOKEN_END)
                return 0;
            /* The brackets that jq --slurp puts around the lines. */
            if (reader->token.type == TOKEN_LIST || reader->token.type == TOKEN_CLOSE)
                continue;
            if (expect_object(reader) < 0)
                return -1;
            reader->object = (struct event_json_object){reader->token.loc};
            reader->place = IN_OBJECT;
        }
        status = step(out, reader);
    }
    return status;
}
