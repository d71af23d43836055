/* One member is changed at a time, and the text is parsed again before the next. */
#include "commands/refresh/manifest_edit.h"

#include "base/escape.h"
#include "commands/refresh/template_text.h"
#include "emit/manifests.h"
#include "emit/yaml_text.h"
#include "input/document.h"
#include "input/text.h"
#include "rules/marks.h"

struct editor {
    struct arena *arena;
    struct diags *diags;
    const struct file_layer *wanted;
    struct str text;
    const char *line_break;
};

/* What to do to the lines of one string. */
struct line_change {
    bool drop_all;
    str_vec dropped, added;
};

file_line_vec file_layer_minus(struct arena *arena, const struct file_layer *a,
                               const struct file_layer *b)
{
    struct intern others = {arena};
    file_line_vec lines = {0};
    for (size_t i = 0; b && i < b->lines.count; i++)
        intern_add(&others, file_line_identity(arena, b->lines.items[i]), NULL);
    for (size_t i = 0; a && i < a->lines.count; i++)
        if (intern_find(&others, file_line_identity(arena, a->lines.items[i])) == INTERN_ABSENT)
            VEC_PUSH(arena, &lines, a->lines.items[i]);
    return lines;
}

static int refuse(const struct editor *editor, struct location loc, const char *why)
{
    diag_error(editor->diags, loc, "cannot-refresh", "%s cannot be patched: %s",
               editor->wanted->layer->id.ptr, why);
    return diag_fix(editor->diags, "write it as a plain ConfigMap, as `migrate` did");
}

/* A kustomization may have given it another name or namespace than its file does. */
static bool is_layer(const struct node *object, const struct layer *layer, struct arena *arena)
{
    const struct node *metadata = node_get(object, "metadata");
    struct str id = layer_id(arena, node_string(node_get(metadata, "namespace")),
                             node_string(node_get(metadata, "name")));
    struct str mark = node_string(node_get(node_get(metadata, "annotations"), ANNOTATION_MIGRATED));
    return str_is(node_string(node_get(object, "kind")), "ConfigMap") &&
           (str_eq(id, layer->id) || (mark.len && str_eq(mark, layer->migrated_as)));
}

static const struct node *find_configmap(const struct editor *editor)
{
    const char *file = editor->wanted->file;
    node_vec objects = {0};
    struct str yaml =
        editor->wanted->is_template ? template_masked(editor->arena, editor->text) : editor->text;
    if (documents_parse(&objects, editor->arena, yaml, file, editor->diags) < 0)
        return NULL;
    for (size_t i = 0; i < objects.count; i++) {
        if (is_layer(objects.items[i], editor->wanted->layer, editor->arena))
            return objects.items[i];
        const struct node *list = node_get(objects.items[i], "items");
        for (size_t j = 0; list && j < list->items.count; j++)
            VEC_PUSH(editor->arena, &objects, list->items.items[j]);
    }
    refuse(editor, (struct location){file}, "this file does not hold it by that name");
    return NULL;
}

