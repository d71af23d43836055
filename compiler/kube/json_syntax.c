/* JSON as an API server wrote it. Values that are passed over are only held to balanced quotes and
 * brackets, since most of a backup is passed over. input/json_scanner.h is for what people write.
 */
#include "kube/syntax.h"

#include "base/utf8.h"

#include <ctype.h>

static bool is_filler(char byte)
{
    return byte == ',' || byte == ':' || byte == ' ' || byte == '\n' || byte == '\t' ||
           byte == '\r';
}

static struct str skip_filler(struct str rest)
{
    while (rest.len && is_filler(rest.ptr[0]))
        rest = str_from(rest, 1);
    return rest;
}

/* The closing quote of the string that opens at quote, or NULL. */
static const char *string_end(const char *quote, const char *end)
{
    while ((quote = memchr(quote + 1, '"', (size_t)(end - quote - 1)))) {
        const char *backslashes = quote;
        while (backslashes[-1] == '\\')
            backslashes--;
        if ((quote - backslashes) % 2 == 0)
            return quote;
    }
    return NULL;
}

/* The length of the value that starts text, or 0. */
static size_t value_len(struct str text)
{
    const char *at = text.ptr, *end = text.ptr + text.len;
    if (*at != '"' && *at != '{' && *at != '[') {
        while (at < end && !is_filler(*at) && *at != '}' && *at != ']')
            at++;
        return (size_t)(at - text.ptr);
    }
    for (size_t depth = 0; at < end; at++) {
        if (*at == '"' && !(at = string_end(at, end)))
            return 0;
        depth += *at == '{' || *at == '[';
        depth -= *at == '}' || *at == ']';
        if (!depth)
            return (size_t)(at + 1 - text.ptr);
    }
    return 0;
}

static bool enter(struct str *rest, uint64_t *count, bool is_map)
{
    (void)count;
    if (!str_starts(*rest, is_map ? STR("{") : STR("[")))
        return false;
    *rest = str_from(*rest, 1);
    return true;
}

static bool next(struct str *value, struct str *rest, uint64_t *count)
{
    (void)count;
    *rest = skip_filler(*rest);
    if (!rest->len || rest->ptr[0] == '}' || rest->ptr[0] == ']')
        return rest->len > 0;
    *value = str_slice(*rest, 0, value_len(*rest));
    *rest = str_from(*rest, value->len);
    return value->len > 0;
}

/* Removes "\uXXXX" from the start of *rest. */
static bool take_code_unit(uint32_t *out, struct str *rest)
{
    char digits[5] = {0};
    if (rest->len < 6 || !str_starts(*rest, STR("\\u")))
        return false;
    for (size_t i = 0; i < 4; i++)
        if (!isxdigit((unsigned char)(digits[i] = rest->ptr[2 + i])))
            return false;
    *out = (uint32_t)strtoul(digits, NULL, 16);
    *rest = str_from(*rest, 6);
    return true;
}

static bool unescape(struct buf *out, struct str *rest)
{
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    uint32_t unit, low;
    if (take_code_unit(&unit, rest)) {
        struct str after = *rest;
        if (unit >> 10 == 0xD800 >> 10 && take_code_unit(&low, &after) &&
            low >> 10 == 0xDC00 >> 10) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (low & 0x3FF));
            *rest = after;
        }
        utf8_add(out, unit >> 11 == 0xD800 >> 11 ? UTF8_REPLACEMENT : unit);
        return true;
    }
    size_t place = rest->len > 1 ? str_find_byte(STR("\"\\/bfnrt"), rest->ptr[1]) : STR_NOT_FOUND;
    if (place == STR_NOT_FOUND)
        return false;
    buf_putc(out, meanings[place]);
    *rest = str_from(*rest, 2);
    return true;
}

static bool text(struct str *out, struct arena *arena, struct str value)
{
    if (value.len < 2 || value.ptr[0] != '"')
        return false;
    struct str rest = str_slice(value, 1, value.len - 1);
    struct buf plain = {arena};
    for (size_t off; (off = str_find_byte(rest, '\\')) != STR_NOT_FOUND;) {
        buf_add(&plain, str_slice(rest, 0, off));
        rest = str_from(rest, off);
        if (!unescape(&plain, &rest))
            return false;
    }
    if (plain.len)
        buf_add(&plain, rest);
    *out = plain.len ? buf_str(&plain) : rest;
    return true;
}

const struct syntax json_syntax = {
    .enter = enter, .next = next, .text = text, .null = {"null", 4}, .truth = {"true", 4}};
