/* Takes entries out of the chart file by splicing its text, which is never emitted anew. */
#include "base/escape.h"
#include "base/utf8.h"
#include "chart/edit/splice.h"

/* A heading goes when it loses a rule and has nothing left. */
static bool is_emptied(const struct layout_block *block, size_t heading, const bool *gone)
{
    bool lost_rule = false;
    for (size_t i = heading; i < block->lines.items[heading].section_end; i++) {
        enum line_role role = block->lines.items[i].role;
        if (!gone[i] && (role == LINE_RULE || role == LINE_OTHER))
            return false;
        lost_rule |= role == LINE_RULE;
    }
    return lost_rule;
}

/* Which of the block's lines go; NULL if none does. */
static const bool *choose_lines(struct arena *arena, const struct layout_block *block,
                                const bool *remove)
{
    const struct layout_line *lines = block->lines.items;
    bool *gone = ARENA_ARRAY(arena, bool, block->lines.count), any = false;
    for (size_t i = 0; i < block->lines.count; i++) {
        gone[i] = lines[i].role == LINE_RULE && remove[lines[i].entry];
        any |= gone[i];
    }
    bool emptied = false;
    for (size_t i = 0, section_end = 0; any && i < block->lines.count; i++) {
        if (lines[i].role != LINE_HEADING)
            continue;
        if (lines[i].section_end != section_end)
            emptied = is_emptied(block, i, gone);
        section_end = lines[i].section_end;
        gone[i] = emptied && lines[i].cuttable;
    }
    return any ? gone : NULL;
}

static void cut_literal(chart_edit_vec *edits, struct arena *arena,
                        const struct layout_block *block, const bool *gone)
{
    if (!block_indentation_holds(block, gone))
        VEC_PUSH(arena, edits,
                 (struct chart_edit){block->end_off, block->end_off,
                                     str_printf(arena, "%u", block->indent - block->key_indent)});
    for (size_t i = 0; i < block->lines.count; i++)
        if (gone[i])
            VEC_PUSH(arena, edits,
                     (struct chart_edit){block->lines.items[i].start_off,
                                         block->lines.items[i].end_off});
}

/* Would "|" or "|-" read back as exactly this, with no need for an indicator? */
static bool fits_literal(struct str value)
{
    if (!value.len || strchr(" \t\n", value.ptr[0]) || str_ends(value, STR("\n\n")))
        return false;
    while (value.len) {
        uint32_t symbol = utf8_next(&value);
        if (symbol != '\n' && symbol != '\t' && is_unprintable(symbol))
            return false;
    }
    return true;
}

static struct str line_break_after(struct str text, size_t off)
{
    while (off < text.len && !text_break_len(str_from(text, off)))
        off++;
    return off < text.len ? str_slice(text, off, off + text_break_len(str_from(text, off)))
                          : STR("\n");
}

static void write_literal(struct buf *out, struct str value, uint32_t indent, struct str line_break)
{
    buf_puts(out, str_ends(value, STR("\n")) ? "|" : "|-");
    for (struct str line; str_next(&line, &value, '\n');) {
        buf_add(out, line_break);
        if (line.len)
            buf_printf(out, "%*s%.*s", (int)indent, "", STR_ARG(line));
    }
}

/* kubectl quotes a whole value for one trailing space. A block is what a person can review. */
static void cut_rewritten(chart_edit_vec *edits, struct arena *arena, struct str text,
                          const struct layout_block *block, const bool *gone)
{
    struct buf value = {arena}, written = {arena};
    for (size_t i = 0; i < block->lines.count; i++)
        if (!gone[i])
            buf_add(&value, str_slice(block->value, block->lines.items[i].start_off,
                                      block->lines.items[i].end_off));
    size_t end_off = block->end_off;
    if (block->may_be_literal && fits_literal(buf_str(&value))) {
        struct str line_break = line_break_after(text, end_off);
        write_literal(&written, buf_str(&value), block->key_indent + 2, line_break);
        while (end_off < text.len && strchr(" \t", text.ptr[end_off]))
            end_off++;
    } else {
        escape_quoted(&written, buf_str(&value));
    }
    VEC_PUSH(arena, edits, (struct chart_edit){block->start_off, end_off, buf_str(&written)});
}

