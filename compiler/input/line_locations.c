/* Finds each line of a scalar's value in the text that it was written as.
 *
 * Folding, indentation and escapes only ever add or remove white space. So in every style the n-th
 * visible character of the value is the n-th visible character, or escape, of the source. */
#include "base/utf8.h"
#include "input/node.h"
#include "input/text.h"

struct cursor {
    struct str rest;
    struct location loc;
    char quote; /* 0 without quotes */
};

static bool is_visible(uint32_t symbol)
{
    bool is_space = symbol == ' ' || symbol == '\t' || symbol == '\n' || symbol == '\r' ||
                    symbol == 0x85 || symbol == 0x2028 || symbol == 0x2029;
    bool ends_surrogate_pair = symbol >= 0xDC00 && symbol <= 0xDFFF;
    return !is_space && !ends_surrogate_pair;
}

static uint32_t take_symbol(struct cursor *cursor)
{
    size_t break_len = text_break_len(cursor->rest);
    if (!break_len) {
        cursor->loc.column++;
        return cursor->rest.len ? utf8_next(&cursor->rest) : ' ';
    }
    cursor->rest = str_from(cursor->rest, break_len);
    cursor->loc.line++;
    cursor->loc.column = 1;
    return '\n';
}

/* After a backslash. Any escape of white space gives white space. */
static uint32_t take_escape(struct cursor *cursor)
{
    uint32_t letter = take_symbol(cursor);
    size_t digit_count = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (!digit_count)
        return letter < 0x80 && strchr("tnrNLP", (int)letter) ? ' ' : letter;
    char digits[9] = {0};
    for (size_t i = 0; i < digit_count; i++)
        digits[i] = (char)take_symbol(cursor);
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* Moves past the next visible character, and says where it was. */
static struct location take_visible(struct cursor *cursor)
{
    while (cursor->rest.len) {
        struct location loc = cursor->loc;
        uint32_t symbol = take_symbol(cursor);
        if (cursor->quote == '"' && symbol == '\\')
            symbol = take_escape(cursor);
        else if (cursor->quote == '\'' && symbol == '\'')
            take_symbol(cursor);
        if (is_visible(symbol))
            return loc;
    }
    return cursor->loc;
}

static void skip_line(struct cursor *cursor)
{
    while (cursor->rest.len && take_symbol(cursor) != '\n')
        continue;
}

/* Moves past an anchor, a tag, and the opening quote or the block's header. */
static void skip_opening(struct cursor *cursor, enum scalar_style style)
{
    while (cursor->rest.len && strchr("&!# \t\r\n", cursor->rest.ptr[0])) {
        if (cursor->rest.ptr[0] == '#')
            skip_line(cursor);
        else
            while (is_visible(take_symbol(cursor)))
                continue;
    }
    if (style == STYLE_QUOTED)
        cursor->quote = (char)take_symbol(cursor);
    else if (style != STYLE_PLAIN)
        skip_line(cursor);
}

static size_t count_lines(struct str text)
{
    size_t count = 1;
    for (size_t off; (off = str_find_byte(text, '\n')) != STR_NOT_FOUND; count++)
        text = str_from(text, off + 1);
    return count;
}

/* The common case, at memchr's speed: the source holds the rest of the line just as it is. */
static bool skip_verbatim(struct cursor *cursor, struct str text)
{
    if (cursor->quote || !str_starts(cursor->rest, text) ||
        !str_starts(str_from(cursor->rest, text.len), STR("\n")) ||
        str_find_byte(text, '\xE2') != STR_NOT_FOUND)
        return false;
    cursor->rest = str_from(cursor->rest, text.len);
    return true;
}

static struct location take_line(struct cursor *cursor, struct str line)
{
    struct location first = cursor->loc;
    bool started = false;
    while (line.len) {
        if (!is_visible(utf8_next(&line)))
            continue;
        struct location loc = take_visible(cursor);
        if (started)
            continue;
        started = true;
        first = loc;
        if (skip_verbatim(cursor, line))
            break;
    }
    return first;
}

const struct location *node_line_locations(struct arena *arena, const struct node *scalar)
{
    size_t count = count_lines(scalar->text);
    struct location *locs = ARENA_ARRAY(arena, struct location, count);
    struct cursor cursor = {scalar->source, scalar->loc};
    skip_opening(&cursor, scalar->style);
    struct str rest = scalar->text;
    for (size_t i = 0; i < count; i++) {
        struct str line = {0};
        str_next(&line, &rest, '\n');
        locs[i] = take_line(&cursor, line);
    }
    return locs;
}
