/* Finds where a data key's value is written, and whether every setting reads it alike. */
#include "chart/read/block.h"

#include "base/utf8.h"

static bool is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* The offset of the first byte from off on that is not one of these. */
static size_t skip(struct str text, size_t off, const char *bytes)
{
    while (off < text.len && is_one_of(text.ptr[off], bytes))
        off++;
    return off;
}

static bool ends_line(struct str text, size_t off)
{
    off = skip(text, off, " \t");
    return off == text.len || is_one_of(text.ptr[off], "\r\n");
}

/* Where the key stands in the file, with its quote; STR_NOT_FOUND if it is not written there. */
static size_t find_key(const struct reader *reader, const struct member *member)
{
    uint32_t line = reader_line(reader, member->loc.line).source_line;
    struct str rest = str_slice(reader->text.utf8, reader->line_starts.items[line - 1],
                                reader->line_starts.items[line]);
    for (uint32_t column = 1; !reader->is_template && column < member->loc.column && rest.len;
         column++)
        utf8_next(&rest);
    size_t off = str_find(rest, member->key);
    if (off == STR_NOT_FOUND || (!reader->is_template && off > 1))
        return STR_NOT_FOUND;
    return (size_t)(rest.ptr - reader->text.utf8.ptr) + off;
}

/* Where the value starts, if that is on the key's line; or STR_NOT_FOUND. */
static size_t find_value(struct str text, size_t key_off, const struct member *member)
{
    if (key_off == STR_NOT_FOUND || member->aliased)
        return STR_NOT_FOUND;
    size_t colon = skip(text, key_off + member->key.len, "\"' \t");
    if (!str_starts(str_from(text, colon), STR(":")) || ends_line(text, colon + 1))
        return STR_NOT_FOUND;
    return skip(text, colon + 1, " \t");
}

static size_t find_closing_quote(struct str text, size_t start)
{
    char quote = text.ptr[start];
    for (size_t i = start + 1; i < text.len; i++) {
        if (quote == '"' ? text.ptr[i] == '\\' : str_starts(str_from(text, i), STR("''")))
            i++;
        else if (text.ptr[i] == quote)
            return i + 1;
    }
    return STR_NOT_FOUND;
}

/* A plain or folded value is written as it reads, but for its white space. */
static size_t find_unquoted_end(struct str text, size_t off, struct str value)
{
    for (size_t i = skip(value, 0, " \t\n"); i < value.len; i = skip(value, i + 1, " \t\n")) {
        off = skip(text, off, " \t\r\n");
        if (off == text.len || text.ptr[off++] != value.ptr[i])
            return STR_NOT_FOUND;
    }
    return off;
}

static size_t find_end(struct str text, size_t start, const struct member *member)
{
    if (member->style == STYLE_QUOTED)
        return is_one_of(text.ptr[start], "\"'") ? find_closing_quote(text, start) : STR_NOT_FOUND;
    if (member->style == STYLE_PLAIN)
        return find_unquoted_end(text, start, member->value);
    size_t header_end = skip(text, start, ">+-123456789");
    if (header_end == start || !ends_line(text, header_end))
        return STR_NOT_FOUND;
    return find_unquoted_end(text, header_end, member->value);
}

/* Only in a block mapping is there no comma or brace before a key. */
static bool follows_block_style(struct str text, size_t key_off)
{
    size_t off = key_off;
    while (off && text.ptr[off - 1] == ' ')
        off--;
    if (!off || !is_one_of(text.ptr[off - 1], "\r\n"))
        return false;
    struct str before = str_slice(text, 0, off), line = {0};
    while (before.len && !rule_line_trim(&line)) {
        const char *last_break = memrchr(before.ptr, '\n', before.len);
        size_t start = last_break ? (size_t)(last_break - before.ptr) + 1 : 0;
        line = str_from(before, start);
        before.len = start - (start > 0);
    }
    return line.len && !is_one_of(line.ptr[line.len - 1], ",{") && !str_contains(line, STR(" #"));
}

