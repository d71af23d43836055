#include "emit/team_files.h"

#include "emit/yaml_text.h"
#include "helm/values.h"
#include "input/document.h"
#include "input/text.h"

#include <inttypes.h>

/* The new text gets the file's own line ends. */
static void splice(struct text *text, struct arena *arena, size_t start, size_t end,
                   struct str with)
{
    struct buf out = {arena};
    buf_add(&out, str_slice(text->utf8, 0, start));
    buf_add(&out, str_contains(text->utf8, STR("\r\n"))
                      ? str_replace(arena, with, STR("\n"), STR("\r\n"))
                      : with);
    buf_add(&out, str_from(text->utf8, end));
    text->utf8 = buf_str(&out);
}

static int parse(const struct node **root, struct text *text, struct arena *arena, struct str bytes,
                 const char *file, struct diags *diags)
{
    if (text_decode(text, arena, bytes, file, diags) < 0)
        return -1;
    return document_parse(root, arena, text->utf8, file, diags);
}

/* Where the last line with text of a value has its break. */
static size_t end_of_line(struct str text, const struct node *node)
{
    while ((node->pairs.count || node->items.count) && !strchr("[{", text.ptr[node->start_off]))
        node = node->pairs.count ? VEC_LAST(&node->pairs)->value : *VEC_LAST(&node->items);
    size_t off = node->end_off;
    while (off && strchr(" \t\r\n", text.ptr[off - 1]))
        off--;
    while (off < text.len && text.ptr[off] != '\r' && text.ptr[off] != '\n')
        off++;
    return off;
}

static void add_flow(struct buf *out, const struct node *value)
{
    if (value->type != NODE_LIST && value->type != NODE_MAP) {
        buf_add(out, value->source);
        return;
    }
    buf_putc(out, value->type == NODE_LIST ? '[' : '{');
    for (size_t i = 0; i < value->items.count + value->pairs.count; i++) {
        buf_puts(out, i ? ", " : "");
        if (value->type == NODE_MAP)
            buf_printf(out, "%.*s: ", STR_ARG(value->pairs.items[i].key->source));
        add_flow(out,
                 value->type == NODE_MAP ? value->pairs.items[i].value : value->items.items[i]);
    }
    buf_putc(out, value->type == NODE_LIST ? ']' : '}');
}

/* Maps as blocks; anything else as the JSON that it came as. */
static void add_member(struct buf *out, const struct node_pair *pair, int indent)
{
    buf_printf(out, "%*s", indent, "");
    yaml_scalar(out, pair->key->text);
    buf_puts(out, pair->value->pairs.count ? ":\n" : ": ");
    VEC_EACH (const struct node_pair, inner, &pair->value->pairs)
        add_member(out, inner, indent + 2);
    if (!pair->value->pairs.count) {
        add_flow(out, pair->value);
        buf_putc(out, '\n');
    }
}

static bool is_stand_in(const struct node *node)
{
    return node->type == NODE_STRING && str_is(node->text, VALUE_STAND_IN);
}

/* The first member of wanted that present lacks, and the map that it belongs in; or the first for
 * which present has only a stand-in, and that stand-in. */
static const struct node_pair *find_missing(const struct node **place, const struct node *present,
                                            const struct node *wanted)
{
    VEC_EACH (const struct node_pair, pair, &wanted->pairs) {
        const struct node *there = node_get(present, pair->key->text.ptr);
        if (!there || (is_stand_in(there) && !is_stand_in(pair->value))) {
            *place = there ? there : present;
            return pair;
        }
        const struct node_pair *missing =
            there->type == NODE_MAP ? find_missing(place, there, pair->value) : NULL;
        if (missing)
            return missing;
    }
    return NULL;
}

/* The bytes of the text that a new last member of the map takes the place of. A stand-in gives
 * up its line, if it has one to itself. */
static bool find_place(size_t *start, size_t *end, int *indent, struct str text,
                       const struct node *map, struct arena *arena)
{
    index_vec lines = text_line_starts(arena, text);
    if (map->type != NODE_MAP && !is_stand_in(map)) {
        *start = *end = text.len;
        return map->type == NODE_NULL;
    }
    struct location loc = map->pairs.count ? map->pairs.items[0].key->loc : map->loc;
    struct str line = str_slice(text, lines.items[loc.line - 1], lines.items[loc.line]);
    size_t margin = 0;
    while (margin < line.len && line.ptr[margin] == ' ')
        margin++;
    *start = *end = lines.items[loc.line - 1];
    *indent = (int)margin;
    if (is_stand_in(map)) {
        *end += line.len;
        return !str_contains(line, STR("{")) && str_contains(line, STR(": "));
    }
    if (map->pairs.count) {
        size_t line_end = end_of_line(text, map);
        *start = *end =
            line_end + str_starts(str_from(text, line_end), STR("\r")) + (line_end < text.len);
        return margin + 1 == loc.column;
    }
    size_t braces = str_find(line, STR("{}"));
    if (braces == STR_NOT_FOUND)
        return false;
    *start += braces - (braces > margin);
    *end += line.len;
    *indent += braces > margin ? 2 : 0;
    return true;
}

