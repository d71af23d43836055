#include "chart/read/data.h"

#include "input/document.h"

static bool has_content(const struct outline_line *line)
{
    return line_is_real(line) && str_trim(line->text).len && line->text.ptr[0] != '#';
}

static struct str key_of_line(struct str *rest, struct str text)
{
    struct str key = {0};
    *rest = text;
    str_next(&key, rest, ':');
    *rest = str_trim(*rest);
    key = key.len < text.len ? str_trim(key) : STR("");
    return key.len > 2 && strchr("\"'", key.ptr[0]) ? str_slice(key, 1, key.len - 1) : key;
}

enum rule_kind data_kind_of_line(struct str text)
{
    struct str rest;
    return kind_of_data_key(key_of_line(&rest, text));
}

bool data_opens(struct str text)
{
    struct str rest;
    return str_is(key_of_line(&rest, text), "data") && (!rest.len || rest.ptr[0] == '#');
}

bool data_find(struct reader *reader, size_t n)
{
    const outline_line_vec *lines = &reader->outline.lines;
    while (n <= lines->count &&
           !(has_content(&lines->items[n - 1]) && data_opens(lines->items[n - 1].text)))
        n++;
    if (n > lines->count)
        return false;
    reader->data_line = n;
    while (n < lines->count &&
           (!has_content(&lines->items[n]) ||
            lines->items[n].indent > lines->items[reader->data_line - 1].indent))
        n++;
    reader->data_end = n + 1;
    return true;
}

index_vec data_key_lines(const struct reader *reader)
{
    index_vec keys = {0};
    uint32_t indent = UINT32_MAX;
    for (size_t n = reader->data_line + 1; n < reader->data_end; n++) {
        const struct outline_line *line = &reader->outline.lines.items[n - 1];
        if (has_content(line) && line->indent <= indent) {
            indent = line->indent;
            VEC_PUSH(reader->arena, &keys, n);
        }
    }
    VEC_PUSH(reader->arena, &keys, reader->data_end);
    return keys;
}

bool data_parse_member(struct member *out, const struct reader *reader, size_t first, size_t end)
{
    struct arena *arena = reader->arena;
    struct buf yaml = {arena};
    const struct node *map;
    for (size_t n = first; n < end; n++) {
        const struct outline_line *line = &reader->outline.lines.items[n - 1];
        if (line_is_real(line))
            buf_printf(&yaml, "%*s%.*s", (int)line->indent, "", STR_ARG(line->text));
        buf_putc(&yaml, '\n');
    }
    if (document_parse(&map, arena, buf_str(&yaml), reader->text.file, &(struct diags){arena}) <
            0 ||
        map->pairs.count != 1)
        return false;
    const struct node *key = map->pairs.items[0].key, *value = map->pairs.items[0].value;
    if (value->aliased || (value->type != NODE_STRING && value->type != NODE_NULL))
        return false;
    *out = (struct member){
        .key = key->text, .value = node_string(value), .loc = key->loc, .style = value->style};
    size_t count = 1;
    for (size_t i = 0; i < out->value.len; i++)
        count += out->value.ptr[i] == '\n';
    struct location *locs =
        arena_copy(arena, node_line_locations(arena, value), count, sizeof *locs);
    for (size_t i = 0; i < count; i++)
        locs[i].line += (uint32_t)first - 1;
    out->loc.line += (uint32_t)first - 1;
    out->line_locs = locs;
    return true;
}

/* May some line from first to end be there without the rest of the ConfigMap, or missing from it?
 */
static bool has_condition(const struct reader *reader, size_t first, size_t end)
{
    for (size_t n = first; n < end; n++) {
        struct outline_line line = reader_line(reader, n);
        if ((path_beyond(line.path, reader->wrapping) ||
             path_beyond(reader->wrapping, line.path)) &&
            line_is_real(&line) && (line.text.len || n < reader->data_end))
            return true;
    }
    return false;
}

size_t data_document_end(const struct reader *reader, size_t n)
{
    while (n <= reader_line_count(reader) && !str_starts(reader_line(reader, n).text, STR("---")))
        n++;
    return n;
}

/* "data:" must be there wherever its lines are. Where the line that ends it is under a condition,
 * what follows must not become data without that line. */
static int check_bounds(struct reader *reader)
{
    struct outline_line data = reader_line(reader, reader->data_line), opener = data;
    for (size_t n = reader->data_line + 1; n <= reader_line_count(reader); n++) {
        struct outline_line line = reader_line(reader, n);
        if (!has_content(&line))
            continue;
        if (line.indent <= data.indent && !path_beyond(line.path, data.path))
            break;
        opener = line.indent <= data.indent ? line : opener;
        if (path_beyond(opener.path, line.path))
            return reader_irregular(reader, n, "whether this line is data depends on a condition");
    }
    return 0;
}

static int parse_members(member_vec *out, struct reader *reader)
{
    index_vec keys = data_key_lines(reader);
    for (size_t i = 0; i + 1 < keys.count; i++) {
        size_t first = keys.items[i], end = keys.items[i + 1];
        struct outline_line key = reader_line(reader, first);
        struct member member;
        if (key.indent != reader_line(reader, keys.items[0]).indent ||
            !data_parse_member(&member, reader, first, end))
            return reader_irregular(reader, first,

                                    "with every branch in place, this is no data key and its text");
        VEC_EACH (const struct member, other, out)
            if (str_eq(other->key, member.key) &&
                !paths_exclude(reader_line(reader, other->loc.line).path, key.path))
                return reader_irregular(reader, first,

                                        "under some setting this data key is there twice");
        VEC_PUSH(reader->arena, out, member);
    }
    return 0;
}

int data_add_branches(struct configmap *baseline, struct reader *reader)
{
    size_t start = baseline->loc.line, end = data_document_end(reader, start);
    size_t first_key = baseline->data.count ? baseline->data.items[0].loc.line : 0;
    reader->wrapping = reader_line(reader, start).path;
    bool is_found = data_find(reader, start);
    while (is_found && reader->data_end <= first_key)
        is_found = data_find(reader, reader->data_end);
    if (!is_found || reader->data_line > (first_key ? first_key : end)) {
        reader->data_line = start;
        reader->data_end = end;
        return has_condition(reader, start, end)
                   ? reader_irregular(reader, start,
                                      "conditions stand beside data that is no block mapping")
                   : 0;
    }
    if (check_bounds(reader) < 0)
        return -1;
    if (!has_condition(reader, reader->data_line, reader->data_end))
        return 0;
    baseline->data = (member_vec){0};
    return parse_members(&baseline->data, reader);
}
