#include "json/build.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/utf8.h"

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

struct str json_finish(struct arena *arena, json_t *json, enum json_layout layout)
{
    size_t flags = layout == JSON_INDENTED ? JSON_INDENT(2) : JSON_COMPACT;
    char *dumped = json_dumps(json, flags | JSON_ENCODE_ANY);
    if (!dumped)
        out_of_memory();
    json_decref(json);

    /* jansson escapes the control characters below the space, but leaves others that are invisible
     * or that turn the direction of text. Those can only stand in strings. */
    struct buf out = {arena};
    const char *copied = dumped;
    struct str rest = str_of(dumped);
    while (rest.len) {
        const char *start = rest.ptr;
        uint32_t symbol = utf8_next(&rest);
        if (symbol > '~' && is_unprintable(symbol)) {
            buf_add(&out, (struct str){copied, (size_t)(start - copied)});
            buf_printf(&out, "\\u%04x", symbol);
            copied = rest.ptr;
        }
    }
    buf_puts(&out, copied);
    buf_putc(&out, '\n');
    free(dumped);
    return buf_str(&out);
}
