#include "kube/decoder.h"

#include "base/timestamp.h"
#include "etcd/protobuf.h"
#include "kube/syntax.h"

/* NULL for protobuf, whose members have numbers and whose lists are not values. */
static const struct syntax *syntax_of(const struct decoder *decoder)
{
    static const struct syntax *const syntaxes[] = {
        [ENCODING_JSON] = &json_syntax, [ENCODING_CBOR] = &cbor_syntax};
    return syntaxes[decoder->encoding];
}

/* Gives `sound`, and remembers a failure. */
static bool check(struct decoder *decoder, bool sound)
{
    decoder->failed |= !sound;
    return sound;
}

static struct items enter(struct decoder *decoder, struct str value, uint32_t number, bool is_map)
{
    const struct syntax *syntax = syntax_of(decoder);
    struct items items = {.decoder = decoder, .rest = value, .number = number};
    if (syntax && value.ptr && !check(decoder, syntax->enter(&items.rest, &items.count, is_map)))
        items.rest = (struct str){0};
    return items;
}

struct items decode_list(struct decoder *decoder, struct str value, const struct field *field)
{
    return enter(decoder, value, field->number, false);
}

struct items decode_map(struct decoder *decoder, struct str value, const struct field *field)
{
    return enter(decoder, value, field->number, true);
}

bool decode_next(struct str *value, struct items *list)
{
    const struct syntax *syntax = syntax_of(list->decoder);
    *value = (struct str){0};
    if (!list->rest.ptr || list->decoder->failed)
        return false;
    if (syntax) {
        if (!check(list->decoder, syntax->next(value, &list->rest, &list->count)) || !value->ptr)
            return false;
        if (str_eq(*value, syntax->null))
            *value = (struct str){0};
        return true;
    }
    struct wire_field field;
    while (list->rest.len && check(list->decoder, wire_next(&field, &list->rest))) {
        *value = field.bytes;
        if (field.number == list->number)
            return true;
    }
    return false;
}

bool decode_next_pair(struct str *key_text, struct str *value, struct items *map)
{
    struct str first;
    if (!decode_next(&first, map))
        return false;
    if (syntax_of(map->decoder)) {
        *key_text = decode_text(map->decoder, first);
        return check(map->decoder, decode_next(value, map));
    }
    *key_text = decode_text(map->decoder, decode_field(map->decoder, first, "key", 1));
    *value = decode_field(map->decoder, first, "value", 2);
    return true;
}

/* The value of a repeated field is the stretch from its first item to its last, tags included. */
static void find_numbered(struct str *values, struct decoder *decoder, struct str rest,
                          const struct field *fields, size_t count)
{
    struct wire_field found;
    for (const char *start = rest.ptr; rest.len && check(decoder, wire_next(&found, &rest));
         start = rest.ptr) {
        for (size_t i = 0; i < count; i++) {
            if (fields[i].number != found.number)
                continue;
            const char *first = values[i].ptr ? values[i].ptr : start;
            values[i] =
                fields[i].repeated ? (struct str){first, (size_t)(rest.ptr - first)} : found.bytes;
        }
    }
}

static void find_named(struct str *values, struct decoder *decoder, struct str structure,
                       const struct field *fields, size_t count)
{
    struct items members = enter(decoder, structure, 0, true);
    for (struct str name, value; decode_next_pair(&name, &value, &members);)
        for (size_t i = 0; i < count && name.len; i++)
            if (name.ptr[0] == fields[i].name[0] && str_is(name, fields[i].name))
                values[i] = value;
}

void decode_fields(struct str *values, struct decoder *decoder, struct str structure,
                   const struct field *fields, size_t count)
{
    memset(values, 0, count * sizeof *values);
    (syntax_of(decoder) ? find_named : find_numbered)(values, decoder, structure, fields, count);
}

struct str decode_field(struct decoder *decoder, struct str structure, const char *name,
                        uint32_t number)
{
    struct str value;
    decode_fields(&value, decoder, structure, &(struct field){name, number}, 1);
    return value;
}

struct str decode_text(struct decoder *decoder, struct str value)
{
    const struct syntax *syntax = syntax_of(decoder);
    if (!value.ptr || (syntax && !check(decoder, syntax->text(&value, decoder->arena, value))))
        return STR("");
    return value;
}

bool decode_bool(struct decoder *decoder, struct str value)
{
    const struct syntax *syntax = syntax_of(decoder);
    return str_eq(value, syntax ? syntax->truth : STR("\1"));
}

int64_t decode_time(struct decoder *decoder, struct str value)
{
    int64_t time;
    if (syntax_of(decoder))
        return value.ptr && check(decoder, timestamp_parse(&time, decode_text(decoder, value)))
                   ? time
                   : 0;
    struct str seconds = decode_field(decoder, value, "seconds", 1);
    uint64_t number;
    return wire_varint(&number, &seconds) && number <= INT64_MAX ? (int64_t)number : 0;
}
