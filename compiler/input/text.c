#include "input/text.h"

#include "base/utf8.h"
#include "input/binary.h"

static const struct str boms[] = {
    [TEXT_UTF8] = {"", 0},
    [TEXT_UTF8_BOM] = {TEXT_BOM, 3},
    [TEXT_UTF16LE] = {"\xFF\xFE", 2},
    [TEXT_UTF16BE] = {"\xFE\xFF", 2},
};

static bool is_utf16(enum text_encoding encoding)
{
    return encoding == TEXT_UTF16LE || encoding == TEXT_UTF16BE;
}

enum text_encoding text_take_bom(struct str *bytes)
{
    enum text_encoding encoding = TEXT_UTF16BE;
    while (!str_starts(*bytes, boms[encoding]))
        encoding--;
    *bytes = str_from(*bytes, boms[encoding].len);
    return encoding;
}

static uint32_t read_unit(const char *at, enum text_encoding encoding)
{
    uint32_t first = (unsigned char)at[0], second = (unsigned char)at[1];
    return encoding == TEXT_UTF16LE ? second << 8 | first : first << 8 | second;
}

static void add_unit(struct buf *out, uint32_t unit, enum text_encoding encoding)
{
    char *bytes = buf_extend(out, 2);
    bytes[encoding == TEXT_UTF16LE] = (char)(unit >> 8);
    bytes[encoding != TEXT_UTF16LE] = (char)(unit & 0xFF);
}

size_t text_transcode(struct buf *out, struct str bytes, enum text_encoding encoding)
{
    size_t off = 0;
    if (!is_utf16(encoding)) {
        off = utf8_valid_len(bytes);
        buf_add(out, str_slice(bytes, 0, off));
        return off;
    }
    for (; off + 2 <= bytes.len; off += 2) {
        uint32_t symbol = read_unit(bytes.ptr + off, encoding);
        if (symbol >= 0xD800 && symbol <= 0xDFFF) {
            uint32_t low = off + 4 <= bytes.len ? read_unit(bytes.ptr + off + 2, encoding) : 0;
            if (symbol >= 0xDC00 || low < 0xDC00 || low > 0xDFFF)
                break;
            symbol = 0x10000 + ((symbol - 0xD800) << 10) + (low - 0xDC00);
            off += 2;
        }
        utf8_add(out, symbol);
    }
    return off;
}

bool text_is_binary(struct str bytes, enum text_encoding encoding)
{
    return encoding == TEXT_UTF8 && binary_has_control(bytes);
}

int text_refuse(struct diags *diags, struct location loc, enum text_encoding encoding)
{
    diag_error(diags, loc, "invalid-encoding", "these bytes are not %s",
               is_utf16(encoding) ? "UTF-16, which the byte order mark announces" : "UTF-8");
    return diag_fix(diags, "save the file as UTF-8; from GBK, for example: iconv -f GBK -t UTF-8");
}

int text_decode(struct text *out, struct arena *arena, struct str bytes, const char *file,
                struct diags *diags)
{
    enum binary_form form = binary_form_of(bytes);
    *out = (struct text){file, text_take_bom(&bytes)};
    struct buf utf8 = {arena};
    size_t taken = text_transcode(&utf8, bytes, out->encoding);
    out->utf8 = buf_str(&utf8);
    if (form)
        return binary_refuse(diags, file, form);
    if (taken == bytes.len)
        return 0;
    if (text_is_binary(bytes, out->encoding))
        return binary_refuse(diags, file, BINARY_OTHER);
    return text_refuse(
        diags, text_advance((struct location){.file = file, .line = 1, .column = 1}, out->utf8),
        out->encoding);
}

struct str text_encode(struct arena *arena, struct str utf8, enum text_encoding encoding)
{
    struct buf out = {arena};
    buf_add(&out, boms[encoding]);
    if (!is_utf16(encoding))
        buf_add(&out, utf8);
    while (is_utf16(encoding) && utf8.len) {
        uint32_t symbol = utf8_next(&utf8);
        if (symbol == UTF8_BAD_BYTE)
            symbol = UTF8_REPLACEMENT;
        if (symbol >= 0x10000) {
            add_unit(&out, 0xD800 + ((symbol - 0x10000) >> 10), encoding);
            symbol = 0xDC00 + (symbol & 0x3FF);
        }
        add_unit(&out, symbol, encoding);
    }
    return buf_str(&out);
}

size_t text_break_len(struct str rest)
{
    switch (rest.len ? rest.ptr[0] : 0) {
    case '\n':
        return 1;
    case '\r':
        return str_starts(rest, STR("\r\n")) ? 2 : 1;
    case '\xC2':
        return str_starts(rest, STR("\xC2\x85")) ? 2 : 0;
    case '\xE2':
        return str_starts(rest, STR("\u2028")) || str_starts(rest, STR("\u2029")) ? 3 : 0;
    default:
        return 0;
    }
}

bool text_next_line(struct str *line, struct str *rest)
{
    if (!rest->len)
        return false;
    size_t len = 0;
    while (len < rest->len && !text_break_len(str_from(*rest, len)))
        len++;
    *line = str_slice(*rest, 0, len);
    *rest = str_from(*rest, len + text_break_len(str_from(*rest, len)));
    return true;
}

index_vec text_line_starts(struct arena *arena, struct str utf8)
{
    index_vec starts = {0};
    struct str rest = utf8, line;
    do
        VEC_PUSH(arena, &starts, utf8.len - rest.len);
    while (text_next_line(&line, &rest));
    return starts;
}

struct location text_advance(struct location start, struct str utf8)
{
    while (utf8.len) {
        size_t break_len = text_break_len(utf8);
        if (break_len) {
            utf8 = str_from(utf8, break_len);
            start.line++;
            start.column = 1;
        } else {
            utf8_next(&utf8);
            start.column++;
        }
    }
    return start;
}
