/* Where a chart's rules stand in its file: all that editing the file needs to know. */
#pragma once

#include "chart/chart.h"
#include "input/text.h"

#define UNKNOWN_INDENT UINT32_MAX

enum line_role {
    LINE_BLANK,
    LINE_HEADING, /* a comment, about the lines below it */
    LINE_RULE,
    LINE_OTHER, /* a rule that is commented out, or whose text is not known */
};

struct layout_line {
    enum line_role role;
    size_t start_off, end_off; /* with its line break: in the text, or in a rewritten value */
    bool cuttable;             /* those bytes can go without changing another line */
    bool conditional;          /* under some setting the block is there, and this line is not */
    bool starts_with_tab;
    uint32_t indent;    /* or UNKNOWN_INDENT */
    size_t entry;       /* LINE_RULE */
    size_t section_end; /* LINE_HEADING: the first line that it is not about */
};

enum block_type {
    BLOCK_LITERAL,   /* "|": one line of the file for each line of the value */
    BLOCK_REWRITTEN, /* quoted, folded or plain: only the whole value can be replaced */
    BLOCK_FIXED,     /* cannot be edited */
};

/* One data key and its value. */
struct layout_block {
    enum rule_kind kind;
    enum block_type type;
    struct str value;
    size_t start_off, end_off; /* of the value in the text; of the '|' alone in a literal block */
    uint32_t key_indent, indent;
    bool has_indicator;  /* "|2" */
    bool may_be_literal; /* a rewritten value could be a "|" block here */
    VEC(struct layout_line) lines;
};

struct chart_layout {
    struct text text; /* offsets count the bytes of text.utf8 */
    bool is_template;
    VEC(struct layout_block) blocks;
};

/* YAML takes a literal block's indentation from its first line. Is the block read whole under
 * every setting, without the lines that have gone[i]? gone may be NULL. */
bool block_indentation_holds(const struct layout_block *block, const bool *gone);