int values_complete(struct str *bytes, struct arena *arena, const char *file, struct str json,
                    struct diags *diags)
{
    const struct node *wanted, *present, *map;
    struct text text;
    if (document_parse(&wanted, arena, json, file, diags) < 0 ||
        text_decode(&text, arena, *bytes, file, diags) < 0)
        return -1;
    for (const struct node_pair *missing, *previous = NULL;; previous = missing) {
        if (document_parse(&present, arena, text.utf8, file, diags) < 0)
            return -1;
        missing = find_missing(&map, present, wanted);
        if (!missing)
            break;
        size_t start, end;
        int indent = 0;
        if (missing == previous || !find_place(&start, &end, &indent, text.utf8, map, arena)) {
            diag_error(diags, map->loc, "cannot-edit", "the value '%s' cannot be added here",
                       missing->key->text.ptr);
            return diag_fix(
                diags,
                "write this map as a block, or add that value as the etcd-sync chart has it");
        }
        struct buf out = {arena};
        struct str replaced = str_slice(text.utf8, start, end);
        size_t comment = map->type == NODE_MAP ? str_find(replaced, STR(" #")) : STR_NOT_FOUND;
        struct str remark = {0},
                   rest = str_from(replaced, comment == STR_NOT_FOUND ? replaced.len : comment);
        text_next_line(&remark, &rest);
        buf_add(&out, remark);
        buf_puts(&out, out.len || (start && text.utf8.ptr[start - 1] != '\n') ? "\n" : "");
        add_member(&out, missing, indent);
        splice(&text, arena, start, end, buf_str(&out));
    }
    *bytes = text_encode(arena, text.utf8, text.encoding);
    return 0;
}

int chart_raise_version(struct str *bytes, struct arena *arena, const char *file,
                        struct diags *diags)
{
    const struct node *root;
    struct text text;
    if (parse(&root, &text, arena, *bytes, file, diags) < 0)
        return -1;
    const struct node *version = node_get(root, "version");
    size_t start = version ? version->start_off : 0, end = start;
    /* What follows a '+' has no say in the order of versions. */
    for (size_t off = start; version && off < version->end_off && text.utf8.ptr[off] != '+';
         off++) {
        if (text.utf8.ptr[off] < '0' || text.utf8.ptr[off] > '9')
            continue;
        start = off == end ? start : off;
        end = off + 1;
    }
    int64_t number;
    if (!str_to_int64(&number, str_slice(text.utf8, start, end)) || number == INT64_MAX) {
        diag_error(diags, version ? version->loc : root->loc, "cannot-edit",
                   "this chart has no version that could be raised");
        return diag_fix(diags, "give it one, such as 1.0.0");
    }
    splice(&text, arena, start, end, str_printf(arena, "%" PRId64, number + 1));
    *bytes = text_encode(arena, text.utf8, text.encoding);
    return 0;
}

int kustomization_add_resource(struct str *bytes, struct arena *arena, const char *file,
                               const char *resource, struct diags *diags)
{
    const struct node *root;
    struct text text;
    if (parse(&root, &text, arena, *bytes, file, diags) < 0)
        return -1;
    const struct node *list = node_get(root, "resources");
    const struct node *last = list && list->items.count ? *VEC_LAST(&list->items) : NULL;
    struct buf item = {arena};
    size_t place = text.utf8.len;
    if (list && list->type == NODE_LIST && text.utf8.ptr[list->start_off] == '[') {
        place = last ? last->end_off : list->start_off + 1;
        buf_puts(&item, last ? ", " : "");
    } else if (last) {
        size_t start = text_line_starts(arena, text.utf8).items[last->loc.line - 1];
        place = end_of_line(text.utf8, last);
        buf_printf(&item, "\n%.*s", STR_ARG(str_slice(text.utf8, start, last->start_off)));
    } else if (list) {
        place = end_of_line(text.utf8, list);
        buf_puts(&item, "\n  - ");
    } else {
        buf_printf(&item, "%sresources:\n  - ", str_ends(text.utf8, STR("\n")) ? "" : "\n");
    }
    yaml_scalar(&item, str_of(resource));
    buf_puts(&item, list ? "" : "\n");
    splice(&text, arena, place, place, buf_str(&item));
    *bytes = text_encode(arena, text.utf8, text.encoding);
    return 0;
}
