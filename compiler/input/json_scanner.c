#include "input/json_scanner.h"

#include "base/utf8.h"
#include "input/unrendered.h"

#include <ctype.h>

enum { END_OF_INPUT = -1 };

void json_scanner_init(struct json_scanner *scanner, struct arena *arena, struct stream *stream,
                       struct diags *diags)
{
    *scanner = (struct json_scanner){.stream = stream,
                                     .diags = diags,
                                     .loc = {.file = stream->file, .line = 1, .column = 1},
                                     .unescaped = {arena}};
}

static int fail(struct json_scanner *scanner, const char *problem)
{
    if (str_starts(scanner->stream->ready, STR("{{")))
        return refuse_template(scanner->diags, scanner->loc);
    diag_error(scanner->diags, scanner->loc, "invalid-json", "invalid JSON: %s", problem);
    return diag_fix(scanner->diags, "correct the syntax here, or save the output again");
}

static int fail_at_end(struct json_scanner *scanner)
{
    if (stream_check(scanner->stream, scanner->loc, scanner->diags) < 0)
        return -1;
    diag_error(scanner->diags, scanner->loc, "invalid-json",
               "invalid JSON: the input is truncated, or a quote or bracket is left open");
    return diag_fix(scanner->diags, "close it, or save the output again");
}

static void consume_ascii(struct json_scanner *scanner, size_t len)
{
    stream_consume(scanner->stream, len);
    scanner->loc.column += (uint32_t)len;
}

/* Skips white space, and gives the byte after it. */
static int peek(struct json_scanner *scanner)
{
    struct stream *stream = scanner->stream;
    while (stream_want(stream, 1)) {
        unsigned char byte = (unsigned char)stream->ready.ptr[0];
        if (byte == '\n') {
            stream_consume(stream, 1);
            scanner->loc.line++;
            scanner->loc.column = 1;
        } else if (byte == ' ' || byte == '\t' || byte == '\r') {
            consume_ascii(scanner, 1);
        } else if (!scanner->depth && byte == 0xEF && str_starts(stream->ready, STR(TEXT_BOM))) {
            stream_consume(stream, strlen(TEXT_BOM)); /* files were joined */
        } else if (!scanner->depth && byte == 'p' && stream_want(stream, strlen(PROGRESS_NOTICE)) &&
                   str_starts(stream->ready, STR(PROGRESS_NOTICE))) {
            while (stream_want(stream, 1) && stream->ready.ptr[0] != '\n')
                consume_ascii(scanner, 1);
        } else {
            return byte;
        }
    }
    return END_OF_INPUT;
}

static bool take_unit(uint32_t *unit, struct str *rest)
{
    char digits[5] = {0};
    if (rest->len < 6 || !str_starts(*rest, STR("\\u")))
        return false;
    memcpy(digits, rest->ptr + 2, 4);
    *rest = str_from(*rest, 6);
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return strspn(digits, "0123456789abcdefABCDEF") == 4;
}

/* Decodes the escape that starts *rest. */
static bool take_escape(struct buf *out, struct str *rest)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    size_t index = str_find_byte(str_of(letters), rest->ptr[1]);
    if (index != STR_NOT_FOUND) {
        buf_putc(out, meanings[index]);
        *rest = str_from(*rest, 2);
        return true;
    }
    uint32_t symbol, low;
    if (!take_unit(&symbol, rest))
        return false;
    if (symbol >= 0xD800 && symbol <= 0xDFFF) {
        if (symbol >= 0xDC00 || !take_unit(&low, rest) || low < 0xDC00 || low > 0xDFFF)
            return false;
        symbol = 0x10000 + ((symbol - 0xD800) << 10) + (low - 0xDC00);
    }
    utf8_add(out, symbol);
    return true;
}

static int unescape(struct str *text, struct json_scanner *scanner)
{
    struct buf *out = &scanner->unescaped;
    struct str rest = *text;
    out->len = 0;
    for (size_t len; (len = str_find_byte(rest, '\\')) != STR_NOT_FOUND;) {
        buf_add(out, str_slice(rest, 0, len));
        rest = str_from(rest, len);
        if (!take_escape(out, &rest))
            return fail(scanner, "a string has an unknown escape or half a surrogate pair; "
                                 "a backslash itself is written \\\\");
    }
    buf_add(out, rest);
    *text = buf_str(out);
    return 0;
}

/* The length of the run of ASCII that needs no attention inside a string. */
static size_t ordinary_len(struct str s)
{
    size_t len = 0;
    while (len < s.len && (signed char)s.ptr[len] >= ' ' && s.ptr[len] != '"' && s.ptr[len] != '\\')
        len++;
    return len;
}

