#include "events/events.h"

#include "events/backup_stream.h"
#include "events/event_json.h"
#include "events/key_list.h"

enum event_form { FORM_UNSEEN, FORM_KEY_LIST, FORM_JSON, FORM_BACKUP };

struct event_reader {
    enum event_form form;
    struct key_list keys;
    struct event_json json;
    struct arena *arena;
    struct store store;
    size_t next_record;
    bool any_order;
};

struct event_reader *event_reader_create(struct arena *arena, struct stream *stream,
                                         struct diags *diags)
{
    struct event_reader *reader = ARENA_NEW(arena, struct event_reader);
    reader->arena = arena;
    reader->keys = (struct key_list){stream, diags};
    event_json_init(&reader->json, arena, stream, diags);
    return reader;
}

void event_reader_allow_any_order(struct event_reader *reader)
{
    reader->any_order = true;
}

static enum event_form recognise(struct stream *stream)
{
    if (stream_is_backup(stream))
        return FORM_BACKUP;
    if (stream_want(stream, strlen(PROGRESS_NOTICE)) &&
        str_starts(stream->ready, STR(PROGRESS_NOTICE)))
        return FORM_JSON;
    for (size_t off = 0; stream_want(stream, off + 1); off++) {
        char byte = stream->ready.ptr[off];
        if (byte != ' ' && byte != '\t' && byte != '\r' && byte != '\n')
            return byte == '{' || byte == '[' ? FORM_JSON : FORM_KEY_LIST;
    }
    return FORM_KEY_LIST;
}

static int next_record(struct event *out, struct event_reader *reader)
{
    if (reader->next_record == reader->store.records.count)
        return 0;
    record_prefetch(&reader->store.records, reader->next_record);
    const struct record *record = &reader->store.records.items[reader->next_record++];
    *out = (struct event){.type = EVENT_PUT, .key = record->key, .value = record->value};
    return 1;
}

int event_read(struct event *out, struct event_reader *reader)
{
    if (reader->form == FORM_UNSEEN) {
        reader->form = recognise(reader->keys.stream);
        if (reader->form == FORM_BACKUP &&
            backup_stream_read(&reader->store, reader->arena, reader->keys.stream,
                               reader->keys.diags) < 0)
            return -1;
        if (!reader->any_order)
            store_sort(&reader->store);
    }
    if (reader->form == FORM_BACKUP)
        return next_record(out, reader);
    return reader->form == FORM_JSON ? event_json_read(out, &reader->json)
                                     : key_list_read(out, &reader->keys);
}

struct str event_reader_cluster_id(const struct event_reader *reader)
{
    return (struct str){reader->json.cluster_id.ptr, reader->json.cluster_id.len};
}
