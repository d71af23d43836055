#include "render/lines.h"

bool path_has_test(const struct branch_path *path, struct switch_test test)
{
    for (; path; path = path->outer)
        if (tests_include(&path->tests, test))
            return true;
    return false;
}

const struct piece *path_beyond(const struct branch_path *path, const struct branch_path *given)
{
    for (; path && path != given; path = path->outer)
        VEC_EACH (const struct switch_test, test, &path->tests)
            if (!path_has_test(given, *test))
                return path->block;
    return NULL;
}

static bool branch_excludes(const struct branch_path *branch, const struct branch_path *path)
{
    VEC_EACH (const struct switch_test, test, &branch->tests)
        if (path_has_test(path, (struct switch_test){test->switch_index, !test->wanted}))
            return true;
    for (; path && branch->tests.count; path = path->outer)
        if (path->block == branch->block && path->is_else != branch->is_else)
            return true;
    return false;
}

bool paths_exclude(const struct branch_path *a, const struct branch_path *b)
{
    for (; a; a = a->outer)
        if (branch_excludes(a, b))
            return true;
    return false;
}

static void open_line(struct line_writer *writer, uint32_t source_line, bool is_own_line)
{
    struct outline_line line = {
        .source_line = source_line, .path = writer->path, .is_own_line = is_own_line};
    writer->open.count = 0;
    VEC_PUSH(writer->arena, &writer->open, (struct open_line){line});
}

void lines_start(struct line_writer *writer, struct arena *arena, const struct template_tree *tree)
{
    *writer = (struct line_writer){arena, tree};
    open_line(writer, 1, true);
}

static void write_open_lines(struct line_writer *writer)
{
    VEC_EACH (struct open_line, open, &writer->open) {

        open->line.is_own_line &= !writer->tree->is_shared[open->line.source_line];
        if (!open->is_written)
            VEC_PUSH(writer->arena, &writer->lines, open->line);
    }
}

void lines_settle(struct line_writer *writer)
{
    write_open_lines(writer);
    open_line(writer, 1, false);
    writer->open.items[0].is_written = true;
}

/* Not by printf, which would stop at a NUL and leave the line shorter than its head. */
static struct str joined(struct arena *arena, struct str first, struct str second)
{
    return first.len ? str_join(arena, &(str_vec){(struct str[]){first, second}, 2}, "") : second;
}

/* Adds text without a line break. printed is NULL for the template's own. */
static void extend(struct line_writer *writer, struct open_line *open, struct str text,
                   uint32_t source_line, const struct action_output *printed)
{
    struct outline_line *line = &open->line;
    for (; !line->text.len && text.len && text.ptr[0] == ' '; text = str_from(text, 1))
        line->indent++;
    if (open->is_written || (!text.len && !printed))
        return;
    line->is_own_line &= source_line == line->source_line || !str_trim(text).len;
    line->is_own_line &= !printed || source_line == line->source_line;
    if (printed && printed->traits && line->text.len && source_line != line->source_line)
        line->traits |= GLUED;
    if (!open->has_content)
        line->source_line = source_line;
    open->has_content = true;
    if (!line->traits && !(printed && printed->traits))
        line->head_len += text.len;
    line->text = joined(writer->arena, line->text, text);
    line->source =
        joined(writer->arena, line->source, printed && printed->traits ? printed->source : text);

    if (printed) {
        line->traits |= printed->traits;
        line->action = line->traits & NOT_KNOWN && line->action && !(printed->traits & NOT_KNOWN)
                           ? line->action
                           : printed->action;
    }
    line->is_in_range |= writer->range_depth > 0;
}

static void write_lines(struct line_writer *writer, struct str text, uint32_t source_line,
                        const struct action_output *printed)
{
    for (bool is_first = true;; is_first = false) {
        struct str line = {0}, rest = text;
        text_next_line(&line, &rest);
        bool has_break = line.len < text.len;
        VEC_EACH (struct open_line, open, &writer->open) {
            if (line.len || !has_break || !is_first)
                extend(writer, open, line, source_line, printed);
            if (printed && has_break &&
                (open->line.source_line == source_line || !printed->action->ends_line))
                open->line.is_own_line = false;
        }
        if (!has_break)
            return;
        write_open_lines(writer);
        source_line += !printed;
        open_line(writer, source_line, !printed);
        text = rest;
        if (!text.len)
            return;
    }
}

void lines_write_text(struct line_writer *writer, const struct piece *text)
{
    write_lines(writer, text->source, text->line, NULL);
}

void lines_write_printed(struct line_writer *writer, const struct action_output *printed)
{
    write_lines(writer, printed->text, printed->action->line, printed);
}

void lines_cross_range(struct line_writer *writer)
{
    VEC_EACH (struct open_line, open, &writer->open) {
        open->line.is_in_range = true;
        open->line.traits |= open->line.text.len ? FROM_VALUES : 0;
    }
}

void lines_enter(struct line_writer *writer, const open_line_vec *before,
                 const struct branch_path *branch)
{
    writer->path = branch;
    writer->open = (open_line_vec){0};
    VEC_EACH (const struct open_line, open, before) {
        const struct branch_path *path = open->line.path;
        struct open_line forked = *open;
        forked.line.path = branch;
        forked.line.is_own_line = false;
        if (path != branch->outer) { /* it remembers a block that has ended */
            if (branch_excludes(branch, path) && (writer->open.count || open < VEC_LAST(before)))
                continue;
            struct branch_path *both = arena_copy(writer->arena, branch, 1, sizeof *branch);
            both->outer = path;
            both->is_active &= path_is_active(path);
            both->is_ruled_out |= path && path->is_ruled_out;
            forked.line.path = both;
        }
        VEC_PUSH(writer->arena, &writer->open, forked);
    }
}

/* The same text on two lines of the file stays two lines, or a cut would take out only one. */
static bool look_alike(const struct open_line *a, const struct open_line *b)
{
    return (!a->has_content || a->is_written || a->line.source_line == b->line.source_line) &&
           a->is_written == b->is_written && a->line.indent == b->line.indent &&
           a->line.traits == b->line.traits && a->line.is_in_range == b->line.is_in_range &&
           str_eq(a->line.text, b->line.text) && str_eq(a->line.source, b->line.source);
}

void lines_join(struct line_writer *writer, const open_line_vec *first,
                const struct branch_path *outer)
{
    open_line_vec all = {0};
    VEC_EACH (const struct open_line, open, first)
        VEC_PUSH(writer->arena, &all, *open);
    VEC_EACH (const struct open_line, open, &writer->open)
        VEC_PUSH(writer->arena, &all, *open);
    bool are_alike = all.count > 0;
    VEC_EACH (const struct open_line, open, &all)
        are_alike &= look_alike(open, all.items);
    if (are_alike) {
        all.count = 1;
        all.items[0].line.path = outer;
    }
    writer->open = all;
    writer->path = outer;
}