static void splice(struct editor *editor, size_t start, size_t end, struct str with)
{
    struct buf out = {editor->arena};
    buf_add(&out, str_slice(editor->text, 0, start));
    buf_add(&out, str_replace(editor->arena, with, STR("\n"), str_of(editor->line_break)));
    buf_add(&out, str_from(editor->text, end));
    editor->text = buf_str(&out);
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static size_t before_blanks(struct str text, size_t off)
{
    while (off && is_blank(text.ptr[off - 1]))
        off--;
    return off;
}

static size_t line_start(struct str text, size_t off)
{
    while (off && text.ptr[off - 1] != '\n')
        off--;
    return off;
}

/* Where the line's break starts. */
static size_t line_end(struct str text, size_t off)
{
    while (off < text.len && text.ptr[off] != '\r' && text.ptr[off] != '\n')
        off++;
    return off;
}

/* The end of the last line that a value has text on. */
static size_t value_end(const struct editor *editor, const struct node *value)
{
    return line_end(editor->text, before_blanks(editor->text, value->end_off));
}

static bool is_flow(const struct editor *editor, const struct node *map)
{
    size_t off = before_blanks(editor->text, map->pairs.items[0].key->start_off);
    return off && editor->text.ptr[off - 1] == '{';
}

static struct str quoted(struct arena *arena, const str_vec *lines, const char *ending)
{
    struct buf value = {arena};
    buf_add(&value, str_join(arena, lines, "\n"));
    buf_puts(&value, lines->count ? ending : "");
    return str_of(escaped(arena, escape_quoted, buf_str(&value)));
}

/* A member with one line, as a mark is, gets no line break. */
static void add_member(struct editor *editor, const struct node *map, const char *name,
                       const str_vec *lines, bool is_list)
{
    struct arena *arena = editor->arena;
    struct buf out = {arena};
    if (!map->pairs.count || is_flow(editor, map)) {
        size_t start = map->pairs.count ? map->pairs.items[0].key->start_off : map->start_off + 1;
        buf_printf(&out, "\"%s\": %s%s", name, quoted(arena, lines, is_list ? "\n" : "").ptr,
                   map->pairs.count ? ", " : "");
        splice(editor, start, start, buf_str(&out));
        return;
    }
    const struct node *first = map->pairs.items[0].key, *last = VEC_LAST(&map->pairs)->value;
    int indent = (int)first->loc.column - 1;
    buf_printf(&out, "\n%*s", indent, "");
    if (is_list) {
        buf_printf(&out, "%s: ", name);
        yaml_lines(&out, lines, indent + 2);
    } else {
        yaml_member(&out, name, lines->items[0]);
    }
    size_t end = value_end(editor, last);
    /* A block that ends the file without a line break would gain one. */
    out.len -= end < editor->text.len;
    splice(editor, end, end, buf_str(&out));
}

static bool is_dropped(const struct line_change *change, struct str line)
{
    VEC_EACH (const struct str, dropped, &change->dropped)
        if (str_eq(*dropped, str_trim(line)))
            return true;
    return change->drop_all;
}

/* Of a literal block, as the file has them, with their indentation. */
static str_vec kept_lines(const struct editor *editor, const struct node *value,
                          const struct line_change *change)
{
    struct str rest = node_string(value), line;
    str_vec kept = {0};
    if (value->style == STYLE_LITERAL) {
        rest = str_slice(editor->text, value->start_off, value_end(editor, value));
        text_next_line(&line, &rest);
    }
    while (value->style == STYLE_LITERAL ? text_next_line(&line, &rest)
                                         : str_next(&line, &rest, '\n'))
        if (!is_dropped(change, line))
            VEC_PUSH(editor->arena, &kept, line);
    if (editor->wanted->is_template)
        template_drop_empty_ifs(&kept);
    return kept;
}

static void change_block(struct editor *editor, struct node_pair pair, const str_vec *kept,
                         const str_vec *added)
{
    struct buf out = {editor->arena};
    int indent = 0;
    VEC_EACH (const struct str, line, kept) {
        if (!indent && str_trim(*line).len)
            indent = (int)(str_trim(*line).ptr - line->ptr);
        buf_putc(&out, '\n');
        buf_add(&out, *line);
    }
    VEC_EACH (const struct str, line, added) {
        buf_printf(&out, "\n%*s", indent ? indent : (int)pair.key->loc.column + 1, "");
        buf_add(&out, *line);
    }
    splice(editor, line_end(editor->text, pair.value->start_off), value_end(editor, pair.value),
           buf_str(&out));
}

static void change_member(struct editor *editor, const struct node *map, struct node_pair pair,
                          const struct line_change *change)
{
    const struct node *value = pair.value;
    str_vec lines = kept_lines(editor, value, change);
    if (!lines.count && !change->added.count && !is_flow(editor, map) && map->pairs.count > 1) {
        size_t start = line_start(editor->text, pair.key->start_off);
        splice(editor, start - strlen(editor->line_break), value_end(editor, value), STR(""));
        return;
    }
    if (value->style == STYLE_LITERAL && yaml_fits_block(&change->added)) {
        change_block(editor, pair, &lines, &change->added);
        return;
    }
    VEC_EACH (struct str, line, &lines)
        *line = str_trim(*line);
    VEC_EACH (const struct str, added, &change->added)
        VEC_PUSH(editor->arena, &lines, *added);
    size_t end = before_blanks(editor->text, value->end_off);
    struct str text = quoted(editor->arena, &lines, "\n");
    /* A null has no text, and may stand right after its colon. */
    if (value->start_off == value->end_off)
        splice(editor, end, end, str_printf(editor->arena, " %s", text.ptr));
    else
        splice(editor, value->start_off, end, text);
}

/* The section is "data" or "annotations". */
static int change_lines(struct editor *editor, const char *section, const char *name,
                        const struct line_change *change)
{
    const struct node *configmap = find_configmap(editor);
    if (!configmap)
        return -1;
    bool is_data = strcmp(section, "data") == 0;
    const struct node *map =
        node_get(is_data ? configmap : node_get(configmap, "metadata"), section);
    if (!map || map->type != NODE_MAP)
        return refuse(editor, configmap->loc,
                      str_printf(editor->arena, "it has no %s to add to", section).ptr);
    VEC_EACH (const struct node_pair, pair, &map->pairs)
        if (pair->value->aliased)
            return refuse(editor, pair->key->loc, "this value has an anchor, or is an alias");
    VEC_EACH (const struct node_pair, pair, &map->pairs) {
        if (str_is(pair->key->text, name)) {
            change_member(editor, map, *pair, change);
            return 0;
        }
    }
    if (change->added.count)
        add_member(editor, map, name, &change->added, strcmp(name, ANNOTATION_MIGRATED) != 0);
    return 0;
}

/* As the file spells them; a template's conditions are lines of their own. */
static str_vec texts_of_kind(const struct editor *editor, const file_line_vec *lines,
                             enum rule_kind kind, bool with_conditions)
{
    str_vec texts = {0};
    VEC_EACH (const struct line *const, each, lines) {
        struct line line = **each;
        if (!with_conditions)
            line.tests.count = line.written_tests.count = 0;
        if (line.rule.kind == kind && editor->wanted->is_template)
            template_add_line(&texts, editor->arena, &line);
        else if (line.rule.kind == kind)
            VEC_PUSH(editor->arena, &texts, line.rule.text);
    }
    return texts;
}

static int change_rules(struct editor *editor, const struct file_layer *present)
{
    file_line_vec dropped = file_layer_minus(editor->arena, present, editor->wanted);
    file_line_vec added = file_layer_minus(editor->arena, editor->wanted, present);
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++) {
        struct line_change change = {.dropped = texts_of_kind(editor, &dropped, kind, false),
                                     .added = texts_of_kind(editor, &added, kind, true)};
        if ((change.dropped.count || change.added.count) &&
            change_lines(editor, "data", kinds[kind].data_key, &change) < 0)
            return -1;
    }
    return 0;
}

