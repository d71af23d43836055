#include "json/build.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/utf8.h"

#include <assert.h>

/* Our formats are right and our strings valid, so jansson fails only for lack of memory. */
json_t *json_checked(json_t *json)
{
    if (!json)
        out_of_memory();
    return json;
}

void json_add(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) < 0)
        out_of_memory();
}

void json_put(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new(object, name, value) < 0)
        out_of_memory();
}

json_t *json_put_all(json_t *object, json_t *more)
{
    if (json_object_update(object, more) < 0)
        out_of_memory();
    json_decref(more);
    return object;
}

void json_put_bytes(json_t *object, const char *name, struct str bytes)
{
    struct arena scratch = {0};
    struct text_member member = text_or_base64(&scratch, name, bytes);
    json_put(object, member.name, json_text(member.text));
    arena_release(&scratch);
}

json_t *json_text(struct str text)
{
    if (utf8_valid(text))
        return json_checked(json_stringn_nocheck(text.len ? text.ptr : "", text.len));
    struct arena scratch = {0};
    struct buf valid = {&scratch};
    while (text.len) {
        uint32_t symbol = utf8_next(&text);
        utf8_add(&valid, symbol == UTF8_BAD_BYTE ? UTF8_REPLACEMENT : symbol);
    }
    json_t *json = json_text(buf_str(&valid));
    arena_release(&scratch);
    return json;
}

json_t *json_texts(const str_vec *texts)
{
    json_t *array = JSON_PACK("[]");
    VEC_EACH (const struct str, text, texts)
        json_add(array, json_text(*text));
    return array;
}

json_t *json_text_or_null(struct str text)
{
    return text.len ? json_text(text) : json_null();
}

struct writer {
    struct buf out;
    enum json_layout layout;
    size_t depth;
};

static void start_line(struct writer *writer)
{
    if (writer->layout != JSON_INDENTED)
        return;
    buf_putc(&writer->out, '\n');
    buf_repeat(&writer->out, ' ', 2 * writer->depth);
}

static void add_value(struct writer *writer, json_t *json);

static void add_container(struct writer *writer, json_t *json)
{
    bool is_object = json_is_object(json);
    size_t count = is_object ? json_object_size(json) : json_array_size(json);
    void *member = json_object_iter(json);
    buf_putc(&writer->out, is_object ? '{' : '[');
    writer->depth++;
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(json, member)) {
        if (i)
            buf_putc(&writer->out, ',');
        start_line(writer);
        if (is_object) {
            escape_quoted(&writer->out, str_of(json_object_iter_key(member)));
            buf_add(&writer->out, writer->layout == JSON_INDENTED ? STR(": ") : STR(":"));
        }
        add_value(writer, is_object ? json_object_iter_value(member) : json_array_get(json, i));
    }
    writer->depth--;
    if (count)
        start_line(writer);
    buf_putc(&writer->out, is_object ? '}' : ']');
}

/* jansson would leave invisible and direction-changing characters as they are, so it is given only
 * the values that hold no text. */
static void add_value(struct writer *writer, json_t *json)
{
    if (json_is_string(json)) {
        escape_quoted(&writer->out,
                      (struct str){json_string_value(json), json_string_length(json)});
    } else if (json_is_object(json) || json_is_array(json)) {
        add_container(writer, json);
    } else {
        char text[32]; /* a real has 17 digits at most */
        size_t len = json_dumpb(json, text, sizeof text, JSON_ENCODE_ANY);
        if (!len)
            out_of_memory();
        assert(len <= sizeof text);
        buf_add(&writer->out, (struct str){text, len});
    }
}

struct str json_finish(struct arena *arena, json_t *json, enum json_layout layout)
{
    struct writer writer = {.out = {arena}, .layout = layout};
    add_value(&writer, json);
    json_decref(json);
    buf_putc(&writer.out, '\n');
    return buf_str(&writer.out);
}
