/* Escapes that stand for one code point, and the reasons for refusing Perl's others. */
#include "pattern/regexp_class.h"

static const struct {
    const char *letters, *problem;
} refusals[] = {
    {"123456789gk", "is a backreference, which Go does not support"},
    {"Z", "is Perl's end of text before a newline, which Go does not support; use \\z or $"},
    {"G", "is Perl's end of the previous match, which Go does not support"},
    {"hH", "is Perl's horizontal space class, which Go does not support; use [ \\t]"},
    {"RV", "is one of Perl's line break classes, which Go does not support"},
    {"N", "is Perl's named character or non-newline, which Go does not support"},
    {"X", "is Perl's grapheme cluster, which Go does not support"},
    {"K", "is Perl's match reset, which Go does not support"},
    {"C", "is Perl's single byte, which Go does not support"},
    {"ce", "is one of Perl's control escapes, which Go does not support; use \\xNN"},
    {"o", "is Perl's braced octal escape, which Go does not support; use \\x{NN}"},
    {"uU", "is not an escape in Go; write a code point as \\x{NNNN}"},
    {"E", "has no \\Q before it"},
    {"AbBQz", "is not allowed inside a class"},
    {"dDsSwWpP", "is a class, and cannot end a range"},
};

static int refuse(struct scanner *scanner, size_t start, uint32_t letter)
{
    const char *problem = "is not an escape in Go";
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (letter < 0x80 && strchr(refusals[i].letters, (int)letter))
            problem = refusals[i].problem;
    return scan_fail(scanner, start, "'%.*s' %s", STR_ARG(scan_since(scanner, start)), problem);
}

/* The value of the next byte as a digit of that base, or -1. */
static int peek_digit(const struct scanner *scanner, int base)
{
    int byte = scan_peek(scanner, 0), lower = byte | 0x20;
    int value = is_digit(byte) ? byte - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
    return value < base ? value : -1;
}

/* Appends digits to *value, stopping once it is no code point. Returns how many. */
static size_t take_digits(uint32_t *value, struct scanner *scanner, int base, size_t max_count)
{
    size_t count = 0;
    for (; count < max_count && *value <= UTF8_MAX && peek_digit(scanner, base) >= 0; count++) {
        *value = *value * base + peek_digit(scanner, base);
        scan_skip(scanner, 1);
    }
    return count;
}

static int parse_hex(uint32_t *symbol, struct scanner *scanner, size_t start)
{
    *symbol = 0;
    bool valid = scan_take(scanner, "{")
                     ? take_digits(symbol, scanner, 16, SIZE_MAX) && scan_take(scanner, "}")
                     : take_digits(symbol, scanner, 16, 2) == 2;
    if (valid && *symbol <= UTF8_MAX)
        return 0;
    return scan_fail(scanner, start, "'\\x' needs two hex digits, or up to 10FFFF in braces");
}

int regexp_escape(uint32_t *symbol, struct scanner *scanner)
{
    static const char control_letters[] = "afnrtv", controls[] = "\a\f\n\r\t\v";
    size_t start = scan_off(scanner);
    scan_skip(scanner, 1);
    if (!scanner->rest.len)
        return scan_fail(scanner, start, "the final '\\' escapes nothing");

    uint32_t letter = utf8_next(&scanner->rest);
    if (letter >= 0x80)
        return refuse(scanner, start, letter);
    if (!is_alphanumeric((int)letter)) {
        *symbol = letter;
        return 0;
    }
    if (letter == 'x')
        return parse_hex(symbol, scanner, start);
    /* \1 alone would be a backreference; \10 is always octal. */
    if (letter == '0' || (letter <= '7' && peek_digit(scanner, 8) >= 0)) {
        *symbol = letter - '0';
        take_digits(symbol, scanner, 8, 2);
        return 0;
    }
    const char *control = strchr(control_letters, (int)letter);
    if (!control)
        return refuse(scanner, start, letter);
    *symbol = (uint32_t)controls[control - control_letters];
    return 0;
}
