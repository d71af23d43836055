/* The syntax of Go's path.Match, with the meaning that its documentation gives it. */
#include "pattern/node.h"
#include "pattern/scanner.h"

struct glob_parser {
    struct scanner scanner;
    bool crosses_slash, after_star;
    size_t brace_off; /* of the latest literal '{', or STR_NOT_FOUND */
};

static const struct pattern *any_character(const struct glob_parser *parser)
{
    struct symbol_set set = {parser->scanner.arena};
    if (!parser->crosses_slash)
        symbol_set_add(&set, '/', '/');
    symbol_set_negate(&set);
    return node_class(&set);
}

static int parse_character(uint32_t *symbol, struct scanner *scanner)
{
    if (scan_take(scanner, "\\") && !scanner->rest.len)
        return scan_fail(scanner, scan_off(scanner) - 1, "the final '\\' escapes nothing");
    *symbol = utf8_next(&scanner->rest);
    return 0;
}

static int parse_member(uint32_t *symbol, struct scanner *scanner, size_t class_off)
{
    int next = scan_peek(scanner, 0);
    if (next < 0)
        return scan_fail(scanner, class_off, "'[' has no closing ']'");
    if (next == '-' || next == ']')
        return scan_fail(scanner, scan_off(scanner),
                         "the class needs a character here; a literal '%c' is written '\\%c'", next,
                         next);
    return parse_character(symbol, scanner);
}

static void note_class_quirks(struct glob_parser *parser, const struct pattern *node,
                              struct str text)
{
    if (str_starts(text, STR("[!")))
        scan_quirk(&parser->scanner, QUIRK_BANG_CLASS, text);
    if (str_contains(str_from(text, 1), STR("[:")) && str_ends(text, STR(":]")))
        scan_quirk(&parser->scanner, QUIRK_POSIX_CLASS, text);
    if (parser->after_star && symbol_ranges_hold(node->ranges, node->range_count, '/'))
        scan_quirk(&parser->scanner, QUIRK_SLASH_AFTER_STAR, text);
}

static int parse_class(const struct pattern **node, struct glob_parser *parser, size_t start)
{
    struct scanner *scanner = &parser->scanner;
    struct symbol_set set = {scanner->arena};
    bool negated = scan_take(scanner, "^");
    do {
        uint32_t first, last;
        if (parse_member(&first, scanner, start))
            return -1;
        last = first;
        if (scan_take(scanner, "-") && parse_member(&last, scanner, start))
            return -1;
        if (first <= last) /* [z-a] is valid, and empty */
            symbol_set_add(&set, first, last);
    } while (!scan_take(scanner, "]"));
    if (negated)
        symbol_set_negate(&set);
    *node = node_class(&set);
    note_class_quirks(parser, *node, scan_since(scanner, start));
    return 0;
}

static const struct pattern *parse_stars(struct glob_parser *parser, size_t start)
{
    while (scan_take(&parser->scanner, "*"))
        scan_quirk(&parser->scanner, QUIRK_DOUBLE_STAR, scan_since(&parser->scanner, start));
    parser->after_star = true;
    return node_repeat(parser->scanner.arena, any_character(parser), 0, PATTERN_UNBOUNDED);
}

static int parse_literal(const struct pattern **node, struct glob_parser *parser, size_t start)
{
    struct scanner *scanner = &parser->scanner;
    int unescaped = scan_peek(scanner, 0);
    uint32_t symbol;
    if (parse_character(&symbol, scanner))
        return -1;
    if (unescaped == '{')
        parser->brace_off = start;
    else if (unescaped == '}' && parser->brace_off != STR_NOT_FOUND)
        scan_quirk(scanner, QUIRK_BRACES, scan_since(scanner, parser->brace_off));
    /* Go compares literals byte by byte, so here U+FFFD is only itself. */
    *node = node_symbol(scanner->arena, symbol);
    return 0;
}

static int parse_term(const struct pattern **node, struct glob_parser *parser)
{
    struct scanner *scanner = &parser->scanner;
    size_t start = scan_off(scanner);
    if (scan_take(scanner, "["))
        return parse_class(node, parser, start);
    if (scan_take(scanner, "*"))
        *node = parse_stars(parser, start);
    else if (scan_take(scanner, "?"))
        *node = any_character(parser);
    else
        return parse_literal(node, parser, start);
    return 0;
}

static const struct pattern *parse(struct glob_parser *parser, struct pattern_error *error,
                                   struct arena *arena, struct str text)
{
    if (scan_start(&parser->scanner, error, arena, text))
        return NULL;
    parser->brace_off = STR_NOT_FOUND;
    const struct pattern **terms = ARENA_ARRAY(arena, const struct pattern *, text.len + 2);
    size_t count = 0;
    terms[count++] = node_assert(ASSERT_BEGIN_TEXT);
    while (parser->scanner.rest.len)
        if (parse_term(&terms[count++], parser))
            return NULL;
    terms[count++] = node_assert(ASSERT_END_TEXT);
    return node_list(arena, PATTERN_CONCAT, terms, count);
}

const struct pattern *glob_parse(struct pattern_error *error, struct arena *arena, struct str text,
                                 bool crosses_slash)
{
    struct glob_parser parser = {.crosses_slash = crosses_slash};
    return parse(&parser, error, arena, text);
}

struct quirks glob_quirks(struct arena *arena, struct str text)
{
    struct glob_parser parser = {0};
    struct pattern_error error;
    parse(&parser, &error, arena, text);
    return parser.scanner.quirks;
}
