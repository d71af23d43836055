#include "phrase/phrase_json.h"

#include "base/base64.h"

json_t *phrase_arguments_json(struct phrase phrase)
{
    json_t *json = JSON_PACK("{}");
    VEC_EACH (const struct phrase_argument, argument, &phrase.arguments) {
        if (argument->type == ARGUMENT_TEXT)
            json_put_bytes(json, argument->name, argument->text);
        else if (argument->type == ARGUMENT_NUMBER)
            json_put(json, argument->name, json_integer(argument->number));
        else
            json_put(json, argument->name,
                     JSON_PACK("{ss? so}", "code", argument->phrase.code, "arguments",
                               phrase_arguments_json(argument->phrase)));
    }
    return json;
}

static struct phrase read_phrase(struct arena *arena, const char *code, json_t *arguments)
{
    struct phrase phrase = {code ? str_copy(arena, str_of(code)).ptr : NULL};
    const char *key;
    json_t *value;
    json_object_foreach (arguments, key, value) {
        struct str name = str_of(key), text = {json_string_value(value), json_string_length(value)};
        struct buf decoded = {arena};
        if (str_ends(name, STR("Base64")) && base64_decode(&decoded, text)) {
            name.len -= strlen("Base64");
            text = buf_str(&decoded);
        }
        struct phrase_argument argument =
            TEXT_ARGUMENT(str_copy(arena, name).ptr, str_copy(arena, text));
        if (json_is_integer(value)) {
            argument.type = ARGUMENT_NUMBER;
            argument.number = json_integer_value(value);
        } else if (json_is_object(value)) {
            argument.type = ARGUMENT_PHRASE;
            argument.phrase = read_phrase(arena, json_string_value(json_object_get(value, "code")),
                                          json_object_get(value, "arguments"));
        }
        VEC_PUSH(arena, &phrase.arguments, argument);
    }
    return phrase;
}

bool phrase_parse(struct phrase *out, struct arena *arena, const char *code, struct str arguments)
{
    json_t *json = json_loadb(arguments.ptr, arguments.len, JSON_ALLOW_NUL, NULL);
    bool is_object = json_is_object(json);
    *out = read_phrase(arena, code, json);
    json_decref(json);
    return is_object && phrase_is_known(*out);
}
