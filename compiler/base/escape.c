#include "base/escape.h"

#include "base/utf8.h"

#include <ctype.h>

bool is_unprintable(uint32_t symbol)
{
    if (symbol < 0x7F)
        return symbol < 0x20;
    return symbol <= 0xA0 || symbol == 0xAD || symbol == 0x61C ||
           (symbol >= 0x200B && symbol <= 0x200F) || (symbol >= 0x2028 && symbol <= 0x202F) ||
           (symbol >= 0x2060 && symbol <= 0x206F) || symbol == 0xFEFF || symbol == 0xFFFE ||
           symbol == 0xFFFF || symbol == UTF8_BAD_BYTE;
}

/* Moves one character from *rest to out, spelling it out if it cannot be shown. */
static void add_visible(struct buf *out, struct str *rest)
{
    unsigned char first = (unsigned char)rest->ptr[0];
    uint32_t symbol = utf8_next(rest);
    if (!is_unprintable(symbol))
        utf8_add(out, symbol);
    else if (symbol == '\n' || symbol == '\t' || symbol == '\r')
        buf_puts(out, symbol == '\n' ? "\\n" : symbol == '\t' ? "\\t" : "\\r");
    else if (symbol < 0x80 || symbol == UTF8_BAD_BYTE)
        buf_printf(out, "\\x%02x", first);
    else
        buf_printf(out, "\\u%04x", symbol);
}

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

/* Moves the printable ASCII that starts *rest to out, up to a quote or a backslash. Nearly all text
 * is like that, and eval and compile write a lot of it. False once *rest is empty. */
static bool add_plain_run(struct buf *out, struct str *rest)
{
    const char *text = rest->ptr;
    size_t len = 0;
    while (len < rest->len && text[len] >= ' ' && text[len] <= '~' && text[len] != '"' &&
           text[len] != '\\')
        len++;
    buf_add(out, str_slice(*rest, 0, len));
    *rest = str_from(*rest, len);
    return rest->len > 0;
}

void escape_terminal(struct buf *out, struct str text)
{
    while (add_plain_run(out, &text))
        add_visible(out, &text);
}

void escape_shell(struct buf *out, struct str text)
{
    bool plain = text.len > 0;
    for (size_t i = 0; i < text.len; i++)
        plain &= isalnum((unsigned char)text.ptr[i]) || is_one_of(text.ptr[i], "%+,-./:=@_");
    if (plain) {
        buf_add(out, text);
        return;
    }
    buf_putc(out, '\'');
    for (size_t i = 0; i < text.len; i++)
        buf_add(out, text.ptr[i] == '\'' ? STR("'\\''") : str_slice(text, i, i + 1));
    buf_putc(out, '\'');
}

/* Like add_plain_run(), for letters, digits, spaces and "+,-./:;", which no markup reacts to. */
static bool add_word_run(struct buf *out, struct str *rest)
{
    size_t len = 0;
    for (; len < rest->len; len++) {
        char byte = rest->ptr[len];
        if (!(byte >= 'a' && byte <= 'z') && !(byte >= 'A' && byte <= 'Z') &&
            !(byte >= '+' && byte <= ';') && byte != ' ')
            break;
    }
    buf_add(out, str_slice(*rest, 0, len));
    *rest = str_from(*rest, len);
    return rest->len > 0;
}

void escape_markup(struct buf *out, struct str text)
{
    while (add_word_run(out, &text)) {
        if (is_one_of(text.ptr[0], "<>&\"'"))
            buf_printf(out, "&#%u;", utf8_next(&text));
        else
            add_visible(out, &text);
    }
}

void escape_markdown(struct buf *out, struct str text)
{
    while (add_word_run(out, &text)) {
        if (is_one_of(text.ptr[0], "\\`*_[]<>|&#~!@$"))
            buf_putc(out, '\\');
        add_visible(out, &text);
    }
}

static void add_code_span(struct buf *out, struct str text, bool in_cell)
{
    size_t fence_len = 1;
    for (size_t i = 0, run = 0; i < text.len; i++) {
        run = text.ptr[i] == '`' ? run + 1 : 0;
        if (run >= fence_len)
            fence_len = run + 1;
    }
    /* Readers drop one space from each end, so padding protects a backtick or space there. */
    bool pad = !text.len || is_one_of(text.ptr[0], "` ") || is_one_of(text.ptr[text.len - 1], "` ");
    buf_repeat(out, '`', fence_len);
    buf_puts(out, pad ? " " : "");
    while (add_word_run(out, &text)) {
        if (in_cell && text.ptr[0] == '|')
            buf_putc(out, '\\');
        add_visible(out, &text);
    }
    buf_puts(out, pad ? " " : "");
    buf_repeat(out, '`', fence_len);
}

void escape_markdown_code(struct buf *out, struct str text)
{
    add_code_span(out, text, false);
}

void escape_markdown_cell_code(struct buf *out, struct str text)
{
    add_code_span(out, text, true);
}

static void add_quoted_symbol(struct buf *out, uint32_t symbol)
{
    if (symbol == '"' || symbol == '\\' || symbol == '\n')
        buf_printf(out, "\\%c", symbol == '\n' ? 'n' : (char)symbol);
    else if (is_unprintable(symbol))
        buf_printf(out, "\\u%04x", symbol == UTF8_BAD_BYTE ? UTF8_REPLACEMENT : symbol);
    else
        utf8_add(out, symbol);
}

void escape_quoted(struct buf *out, struct str text)
{
    buf_putc(out, '"');
    while (add_plain_run(out, &text))
        add_quoted_symbol(out, utf8_next(&text));
    buf_putc(out, '"');
}

const char *escaped(struct arena *arena, void (*escape)(struct buf *, struct str), struct str text)
{
    struct buf out = {arena};
    escape(&out, text);
    return buf_str(&out).ptr;
}

bool fits_literal_block(struct str line)
{
    while (line.len) {
        uint32_t symbol = utf8_next(&line);
        if (symbol != '\t' && is_unprintable(symbol))
            return false;
    }
    return true;
}