static int change_annotations(struct editor *editor)
{
    const struct layer *layer = editor->wanted->layer;
    guard_note_vec notes = file_layer_guard_notes(editor->arena, editor->wanted);
    struct str text = guard_notes_write(editor->arena, &notes);
    if (text.len >= GUARD_NOTES_MAX_LEN)
        return refuse(editor, layer->loc, "it would have too many guards to list");
    if (editor->wanted->is_template)
        text = template_literal(editor->arena, text);
    struct line_change guards = {.drop_all = true}, mark = {0};
    for (struct str line; str_next(&line, &text, '\n');)
        VEC_PUSH(editor->arena, &guards.added, line);
    VEC_PUSH(editor->arena, &mark.added, layer->id);
    if (!layer->migrated_as.len &&
        change_lines(editor, "annotations", ANNOTATION_MIGRATED, &mark) < 0)
        return -1;
    return change_lines(editor, "annotations", ANNOTATION_GUARDS, &guards);
}

/* With its first line, which gives the others a place to be added at. */
static const struct file_layer *add_document(struct editor *editor)
{
    const struct layer *layer = editor->wanted->layer;
    struct file_layer *seed = file_layer_copy(editor->arena, editor->wanted);
    seed->lines.count = 1;
    enum rule_kind kind = seed->lines.items[0]->rule.kind;
    str_vec texts = texts_of_kind(editor, &seed->lines, kind, true);

    struct buf out = {editor->arena};
    if (editor->text.len)
        buf_puts(&out, str_ends(editor->text, STR("\n")) ? "---\n" : "\n---\n");
    emit_metadata(&out, layer);
    buf_printf(&out, "data:\n  %s: ", kinds[kind].data_key);
    yaml_lines(&out, &texts, 4);
    splice(editor, editor->text.len, editor->text.len, buf_str(&out));
    return seed;
}

int manifest_edit(struct str *bytes, struct arena *arena, const struct file_layer *present,
                  const struct file_layer *refreshed, struct diags *diags)
{
    struct text text;
    if (text_decode(&text, arena, *bytes, refreshed->file, diags) < 0)
        return -1;
    struct editor editor = {.arena = arena,
                            .diags = diags,
                            .wanted = refreshed,
                            .text = text.utf8,
                            .line_break = str_contains(text.utf8, STR("\r\n")) ? "\r\n" : "\n"};
    if (!present && str_starts(str_trim(text.utf8), STR("{")))
        return refuse(&editor, (struct location){refreshed->file},
                      "it is new, and a JSON file cannot take another document");
    if (change_rules(&editor, present ? present : add_document(&editor)) < 0 ||
        change_annotations(&editor) < 0)
        return -1;
    *bytes = text_encode(arena, editor.text, text.encoding);
    return 0;
}
