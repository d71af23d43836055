/* Gathers what a template prints into lines, each with the branches in which it stands.
 *
 * A branch that starts in the middle of a line forks that line:
 *
 *     /a/{{ if .Values.x }}b/{{ end }}c    ->    /a/b/c  if x
 *                                                /a/c    unless x */
#pragma once

#include "render/switch.h"
#include "template/template.h"

/* One side of a block, inside its outer branches. NULL is the top, which is always printed. */
struct branch_path {
    const struct branch_path *outer;
    const struct piece *block;
    bool is_else;
    switch_test_vec tests; /* none where no switch decides, as for the items of a range */
    bool is_active;        /* it and the outer ones are taken under the values given */
    bool is_ruled_out;     /* it or an outer one is taken under no setting of the switches */
};

enum line_trait {
    FROM_VALUES = 1, /* .Values have a part in its text */
    FROM_ACTION = 2, /* something else has, such as "include" */
    NOT_PORTABLE = 4,
    NOT_KNOWN = 8, /* some of its text is missing */
    GLUED = 16,    /* "{{-" on a later line has joined that action's output to it */
};

struct outline_line {
    struct str text; /* without its indentation; empty for a blank line */
    uint32_t indent, source_line;
    const struct branch_path *path;
    unsigned traits;
    bool is_own_line;           /* it is its source line, which can go without changing another */
    struct str source;          /* as another chart would write it */
    size_t head_len;            /* of the literal text before its first action */
    const struct piece *action; /* the last one that has a part in it */
    bool is_in_range;           /* so it may be printed any number of times */
};

typedef VEC(struct outline_line) outline_line_vec;

struct open_line {
    struct outline_line line;
    bool has_content;
    bool is_written; /* already, because only its line break can follow */
};

typedef VEC(struct open_line) open_line_vec;

struct line_writer {
    struct arena *arena;
    const struct template_tree *tree;
    outline_line_vec lines;
    open_line_vec open; /* one for each way to get here */
    const struct branch_path *path;
    size_t range_depth;
};

/* What an action printed. */
struct action_output {
    const struct piece *action;
    struct str text, source;
    unsigned traits;
};

void lines_start(struct line_writer *writer, struct arena *arena, const struct template_tree *tree);
void lines_write_text(struct line_writer *writer, const struct piece *text);
void lines_write_printed(struct line_writer *writer, const struct action_output *printed);

/* Ends the open lines, where only a line break or the end of the file can follow. */
void lines_settle(struct line_writer *writer);

/* Says that a range starts or ends inside the open lines, so nothing is known of their rest. */
void lines_cross_range(struct line_writer *writer);

/* Goes on in a branch, from the lines that were open before its block. */
void lines_enter(struct line_writer *writer, const open_line_vec *before,
                 const struct branch_path *branch);

/* Goes on after a block, whose first branch left those lines open. */
void lines_join(struct line_writer *writer, const open_line_vec *first,
                const struct branch_path *outer);

static inline bool path_is_active(const struct branch_path *path)
{
    return !path || path->is_active;
}

/* Is it anything but literal text that only tests decide? */
static inline bool line_is_generated(const struct outline_line *line)
{
    return line->traits || line->is_in_range;
}

/* Is its text known, and printed under some setting? */
static inline bool line_is_real(const struct outline_line *line)
{
    return !(line->traits & NOT_KNOWN) && !(line->path && line->path->is_ruled_out);
}

bool path_has_test(const struct branch_path *path, struct switch_test test);

/* A block of `path` that may be off although `given` holds; NULL if there is none. */
const struct piece *path_beyond(const struct branch_path *path, const struct branch_path *given);

/* Is there no setting in which both hold? */
bool paths_exclude(const struct branch_path *a, const struct branch_path *b);
