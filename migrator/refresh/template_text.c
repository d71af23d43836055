#include "refresh/template_text.h"

#include "emit/yaml_text.h"
#include "helm/values.h"
#include "input/document.h"
#include "input/text.h"
#include "stage/planned_lines.h"

#define END "{{- end }}"

struct str template_masked(struct arena *arena, struct str text)
{
    if (!text.ptr)
        return STR("");
    char *masked = arena_copy(arena, text.ptr, text.len, 1);
    bool line_is_blank = true;
    for (size_t off = 0; off < text.len; off++) {
        struct str rest = str_from(text, off);
        size_t end = str_starts(rest, STR("{{")) ? str_find(rest, STR("}}")) : STR_NOT_FOUND;
        if (end != STR_NOT_FOUND && !str_contains(str_slice(rest, 0, end), STR("\n"))) {
            memset(masked + off, 'x', end + strlen("}}"));
            masked[off] = line_is_blank ? '#' : 'x';
        }
        line_is_blank = text.ptr[off] == '\n' || (line_is_blank && text.ptr[off] == ' ');
    }
    return (struct str){masked, text.len};
}

struct str template_literal(struct arena *arena, struct str text)
{
    return str_replace(arena, text, STR("{{"), STR(TEMPLATE_BRACES));
}

void template_add_line(str_vec *texts, struct arena *arena, const struct line *line)
{
    line_test_vec tests = line->tests.count || line->source.len ? line->written_tests : line->tests;
    VEC_EACH (const struct line_test, test, &tests)
        VEC_PUSH(arena, texts,
                 str_printf(arena, test->wanted ? "{{- if %.*s }}" : "{{- if not (%.*s) }}",
                            STR_ARG(test->name)));
    VEC_PUSH(arena, texts,
             line->source.len ? line->source : template_literal(arena, line->rule.text));
    for (size_t i = 0; i < tests.count; i++)
        VEC_PUSH(arena, texts, STR(END));
}

void template_drop_empty_ifs(str_vec *texts)
{
    size_t kept = 0;
    VEC_EACH (const struct str, text, texts) {
        if (kept && str_is(str_trim(*text), END) &&
            str_starts(str_trim(texts->items[kept - 1]), STR("{{- if ")))
            kept--;
        else
            texts->items[kept++] = *text;
    }
    texts->count = kept;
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

/* The bytes of the text that a new first member of the map takes the place of. A stand-in gives
 * up its line, if it has one to itself. */
static bool find_place(size_t *start, size_t *end, int *indent, struct str text,
                       const struct node *map, struct arena *arena)
{
    index_vec lines = text_line_starts(arena, text);
    if (map->type != NODE_MAP && !is_stand_in(map)) {
        *start = *end = text.len;
        return map->type == NODE_NULL && (!text.len || str_ends(text, STR("\n")));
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
    if (map->pairs.count)
        return margin + 1 == loc.column;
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
            diag_error(diags, map->loc, "cannot-refresh", "the value '%s' cannot be added here",
                       missing->key->text.ptr);
            return diag_fix(
                diags,
                "write this map as a block, or add that value as the etcd-sync chart has it");
        }
        struct buf out = {arena};
        buf_add(&out, str_slice(text.utf8, 0, start));
        buf_puts(&out, start && text.utf8.ptr[start - 1] != '\n' ? "\n" : "");
        add_member(&out, missing, indent);
        buf_add(&out, str_from(text.utf8, end));
        text.utf8 = buf_str(&out);
    }
    *bytes = text_encode(arena, text.utf8, text.encoding);
    return 0;
}
