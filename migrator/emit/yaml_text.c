#include "emit/yaml_text.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/utf8.h"

#include <ctype.h>
#include <strings.h>

/* Would every YAML version read this, unquoted, as the same string? */
static bool is_plain_scalar(struct str text)
{
    static const char *const keywords[] = {"y",   "n",    "yes",   "no",  "on",
                                           "off", "true", "false", "null"};
    if (!text.len || !(isalpha((unsigned char)text.ptr[0]) || text.ptr[0] == '/') ||
        str_ends(text, STR(" ")))
        return false;
    for (size_t i = 0; i < text.len; i++)
        if (!isalnum((unsigned char)text.ptr[i]) &&
            str_find_byte(STR("-._/ "), text.ptr[i]) == STR_NOT_FOUND)
            return false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (text.len == strlen(keywords[i]) && strncasecmp(text.ptr, keywords[i], text.len) == 0)
            return false;
    return true;
}

void yaml_scalar(struct buf *out, struct str value)
{
    if (is_plain_scalar(value))
        buf_add(out, value);
    else
        escape_quoted(out, value);
}

void yaml_member(struct buf *out, const char *lead, struct str value)
{
    buf_printf(out, "%s: ", lead);
    yaml_scalar(out, value);
    buf_putc(out, '\n');
}

void yaml_bytes_member(struct buf *out, const char *lead, struct str bytes)
{
    struct text_member member = text_or_base64(out->arena, lead, bytes);
    if (member.name == lead)
        yaml_member(out, lead, bytes);
    else
        buf_printf(out, "%s: \"%s\"\n", member.name, member.text.ptr);
}

void yaml_comment(struct buf *out, const char *lead, struct str text)
{
    buf_puts(out, lead);
    escape_terminal(out, text);
    buf_putc(out, '\n');
}

bool yaml_fits_block(const str_vec *lines)
{
    VEC_EACH (const struct str, line, lines)
        if (!fits_literal_block(*line))
            return false;
    return true;
}

void yaml_lines(struct buf *out, const str_vec *lines, int indent)
{
    bool literal = yaml_fits_block(lines);
    buf_puts(out, literal ? "|" : "\"\\");
    VEC_EACH (const struct str, line, lines) {
        buf_putc(out, '\n');
        buf_repeat(out, ' ', (size_t)indent);
        if (literal) {
            buf_add(out, *line);
            continue;
        }
        /* Still one rule a line: a backslash hides the break and the indentation after it. */
        struct str quoted = str_of(escaped(out->arena, escape_quoted, *line));
        buf_add(out, str_slice(quoted, 1, quoted.len - 1));
        buf_puts(out, line == VEC_LAST(lines) ? "\\n\"" : "\\n\\");
    }
    buf_putc(out, '\n');
}