static enum line_role role_of(struct str text)
{
    text = str_trim(text);
    if (!text.len)
        return LINE_BLANK;
    struct str comment = str_trim(str_from(text, 1));
    bool is_rule_like = comment.len && is_one_of(comment.ptr[0], "/^");
    return text.ptr[0] == '#' && !is_rule_like ? LINE_HEADING : LINE_OTHER;
}

/* Comments in a row are one heading. It reaches to the next, or to the end of its branch. */
static void find_sections(struct layout_block *block, const struct outline_line *sources)
{
    struct layout_line *lines = block->lines.items;
    for (size_t first = 0; first < block->lines.count;) {
        const struct branch_path *path = sources ? sources[first].path : NULL;
        size_t body = first;
        while (body < block->lines.count && lines[body].role == LINE_HEADING &&
               (!sources || sources[body].path == path))
            body++;
        size_t end = body;
        while (body > first && end < block->lines.count && lines[end].role != LINE_HEADING &&
               (!sources || !path_beyond(path, sources[end].path)))
            end++;
        for (size_t i = first; i < body; i++)
            lines[i].section_end = end;
        first = end > first ? end : first + 1;
    }
}

static void read_indentation(struct layout_block *block, const struct reader *reader,
                             uint32_t key_line)
{
    struct str text = reader->text.utf8;
    size_t digit = skip(text, block->end_off, "+-");
    block->has_indicator = digit < text.len && is_one_of(text.ptr[digit], "123456789");
    block->indent = block->key_indent + (block->has_indicator ? text.ptr[digit] - '0' : 1);
    for (size_t n = key_line + 1; !block->has_indicator && n <= reader_line_count(reader); n++) {
        struct outline_line line = reader_line(reader, n);
        if (!line_is_real(&line) || !line.text.len)
            continue;
        if (line.indent > block->indent)
            block->indent = line.indent;
        break;
    }
}

static struct layout_line literal_line(const struct reader *reader, const struct outline_line *line,
                                       const struct layout_block *block,
                                       const struct outline_line *key)
{
    bool is_real = line_is_real(line);
    enum line_role role = is_real ? role_of(line->text) : LINE_OTHER;
    /* A template's outline ends with an empty line after the last line break. */
    bool is_past_end = line->source_line == reader->line_starts.count;
    return (struct layout_line){
        .role = role == LINE_HEADING && line->is_in_range ? LINE_OTHER : role,
        .start_off = reader->line_starts.items[line->source_line - 1],
        .end_off =
            is_past_end ? reader->text.utf8.len : reader->line_starts.items[line->source_line],
        /* A cut may need an indentation indicator, which is one digit. */
        .cuttable = line->is_own_line && is_real && !line->is_in_range &&
                    !(line->traits & NOT_PORTABLE) && block->indent - block->key_indent <= 9,
        .conditional = path_beyond(line->path, key->path) || (line->traits && !line->head_len) ||
                       line->is_in_range || !is_real,
        .starts_with_tab = str_starts(line->text, STR("\t")),
        .indent = is_real || line->indent > key->indent ? line->indent : UNKNOWN_INDENT,
    };
}

static int lay_out_literal(struct layout_block *block, struct reader *reader, uint32_t key_line)
{
    struct outline_line key = reader_line(reader, key_line);
    const struct piece *first_condition = NULL;
    block->type = BLOCK_LITERAL;
    block->end_off = block->start_off + 1;
    read_indentation(block, reader, key_line);
    for (size_t n = key_line + 1; n <= reader_line_count(reader) && n < reader->data_end; n++) {
        struct outline_line line = reader_line(reader, n);
        bool has_text = line.text.len && line_is_real(&line);
        if (has_text && line.indent < block->indent)
            break;
        VEC_PUSH(reader->arena, &block->lines, literal_line(reader, &line, block, &key));
        first_condition = first_condition ? first_condition : path_beyond(line.path, key.path);
        const struct piece *around_key = path_beyond(key.path, line.path);
        if (has_text && around_key && !reader->is_blind)
            return reader_irregular(reader, n,
                                    "which data key this line belongs to depends on a condition");
    }
    find_sections(block, reader->is_template ? reader->outline.lines.items + key_line : NULL);
    if (first_condition && !reader->is_blind && !block_indentation_holds(block, NULL))
        return reader_irregular(reader, key_line,
                                "the indentation of this block depends on a condition");
    return 0;
}

