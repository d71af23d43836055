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

/* Removes one of jansson's escapes from *rest, and returns the character that it stands for. */
static uint32_t take_escape(struct str *rest)
{
    static const char meanings[128] = {['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r',
                                       ['t'] = '\t', ['"'] = '"',  ['\\'] = '\\'};
    const char *text = rest->ptr;
    *rest = str_from(*rest, text[1] == 'u' ? strlen("\\u0000") : 2);
    if (text[1] != 'u')
        return (uint32_t)meanings[(unsigned char)text[1]];
    const char digits[] = {text[4], text[5], '\0'}; /* it escapes only control characters */
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* jansson leaves invisible and direction-changing characters as they are, so escape them again. */
static void add_visibly(struct buf *out, struct str rest)
{
    while (rest.len) {
        size_t plain_len = 0;
        while (plain_len < rest.len && rest.ptr[plain_len] != '\\' &&
               (unsigned char)rest.ptr[plain_len] <= '~')
            plain_len++;
        buf_add(out, str_slice(rest, 0, plain_len));
        rest = str_from(rest, plain_len);
        if (rest.len)
            escape_quoted_symbol(out, rest.ptr[0] == '\\' ? take_escape(&rest) : utf8_next(&rest));
    }
}

struct str json_finish(struct arena *arena, json_t *json, enum json_layout layout)
{
    char *text = json_dumps(json, layout);
    if (!text)
        out_of_memory();
    json_decref(json);
    struct buf out = {arena};
    add_visibly(&out, str_of(text));
    free(text);
    buf_putc(&out, '\n');
    return buf_str(&out);
}
