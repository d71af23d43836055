#include "cli/output/terminal.h"

#include "base/escape.h"

#include <unistd.h>

static bool wants_colour(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR");
    return !(no_colour && *no_colour) && !str_is(str_of(getenv("TERM")), "dumb") &&
           isatty(fileno(stream));
}

__attribute__((format(printf, 3, 0))) static void print(FILE *stream, enum colour colour,
                                                        const char *format, va_list args)
{
    static const char *const codes[] = {"", "1", "2", "1;31", "32", "33"};
    struct arena scratch = {0};
    struct buf text = {&scratch};
    buf_vprintf(&text, format, args);
    const char *safe = escaped(&scratch, escape_terminal, buf_str(&text));
    if (colour != COLOUR_NONE && wants_colour(stream))
        fprintf(stream, "\033[%sm%s\033[0m", codes[colour], safe);
    else
        fputs(safe, stream);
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

static void print_diag(struct arena *arena, const struct diag *diag)
{
    static const enum colour colours[] = {COLOUR_DIM, COLOUR_YELLOW, COLOUR_RED};
    struct location loc = diag->loc;
    print_text(stderr, COLOUR_BOLD, "%s:", loc.file ? loc.file : "syncrules");
    if (loc.file && loc.line)
        print_text(stderr, COLOUR_BOLD, "%u:%u:", loc.line, loc.column ? loc.column : 1);
    print_text(stderr, colours[diag->severity], " %s:", severity_name(diag->severity));
    print_line(stderr, COLOUR_NONE, " %.*s [%s]", STR_ARG(diag->message), diag->code);
    if (diag->witness.ptr)
        print_line(stderr, COLOUR_NONE, "  key: %s",
                   escaped(arena, escape_terminal, diag->witness));
    if (diag->fix.len)
        print_line(stderr, COLOUR_NONE, "  fix: %.*s", STR_ARG(diag->fix));
}

void print_diags(struct diags *diags)
{
    VEC_EACH (const struct diag, diag, &diags->list)
        print_diag(diags->arena, diag);
    diags->list.count = 0;
}