/* Outside a literal block, leaving a line out changes its neighbours too. */
static int require_no_branch(struct reader *reader, size_t key_line, size_t end_line)
{
    struct outline_line key = reader_line(reader, key_line);
    const struct piece *block = NULL;
    for (size_t n = key_line + 1; reader->is_template && n < end_line && n < reader->data_end &&
                                  n <= reader_line_count(reader);
         n++) {
        struct outline_line line = reader_line(reader, n);
        if (!line_is_real(&line) || (str_starts(line.text, STR("#")) && line.indent <= key.indent))
            continue;
        block = block ? block : path_beyond(line.path, key.path);
        block = block ? block : path_beyond(key.path, line.path);
        if (block && line.text.len)
            return reader_irregular(reader, n,
                                    "a condition lies inside a value that is no plain '|' block");
    }
    return 0;
}

/* Does an action have a part in the value, or could it under other values? One that follows an
 * unquoted value may continue it. */
static bool touches_action(const struct reader *reader, const struct member *member, size_t key_off,
                           size_t end_off)
{
    struct str text = reader->text.utf8;
    size_t next_off = skip(text, end_off, member->style == STYLE_QUOTED ? " \t" : " \t\r\n");
    return !reader_line(reader, member->loc.line).is_own_line ||
           str_contains(str_slice(text, key_off, end_off), STR("{{")) ||
           str_contains(member->value, STR("{{")) ||
           str_starts(str_from(text, next_off), STR("{{"));
}

static void lay_out_rewritten(struct layout_block *block, const struct reader *reader,
                              const struct member *member, size_t key_off)
{
    struct str text = reader->text.utf8, value = member->value;
    block->end_off = find_end(text, block->start_off, member);
    if (block->end_off == STR_NOT_FOUND ||
        (reader->is_template && touches_action(reader, member, key_off, block->end_off)))
        return;
    block->type = BLOCK_REWRITTEN;
    block->may_be_literal = !reader->is_template && ends_line(text, block->end_off) &&
                            follows_block_style(text, key_off);
    for (struct str rest = value, line; str_next(&line, &rest, '\n');)
        VEC_PUSH(reader->arena, &block->lines,
                 (struct layout_line){.role = role_of(line),
                                      .start_off = (size_t)(line.ptr - value.ptr),
                                      .end_off = value.len - rest.len,
                                      .cuttable = true});
    find_sections(block, NULL);
}

/* A line of the value and a line of the file would then be different things. */
static bool has_unicode_break(struct str value)
{
    return str_contains(value, STR("\xE2\x80\xA8")) || str_contains(value, STR("\xE2\x80\xA9"));
}

int block_lay_out(struct layout_block *out, struct reader *reader, const struct member *member,
                  uint32_t next_key_line)
{
    struct str text = reader->text.utf8;
    struct outline_line key = reader_line(reader, member->loc.line);
    size_t key_off = find_key(reader, member);
    *out = (struct layout_block){.kind = kind_of_data_key(member->key),
                                 .type = BLOCK_FIXED,
                                 .value = member->value,
                                 .start_off = find_value(text, key_off, member),
                                 .key_indent = key.indent};
    bool is_found = out->start_off != STR_NOT_FOUND && !has_unicode_break(member->value);
    if (is_found && member->style == STYLE_LITERAL && text.ptr[out->start_off] == '|')
        return lay_out_literal(out, reader, member->loc.line);
    if (reader->is_blind)
        return 0;
    if (is_found && member->style != STYLE_LITERAL)
        lay_out_rewritten(out, reader, member, key_off);
    return require_no_branch(reader, member->loc.line, next_key_line);
}
