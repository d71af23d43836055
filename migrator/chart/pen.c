#include "chart/pen.h"

uint32_t outline_line_of(const struct outline_input *input, const char *byte)
{
    size_t off = (size_t)(byte - input->text->utf8.ptr);
    size_t low = 0, high = input->line_starts->count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (input->line_starts->items[middle] <= off)
            low = middle;
        else
            high = middle;
    }
    return (uint32_t)low + 1;
}

static void start_draft(struct pen *pen, const struct scope *scope, const char *origin)
{
    pen->drafts.count = 0;
    VEC_PUSH(pen->arena, &pen->drafts,
             (struct draft){{pen->arena}, {.scope = scope, .own_line = true}, origin});
}

void pen_start(struct pen *pen, struct arena *arena, const struct outline_input *input)
{
    *pen = (struct pen){arena, input, .margin = {.may_be_blank = true}};
    start_draft(pen, NULL, input->text->utf8.ptr);
}

struct margin margin_either(struct margin a, struct margin b)
{
    struct margin either = a.may_be_blank ? a : b;
    if (a.may_be_blank && b.may_be_blank) {
        either.indent_min = a.indent_min < b.indent_min ? a.indent_min : b.indent_min;
        either.indent_max = a.indent_max > b.indent_max ? a.indent_max : b.indent_max;
    }
    either.may_have_text = a.may_have_text || b.may_have_text;
    return either;
}

static void cast_doubt(struct outline_line *line, enum doubt doubt, struct str cause)
{
    if (doubt <= line->doubt)
        return;
    line->doubt = doubt;
    line->cause = cause;
}

static bool starts_source_line(const struct pen *pen, const char *byte)
{
    size_t start = pen->input->line_starts->items[outline_line_of(pen->input, byte) - 1];
    const char *first = pen->input->text->utf8.ptr + start;
    return !str_trim((struct str){first, (size_t)(byte - first)}).len;
}

/* Is this source line the draft's indentation, its text, and then only white space? */
static bool fills_source_line(const struct pen *pen, const struct draft *draft, uint32_t line)
{
    const char *text = pen->input->text->utf8.ptr, *byte = draft->end;
    const size_t *starts = pen->input->line_starts->items;
    while (byte < text + starts[line] && strchr(" \t\r\n", *byte))
        byte++;
    return byte == text + starts[line] && draft->origin == text + starts[line - 1] &&
           starts_source_line(pen, draft->start);
}

/* Adds the draft's line unless it is blank, and gives the margin that it leaves. */
static struct margin finish_draft(struct pen *pen, struct draft *draft)
{
    struct str text = buf_str(&draft->text);
    uint32_t spaces = (uint32_t)strspn(text.ptr, " ");
    struct margin margin = pen->margin;
    margin.indent_min += spaces;
    margin.indent_max += spaces;
    if (!draft->start)
        return margin;

    struct outline_line line = draft->line;
    line.text = str_from(text, spaces);
    line.indent_min = margin.indent_min;
    line.indent_max = margin.indent_max;
    line.source_line = outline_line_of(pen->input, draft->start);
    line.branch_count = pen->drafts.count > 1 ? ++pen->branch_count : pen->branch_count;
    line.own_line = line.own_line && fills_source_line(pen, draft, line.source_line);
    line.may_join = margin.may_have_text;
    if (line.scope && line.scope->opaque.len)
        cast_doubt(&line, DOUBT_OPAQUE, line.scope->opaque);
    VEC_PUSH(pen->arena, &pen->lines, line);
    return (struct margin){.may_have_text = true};
}

static void finish_drafts(struct pen *pen)
{
    struct margin margin = {0};
    VEC_EACH (struct draft, draft, &pen->drafts)
        margin = margin_either(margin, finish_draft(pen, draft));
    pen->margin = margin;
    pen->branch_count += pen->drafts.count > 1;
}

void pen_enter(struct pen *pen, const struct scope *scope)
{
    finish_drafts(pen);
    pen->branch_count++;
    pen->scope = scope;
    start_draft(pen, scope, NULL);
}

static void break_line(struct pen *pen, const char *source, const char *next)
{
    finish_drafts(pen);
    if (pen->margin.may_be_blank)
        VEC_PUSH(pen->arena, &pen->lines,
                 (struct outline_line){.indent_min = pen->margin.indent_min,
                                       .indent_max = pen->margin.indent_max,
                                       .scope = pen->scope,
                                       .source_line = outline_line_of(pen->input, source),
                                       .branch_count = pen->branch_count});
    pen->margin = (struct margin){.may_be_blank = true};
    start_draft(pen, pen->scope, next);
}

/* Adds text without a line break to every draft. */
static void append(struct pen *pen, struct str text, struct str source, bool from_values)
{
    size_t spaces = 0;
    while (spaces < text.len && text.ptr[spaces] == ' ')
        spaces++;
    bool is_result = text.ptr != source.ptr, has_text = spaces < text.len;
    VEC_EACH (struct draft, draft, &pen->drafts) {
        buf_add(&draft->text, text);
        pen->written_len += text.len;
        draft->line.from_values |= from_values && (has_text || is_result);
        draft->line.own_line &= has_text || !is_result;
        if (!has_text)
            continue;
        if (!draft->start)
            draft->start = source.ptr + (is_result ? 0 : spaces);
        draft->end = source.ptr + source.len;
    }
}

static void write_lines(struct pen *pen, struct str text, struct str action, bool from_values)
{
    for (;;) {
        size_t len = 0;
        while (len < text.len && text.ptr[len] != '\n' && text.ptr[len] != '\r')
            len++;
        struct str part = str_slice(text, 0, len);
        append(pen, part, action.len ? action : part, from_values);
        if (len == text.len)
            return;
        text = str_from(text, len);
        struct str next = str_from(text, text_break_len(text));
        break_line(pen, action.len ? action.ptr : text.ptr, action.len ? NULL : next.ptr);
        text = next;
    }
}

void pen_write_text(struct pen *pen, struct str text, bool from_values)
{
    write_lines(pen, text, STR(""), from_values);
}

void pen_write_result(struct pen *pen, struct str result, struct str action, bool from_values)
{
    write_lines(pen, result, action, from_values);
}

void pen_write_doubt(struct pen *pen, enum doubt doubt, struct str action)
{
    /* "{{- include ... | nindent 4 }}" trims the line break before it only to print its own. */
    if (doubt == DOUBT_OPAQUE && !pen->splitting && starts_source_line(pen, action.ptr))
        pen_enter(pen, pen->scope);
    append(pen, STR(UNKNOWN_TEXT), action, false);
    VEC_EACH (struct draft, draft, &pen->drafts)
        cast_doubt(&draft->line, doubt, action);
}

void pen_pass(struct pen *pen, const struct piece *silent)
{
    struct draft *draft = &pen->drafts.items[0];
    if (!draft->start || outline_line_of(pen->input, silent->source.ptr) !=
                             outline_line_of(pen->input, draft->start))
        return;
    if (silent->is_comment && !silent->trims_right)
        draft->end = silent->source.ptr + silent->source.len;
    else
        draft->line.own_line = false;
}
