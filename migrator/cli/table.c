#include "cli/table.h"

#include "base/escape.h"
#include "base/utf8.h"

#include <inttypes.h>
#include <locale.h>
#include <wchar.h>

static void add_cell(struct table *table, struct str text, enum colour colour, bool right_aligned)
{
    const char *safe = escaped(table->arena, escape_terminal, text);
    VEC_PUSH(table->arena, &table->cells,
             (struct table_cell){.text = safe, .colour = colour, .right_aligned = right_aligned});
}

void table_headings(struct table *table, const char *headings)
{
    for (struct str heading, rest = str_of(headings); str_next(&heading, &rest, '|');) {
        bool right_aligned = str_starts(heading, STR(">"));
        add_cell(table, str_from(heading, right_aligned), COLOUR_BOLD, right_aligned);
    }
    table_end_row(table);
}

void table_cell(struct table *table, enum colour colour, const char *format, ...)
{
    struct buf text = {table->arena};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    add_cell(table, buf_str(&text), colour, false);
}

void table_number(struct table *table, uint64_t number)
{
    add_cell(table, str_printf(table->arena, "%" PRIu64, number), COLOUR_NONE, true);
}

void table_end_row(struct table *table)
{
    VEC_PUSH(table->arena, &table->cells, (struct table_cell){0});
}

static size_t display_width(const char *text)
{
    size_t width = 0;
    for (struct str rest = str_of(text); rest.len;) {
        int columns = wcwidth((wchar_t)utf8_next(&rest));
        width += columns < 0 ? 1 : (size_t)columns;
    }
    return width;
}

static index_vec column_widths(const struct table *table)
{
    index_vec widths = {0};
    size_t column = 0;
    VEC_EACH (const struct table_cell, cell, &table->cells) {
        if (!cell->text) {
            column = 0;
            continue;
        }
        if (column == widths.count)
            VEC_PUSH(table->arena, &widths, 0);
        size_t width = display_width(cell->text);
        if (width > widths.items[column])
            widths.items[column] = width;
        column++;
    }
    return widths;
}

void table_print(FILE *stream, const struct table *table, int indent)
{
    /* Our output is UTF-8 whatever the user's locale says, so widths must be too. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);

    index_vec widths = column_widths(table);
    size_t column = 0, gap = (size_t)indent;
    VEC_EACH (const struct table_cell, cell, &table->cells) {
        if (!cell->text || column >= widths.count) {
            fputc('\n', stream);
            column = 0;
            gap = (size_t)indent;
            continue;
        }
        size_t padding = widths.items[column++] - display_width(cell->text);
        gap += cell->right_aligned ? padding : 0;
        if (*cell->text) {
            fprintf(stream, "%*s", (int)gap, "");
            print_text(stream, cell->colour, "%s", cell->text);
            gap = 0;
        }
        gap += 2 + (cell->right_aligned ? 0 : padding);
    }

    uselocale(previous);
    if (utf8)
        freelocale(utf8);
}
