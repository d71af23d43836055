#include "cli/terminal.h"

#include "base/escape.h"

#include <unistd.h>

static bool wants_colour(FILE *stream)
{
    /* Asked once, since a report may have 100,000 lines. */
    static bool asked[2], wanted[2];
    bool is_stderr = stream == stderr;
    if (!asked[is_stderr]) {
        const char *no_colour = getenv("NO_COLOR");
        asked[is_stderr] = true;
        wanted[is_stderr] = !(no_colour && *no_colour) && !str_is(str_of(getenv("TERM")), "dumb") &&
                            isatty(fileno(stream));
    }
    return wanted[is_stderr];
}

static void add_text(struct buf *out, FILE *stream, enum colour colour, struct str text)
{
    static const char *const codes[] = {"", "1", "2", "1;31", "32", "33"};
    bool coloured = colour != COLOUR_NONE && wants_colour(stream);
    if (coloured)
        buf_printf(out, "\033[%sm", codes[colour]);
    escape_terminal(out, text);
    if (coloured)
        buf_puts(out, "\033[0m");
}

__attribute__((format(printf, 3, 0))) static void print(FILE *stream, enum colour colour,
                                                        const char *format, va_list args)
{
    struct arena scratch = {0};
    struct buf text = {&scratch}, out = {&scratch};
    buf_vprintf(&text, format, args);
    add_text(&out, stream, colour, buf_str(&text));
    fputs(buf_str(&out).ptr, stream);
    arena_release(&scratch);
}

void print_text(FILE *stream, enum colour colour, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print(stream, colour, format, args);
    va_end(args);
}

void print_line(FILE *stream, enum colour colour, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print(stream, colour, format, args);
    va_end(args);
    fputc('\n', stream);
}

void print_bytes(struct str bytes)
{
    if (bytes.len)
        fwrite(bytes.ptr, 1, bytes.len, stdout);
}

static void add_remark(struct buf *out, const char *title, struct str text)
{
    buf_puts(out, title);
    escape_terminal(out, text);
    buf_putc(out, '\n');
}

static void add_diag(struct buf *out, const struct diag *diag)
{
    static const enum colour colours[] = {COLOUR_DIM, COLOUR_YELLOW, COLOUR_RED};
    struct location loc = diag->loc;
    struct str place =
        loc.file && loc.line
            ? str_printf(out->arena, "%s:%u:%u:", loc.file, loc.line, loc.column ? loc.column : 1)
            : str_printf(out->arena, "%s:", loc.file ? loc.file : "syncrules");
    add_text(out, stderr, COLOUR_BOLD, place);
    add_text(out, stderr, colours[diag->severity],
             str_printf(out->arena, " %s:", severity_name(diag->severity)));
    buf_putc(out, ' ');
    escape_terminal(out, diag->message);
    buf_printf(out, " [%s]\n", diag->code);
    if (diag->witness.ptr)
        add_remark(out, "  key: ", diag->witness);
    if (diag->fix.len && !(diag->is_risk && diag->severity == SEVERITY_NOTE))
        add_remark(out, "  fix: ", diag->fix);
    if (diag->is_risk && diag->severity == SEVERITY_ERROR)
        buf_printf(out, "  or, if this is meant: --accept %s\n", diag->code);
}

/* In one write, as stderr would take one for each line. */
void print_diags(struct diags *diags)
{
    struct arena scratch = {0};
    struct buf out = {&scratch};
    VEC_EACH (const struct diag, diag, &diags->list)
        add_diag(&out, diag);
    fputs(buf_str(&out).ptr, stderr);
    arena_release(&scratch);
    diags->list.count = 0;
}