static int compare_edits(const void *a, const void *b)
{
    return COMPARE(((const struct chart_edit *)a)->start_off,
                   ((const struct chart_edit *)b)->start_off);
}

static int plan_cut(chart_edit_vec *out, struct arena *arena, const struct chart *chart,
                    const bool *remove, struct diags *diags)
{
    *out = (chart_edit_vec){0};
    for (size_t i = 0; i < chart->entries.count; i++) {
        const struct chart_entry *entry = &chart->entries.items[i];
        if (!remove[i] || entry->pin == PIN_NONE || entry->portable)
            continue;
        diag_error(diags, entry->rule.loc, "pinned-entry", "'%.*s' cannot leave the chart (%s)",
                   STR_ARG(entry->rule.text), pin_name(entry->pin));
        return diag_fix(diags, "write it as a plain line of a '|' block, outside any condition");
    }
    VEC_EACH (const struct layout_block, block, &chart->layout->blocks) {
        const bool *gone = choose_lines(arena, block, remove);
        if (gone && block->type == BLOCK_LITERAL)
            cut_literal(out, arena, block, gone);
        else if (gone)
            cut_rewritten(out, arena, chart->layout->text.utf8, block, gone);
    }
    VEC_SORT(out, compare_edits);
    return 0;
}

/* The words of the action that a line holds alone. A trim mark to the right would take more. */
static struct str lone_action(struct str line)
{
    line = str_trim(str_slice(line, 0, line.len - str_ends(line, STR("\n"))));
    if (!str_starts(line, STR("{{")) || str_find(line, STR("}}")) + 2 != line.len ||
        str_ends(line, STR("-}}")))
        return STR("");
    return str_trim(str_slice(line, line.ptr[2] == '-' ? 3 : 2, line.len - 2));
}

/* Widens a deletion of whole lines by the "if", or the last "else", that it has emptied. */
static bool take_emptied_branch(struct chart_edit *edit, struct str text)
{
    if (edit->text.len || edit->start_off == edit->end_off || !edit->start_off)
        return false;
    size_t start = edit->start_off;
    struct str opener;
    do { /* a template comment goes with the lines that it was about */
        size_t end = start;
        const char *last_break = memrchr(text.ptr, '\n', end - 1);
        start = last_break ? (size_t)(last_break - text.ptr) + 1 : 0;
        opener = lone_action(str_slice(text, start, end));
    } while (start && str_starts(opener, STR("/*")));
    struct str closer = {0}, rest = str_from(text, edit->end_off);
    text_next_line(&closer, &rest);
    bool is_if = str_starts(opener, STR("if "));
    size_t before = start;
    while (before && strchr(" \t\r\n", text.ptr[before - 1]))
        before--;
    if (str_ends(str_slice(text, 0, before), STR("-}}")) || !str_is(lone_action(closer), "end") ||
        !(is_if || str_is(opener, "else") || str_starts(opener, STR("else if "))))
        return false;
    edit->start_off = start;
    edit->end_off = is_if ? text.len - rest.len : edit->end_off;
    return true;
}

static void take_emptied_branches(chart_edit_vec *edits, struct str text)
{
    for (bool is_wider = true; is_wider;) {
        size_t count = 0;
        VEC_EACH (const struct chart_edit, edit, edits) {
            struct chart_edit *last = count ? &edits->items[count - 1] : NULL;
            if (last && !last->text.len && !edit->text.len && last->end_off == edit->start_off)
                last->end_off = edit->end_off;
            else
                edits->items[count++] = *edit;
        }
        edits->count = count;
        is_wider = false;
        VEC_EACH (struct chart_edit, edit, edits)
            is_wider |= take_emptied_branch(edit, text);
    }
}

int chart_cut(struct str *bytes, struct arena *arena, const struct chart *chart, const bool *remove,
              struct diags *diags)
{
    chart_edit_vec edits;
    if (plan_cut(&edits, arena, chart, remove, diags) < 0)
        return -1;
    const struct text *text = &chart->layout->text;
    take_emptied_branches(&edits, text->utf8);
    *bytes = text_encode(arena, splice_text(arena, text->utf8, &edits), text->encoding);
    return 0;
}
