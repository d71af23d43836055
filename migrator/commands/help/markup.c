#include "commands/help/markup.h"

#include "base/escape.h"

#include <ctype.h>

enum { LINE_WIDTH = 80, INDENT = 2, MAX_TERM_WIDTH = 26 };

/* Continues a line that has reached the given column, and starts later lines there too. */
static void add_wrapped(struct buf *out, struct str text, size_t margin)
{
    size_t column = margin;
    for (struct str line; str_next(&line, &text, '\n');) {
        for (struct str word; str_next(&word, &line, ' ');) {
            if (column > margin && column + 1 + word.len > LINE_WIDTH) {
                buf_printf(out, "\n%*s", (int)margin, "");
                column = margin;
            }
            bool spaced = column > margin && word.len;
            buf_printf(out, "%s%.*s", spaced ? " " : "", STR_ARG(word));
            column += spaced + word.len;
        }
    }
    buf_putc(out, '\n');
}

/* Leaves a blank line, except at the top and right under a heading. */
static void text_gap(struct buf *out, bool hug_heading)
{
    if (out->len && !(hug_heading && str_ends(buf_str(out), STR(":\n"))))
        buf_putc(out, '\n');
}

static void text_title(struct buf *out, struct str summary)
{
    buf_printf(out, "syncrules: %.*s\n", STR_ARG(summary));
}

static void text_section(struct buf *out, struct str name)
{
    text_gap(out, false);
    buf_printf(out, "%.*s\n", STR_ARG(name));
    buf_repeat(out, '=', name.len);
    buf_putc(out, '\n');
}

static void text_heading(struct buf *out, struct str name)
{
    text_gap(out, false);
    buf_printf(out, "%.*s:\n", STR_ARG(name));
}

static void text_paragraph(struct buf *out, struct str text)
{
    text_gap(out, false);
    add_wrapped(out, text, 0);
}

static void text_code(struct buf *out, struct str lines)
{
    text_gap(out, true);
    for (struct str line; str_next(&line, &lines, '\n');)
        buf_printf(out, "%*s%.*s\n", line.len ? INDENT : 0, "", STR_ARG(line));
}

static void text_definitions(struct buf *out, const help_item_vec *list)
{
    size_t width = 0;
    VEC_EACH (const struct help_item, item, list)
        if (item->term.len > width && item->term.len <= MAX_TERM_WIDTH)
            width = item->term.len;
    size_t margin = INDENT + width + INDENT;
    text_gap(out, true);
    VEC_EACH (const struct help_item, item, list) {
        buf_printf(out, "%*s%-*.*s", INDENT, "", (int)width, STR_ARG(item->term));
        if (item->term.len > width)
            buf_printf(out, "\n%*s", (int)margin, "");
        else
            buf_printf(out, "%*s", INDENT, "");
        add_wrapped(out, item->meaning, margin);
    }
}

const struct markup text_markup = {.title = text_title,
                                   .section = text_section,
                                   .heading = text_heading,
                                   .paragraph = text_paragraph,
                                   .code = text_code,
                                   .definitions = text_definitions};

/* Hyphens and quotes stay ASCII, so that a command can be copied from the page. */
static void add_roff(struct buf *out, const char *before, struct str text, const char *after)
{
    static const char *const names[] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq",
        ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti",
    };
    buf_puts(out, before);
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        if (byte == '.' && (i == 0 || text.ptr[i - 1] == '\n'))
            buf_puts(out, "\\&");
        if (byte < COUNT_OF(names) && names[byte])
            buf_puts(out, names[byte]);
        else
            buf_putc(out, (char)byte);
    }
    buf_puts(out, after);
}

static void man_title(struct buf *out, struct str summary)
{
    buf_puts(out, ".TH SYNCRULES 1 \"\" \"syncrules " SYNCRULES_VERSION "\"\n.nh\n.ad l\n");
    add_roff(out, ".SH NAME\nsyncrules \\- ", summary, "\n");
}

static void man_section(struct buf *out, struct str name)
{
    buf_puts(out, ".SH ");
    for (size_t i = 0; i < name.len; i++)
        buf_putc(out, (char)toupper((unsigned char)name.ptr[i]));
    buf_putc(out, '\n');
}

static void man_heading(struct buf *out, struct str name)
{
    add_roff(out, ".SS ", name, "\n");
}

static void man_paragraph(struct buf *out, struct str text)
{
    add_roff(out, ".PP\n", text, "\n");
}

static void man_code(struct buf *out, struct str lines)
{
    add_roff(out, ".PP\n.EX\n", lines, "\n.EE\n");
}

static void man_definitions(struct buf *out, const help_item_vec *list)
{
    VEC_EACH (const struct help_item, item, list) {
        add_roff(out, ".TP\n\\fB", item->term, "\\fR\n");
        add_roff(out, "", item->meaning, "\n");
    }
}

const struct markup man_markup = {.title = man_title,
                                  .section = man_section,
                                  .heading = man_heading,
                                  .paragraph = man_paragraph,
                                  .code = man_code,
                                  .definitions = man_definitions};

static void markdown_title(struct buf *out, struct str summary)
{
    buf_printf(out,
               "<!-- Written by `make docs` from migrator/commands. Edit the commands there. -->\n"
               "# The command line\n\nsyncrules: %.*s.\n",
               STR_ARG(summary));
}

static void markdown_section(struct buf *out, struct str name)
{
    buf_printf(out, "\n## %.*s\n", STR_ARG(name));
}

static void markdown_heading(struct buf *out, struct str name)
{
    buf_printf(out, "\n**%.*s**\n", STR_ARG(name));
}

static void markdown_paragraph(struct buf *out, struct str text)
{
    buf_putc(out, '\n');
    for (struct str line; str_next(&line, &text, '\n');) {
        escape_markdown(out, line);
        buf_putc(out, '\n');
    }
}

static void markdown_code(struct buf *out, struct str lines)
{
    buf_printf(out, "\n```\n%.*s\n```\n", STR_ARG(lines));
}

static void markdown_definitions(struct buf *out, const help_item_vec *list)
{
    buf_putc(out, '\n');
    VEC_EACH (const struct help_item, item, list) {
        buf_puts(out, "- ");
        escape_markdown_code(out, item->term);
        buf_puts(out, ": ");
        escape_markdown(out, item->meaning);
        buf_putc(out, '\n');
    }
}

const struct markup markdown_markup = {.title = markdown_title,
                                       .section = markdown_section,
                                       .heading = markdown_heading,
                                       .paragraph = markdown_paragraph,
                                       .code = markdown_code,
                                       .definitions = markdown_definitions};