static int scan_string(struct token *token, struct json_scanner *scanner)
{
    struct stream *stream = scanner->stream;
    size_t len = 1, continuation_count = 0;
    bool escaped = false, closed = false;
    while (!closed) {
        if (len < stream->ready.len)
            len += ordinary_len(str_from(stream->ready, len));
        if (!stream_want(stream, len + 1))
            return fail_at_end(scanner);
        unsigned char byte = (unsigned char)stream->ready.ptr[len];
        if (byte < ' ')
            return fail(scanner, "a string is left open, or holds a control character");
        closed = byte == '"';
        escaped |= byte == '\\';
        continuation_count += (byte & 0xC0) == 0x80;
        len += byte == '\\' ? 2 : 1;
    }
    token->scalar_type = NODE_STRING;
    token->style = STYLE_QUOTED;
    token->source = str_slice(stream->ready, 0, len);
    token->text = str_slice(stream->ready, 1, len - 1);
    if (escaped && unescape(&token->text, scanner) < 0)
        return -1;
    stream_consume(stream, len);
    scanner->loc.column += (uint32_t)(len - continuation_count);
    return 0;
}

static bool take_one_of(struct str *rest, const char *bytes)
{
    bool found = rest->len && str_find_byte(str_of(bytes), rest->ptr[0]) != STR_NOT_FOUND;
    *rest = str_from(*rest, found);
    return found;
}

static bool take_digits(struct str *rest)
{
    size_t len = 0;
    while (len < rest->len && isdigit((unsigned char)rest->ptr[len]))
        len++;
    *rest = str_from(*rest, len);
    return len > 0;
}

static bool is_number(struct str rest)
{
    take_one_of(&rest, "-");
    if (!take_one_of(&rest, "0") && !take_digits(&rest))
        return false;
    if (take_one_of(&rest, ".") && !take_digits(&rest))
        return false;
    if (!take_one_of(&rest, "eE"))
        return rest.len == 0;
    take_one_of(&rest, "+-");
    return take_digits(&rest) && rest.len == 0;
}

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '-' || byte == '+' || byte == '.';
}

static int scan_word(struct token *token, struct json_scanner *scanner)
{
    struct stream *stream = scanner->stream;
    size_t len = 0;
    while (stream_want(stream, len + 1) && is_word_byte(stream->ready.ptr[len]))
        len++;
    if (len == stream->ready.len && (scanner->depth || stream->state != STREAM_ENDED))
        return fail_at_end(scanner);
    struct str word = token->text = token->source = str_slice(stream->ready, 0, len);
    token->truth = str_eq(word, STR("true"));
    if (token->truth || str_eq(word, STR("false")))
        token->scalar_type = NODE_BOOL;
    else if (is_number(word))
        token->scalar_type = NODE_NUMBER;
    else if (!str_eq(word, STR("null")))
        return fail(scanner, "expected a value");
    consume_ascii(scanner, len);
    return 0;
}

static int scan_value(struct token *token, struct json_scanner *scanner, int next)
{
    *token = (struct token){.type = TOKEN_SCALAR, .loc = scanner->loc, .off = scanner->stream->off};
    if (next != '{' && next != '[')
        return next == '"' ? scan_string(token, scanner) : scan_word(token, scanner);
    if (scanner->depth == LIMIT_DEPTH)
        return refuse_nesting(scanner->diags, scanner->loc);
    if (str_starts(scanner->stream->ready, STR("{{")))
        return refuse_template(scanner->diags, scanner->loc);
    scanner->levels[scanner->depth++] = (struct json_level){next == '{'};
    token->type = next == '{' ? TOKEN_MAP : TOKEN_LIST;
    consume_ascii(scanner, 1);
    return 0;
}

static int scan_inside(struct token *token, struct json_scanner *scanner, int next)
{
    struct json_level *level = &scanner->levels[scanner->depth - 1];
    bool after_key = level->is_map && level->token_count % 2;
    if (!after_key && next == (level->is_map ? '}' : ']')) {
        *token = (struct token){TOKEN_CLOSE, scanner->loc};
        scanner->depth--;
        consume_ascii(scanner, 1);
        return 0;
    }
    if (level->token_count++ && next != END_OF_INPUT) {
        if (next != (after_key ? ':' : ','))
            return fail(scanner, after_key ? "expected ':'" : "expected ',' or a closing bracket");
        consume_ascii(scanner, 1);
        next = peek(scanner);
    }
    if (next == END_OF_INPUT)
        return fail_at_end(scanner);
    if (level->is_map && !after_key && next != '"')
        return fail(scanner, "expected a name in double quotes");
    return scan_value(token, scanner, next);
}

int json_scan(struct token *token, struct json_scanner *scanner)
{
    int next = peek(scanner);
    *token = (struct token){TOKEN_END, scanner->loc};
    if (scanner->depth)
        return scan_inside(token, scanner, next);
    if (next == END_OF_INPUT)
        return stream_check(scanner->stream, scanner->loc, scanner->diags);
    return scan_value(token, scanner, next);
}

int json_skip(struct json_scanner *scanner, const struct token *first)
{
    if (first->type != TOKEN_LIST && first->type != TOKEN_MAP)
        return 0;
    struct token token;
    for (size_t depth = scanner->depth; scanner->depth >= depth;)
        if (json_scan(&token, scanner) < 0)
            return -1;
    return 0;
}
