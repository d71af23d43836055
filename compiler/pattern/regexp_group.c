#include "pattern/regexp_group.h"

#include "pattern/regexp_class.h"

static const struct {
    const char *opening, *feature;
} perl_groups[] = {
    {"(?=", "a lookahead"},
    {"(?!", "a negative lookahead"},
    {"(?<=", "a lookbehind"},
    {"(?<!", "a negative lookbehind"},
    {"(?>", "an atomic group"},
    {"(?#", "a comment"},
    {"(?|", "a branch reset"},
    {"(?(", "a conditional"},
    {"(?'", "a group name in quotes"},
    {"(?P=", "a backreference"},
    {"(?P>", "a recursion"},
    {"(?&", "a recursion"},
    {"(?R", "a recursion"},
    {"(?{", "embedded code"},
    {"(?C", "a callout"},
    {"(*", "a backtracking verb"},
};

static int refuse_perl_group(struct scanner *scanner)
{
    for (size_t i = 0; i < COUNT_OF(perl_groups); i++)
        if (str_starts(scanner->rest, str_of(perl_groups[i].opening)))
            return scan_fail(scanner, scan_off(scanner),
                             "'%s' starts %s, which Go does not support", perl_groups[i].opening,
                             perl_groups[i].feature);
    return 0;
}

static int parse_name(struct scanner *scanner, size_t start)
{
    size_t len = 0;
    while (is_alphanumeric(scan_peek(scanner, len)) || scan_peek(scanner, len) == '_')
        len++;
    scan_skip(scanner, len);
    if (!len || !scan_take(scanner, ">"))
        return scan_fail(scanner, start,
                         "a group's name is ASCII letters, digits and '_', then '>'");
    if (!str_starts(scan_since(scanner, start), STR("(?P")))
        scan_quirk(scanner, QUIRK_SHORT_GROUP_NAME, scan_since(scanner, start));
    return 0;
}

static unsigned take_flags(struct scanner *scanner)
{
    static const char letters[] = "imsU"; /* in the order of their bits */
    unsigned flags = 0;
    for (const char *letter;
         scan_peek(scanner, 0) > 0 && (letter = strchr(letters, scan_peek(scanner, 0)));) {
        flags |= 1U << (letter - letters);
        scan_skip(scanner, 1);
    }
    return flags;
}

static int refuse_flag(struct scanner *scanner, size_t start)
{
    int next = scan_peek(scanner, 0);
    if (next < 0)
        return scan_fail(scanner, start, "'(' has no closing ')'");
    utf8_next(&scanner->rest);
    const char *problem = "is not valid: the flags are i, m, s and U, with some after any '-'";
    if (next == 'x')
        problem = "starts extended mode, which Go does not support";
    else if (is_digit(next) || next == '+')
        problem = "starts a recursion, which Go does not support";
    return scan_fail(scanner, start, "'%.*s' %s", STR_ARG(scan_since(scanner, start)), problem);
}

int regexp_group_opening(enum group_kind *kind, unsigned *flags, struct scanner *scanner)
{
    size_t start = scan_off(scanner);
    if (refuse_perl_group(scanner))
        return -1;
    *kind = GROUP_CAPTURING;
    if (scan_take(scanner, "(?P<") || scan_take(scanner, "(?<"))
        return parse_name(scanner, start);
    scan_skip(scanner, 1);
    if (!scan_take(scanner, "?"))
        return 0;

    *flags |= take_flags(scanner);
    if (scan_take(scanner, "-")) {
        unsigned cleared = take_flags(scanner);
        if (!cleared)
            return refuse_flag(scanner, start);
        *flags &= ~cleared;
    }
    *kind = scan_peek(scanner, 0) == ':' ? GROUP_PLAIN : GROUP_FLAGS_ONLY;
    return scan_take(scanner, ":") || scan_take(scanner, ")") ? 0 : refuse_flag(scanner, start);
}
