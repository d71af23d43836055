/* Columns that line up, whatever the width of their characters: struct table table = {arena}. */
#pragma once

#include "cli/terminal.h"

struct table_cell {
    const char *text; /* NULL ends a row */
    enum colour colour;
    bool right_aligned;
};

struct table {
    struct arena *arena;
    VEC(struct table_cell) cells;
};

/* Adds a whole row of headings, given as "NAME|>COUNT"; '>' aligns one to the right. */
void table_headings(struct table *table, const char *headings);

void table_cell(struct table *table, enum colour colour, const char *format, ...) PRINTF_LIKE(3);
void table_number(struct table *table, uint64_t number);
void table_end_row(struct table *table);
void table_print(FILE *stream, const struct table *table, int indent);
