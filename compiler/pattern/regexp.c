/* The structure of a Go regexp: sequences, alternatives, groups and repeats. Open groups are kept
 * in a list and not on the call stack, since Go puts no limit on nested "(?:". */
#include "base/intern.h"
#include "pattern/fold.h"
#include "pattern/fragment.h"
#include "pattern/node.h"
#include "pattern/regexp_class.h"
#include "pattern/regexp_group.h"

/* Go allows 128 MiB of class ranges. */
#define MAX_RANGE_COUNT ((128 << 20) / sizeof(struct symbol_range))

struct group {
    struct fragment alternatives; /* those before the latest '|' */
    struct fragment sequence;     /* the current alternative, up to its last term */
    struct fragment term;         /* what a repeat would apply to */
    unsigned flags;
    bool captures;
    size_t off;
};

struct parser {
    struct scanner scanner;
    struct group group;
    VEC(struct group) outer;
    size_t repeat_end; /* where the latest repeat operator ended, or 0 */
    size_t range_count;
    struct arena scratch;
    struct intern class_ranges;
    VEC(const struct pattern *) classes; /* by number in class_ranges */
};

static int check_limits(struct parser *parser, const struct fragment *fragment, size_t off)
{
    const char *excess = fragment_excess(fragment);
    return excess ? scan_fail(&parser->scanner, off, "%s", excess) : 0;
}

static void set_term(struct parser *parser, struct fragment term)
{
    struct group *group = &parser->group;
    fragment_join(&group->sequence, parser->scanner.arena, PATTERN_CONCAT, group->term);
    group->term = term;
}

static int add_node(struct parser *parser, const struct pattern *node, enum fragment_shape shape)
{
    parser->range_count += node->range_count;
    if (parser->range_count > MAX_RANGE_COUNT)
        return scan_fail(&parser->scanner, 0, "the expression is too large");
    set_term(parser, fragment_of(parser->scanner.arena, node, shape));
    return 0;
}

static int add_literal(struct parser *parser, uint32_t symbol)
{
    struct arena *arena = parser->scanner.arena;
    bool fold = parser->group.flags & FLAG_FOLD;
    if (!fold && symbol != UTF8_REPLACEMENT)
        return add_node(parser, node_symbol(arena, symbol), SHAPE_CHARACTER);
    struct symbol_set set = {arena};
    symbol_set_add(&set, symbol, symbol);
    if (fold)
        fold_set(&set);
    return add_node(parser, node_class(&set), SHAPE_CHARACTER);
}

static int add_assertion(struct parser *parser, enum pattern_assertion assertion)
{
    return add_node(parser, node_assert(assertion), SHAPE_OTHER);
}

static int read_class(struct symbol_set *set, struct scanner *scanner, unsigned flags)
{
    if (scan_peek(scanner, 0) == '[')
        return regexp_bracket_class(set, scanner, flags & FLAG_FOLD);
    if (!scan_take(scanner, "."))
        return regexp_class_escape(set, scanner, flags & FLAG_FOLD);
    if (!(flags & FLAG_DOT_NEWLINE))
        symbol_set_add(set, '\n', '\n');
    symbol_set_negate(set);
    return 0;
}

/* The three bytes of \pL stand for 5 KB of ranges, so equal classes share one node. */
static const struct pattern *share_class(struct parser *parser, struct symbol_set *set)
{
    symbol_set_sort(set);
    bool added;
    size_t number =
        intern_add(&parser->class_ranges, INTERN_KEY(set->ranges.items, set->ranges.count), &added);
    if (added) {
        struct symbol_set kept = {parser->scanner.arena};
        symbol_set_add_all(&kept, set);
        VEC_PUSH(&parser->scratch, &parser->classes, node_class(&kept));
    }
    return parser->classes.items[number];
}

static int parse_class(struct parser *parser)
{
    struct arena scratch = {0};
    struct symbol_set set = {&scratch};
    int status = read_class(&set, &parser->scanner, parser->group.flags);
    if (status == 0)
        status = add_node(parser, share_class(parser, &set), SHAPE_CLASS);
    arena_release(&scratch);
    return status;
}

static int parse_backslash(struct parser *parser)
{
    static const struct {
        const char *text;
        enum pattern_assertion assertion;
    } assertions[] = {
        {"\\A", ASSERT_BEGIN_TEXT},
        {"\\z", ASSERT_END_TEXT},
        {"\\b", ASSERT_WORD_BOUNDARY},
        {"\\B", ASSERT_NO_WORD_BOUNDARY},
    };
    struct scanner *scanner = &parser->scanner;
    for (size_t i = 0; i < COUNT_OF(assertions); i++)
        if (scan_take(scanner, assertions[i].text))
            return add_assertion(parser, assertions[i].assertion);
    if (scan_take(scanner, "\\Q")) {
        while (scanner->rest.len && !scan_take(scanner, "\\E"))
            if (add_literal(parser, utf8_next(&scanner->rest)))
                return -1;
        return 0;
    }
    if (regexp_at_class_escape(scanner))
        return parse_class(parser);
    uint32_t symbol;
    return regexp_escape(&symbol, scanner) ? -1 : add_literal(parser, symbol);
}

/* The operator, from start, has been read. */
static int apply_repeat(struct parser *parser, size_t start, int min, int max)
{
    struct scanner *scanner = &parser->scanner;
    scan_take(scanner, "?"); /* laziness cannot change whether a key matches */
    struct str repeat = scan_since(scanner, start);
    if (!parser->group.term.count)
        return scan_fail(scanner, start, "'%.*s' has nothing before it to repeat", STR_ARG(repeat));
    if (parser->repeat_end == start && str_is(repeat, "+"))
        return scan_fail(scanner, start,
                         "'+' makes a repeat possessive, which Go does not support");
    if (parser->repeat_end == start)
        return scan_fail(scanner, start, "'%.*s' follows another repeat", STR_ARG(repeat));
    parser->repeat_end = scan_off(scanner);
    fragment_repeat(&parser->group.term, scanner->arena, min, max);
    return check_limits(parser, &parser->group.term, start);
}

/* A count without a leading zero. One that is too large stays too large, without overflowing. */
static bool take_count(int *count, struct scanner *scanner)
{
    if (!is_digit(scan_peek(scanner, 0)) ||
        (scan_peek(scanner, 0) == '0' && is_digit(scan_peek(scanner, 1))))
        return false;
    for (*count = 0; is_digit(scan_peek(scanner, 0)); scan_skip(scanner, 1))
        if (*count <= REGEXP_MAX_REPEAT)
            *count = *count * 10 + scan_peek(scanner, 0) - '0';
    return true;
}

/* "n}", "n,}" or "n,m}". */
static bool take_counts(int *min, int *max, struct scanner *scanner)
{
    size_t brace_off = scan_off(scanner) - 1;
    if (!take_count(min, scanner)) {
        if (scan_take(scanner, ",") && take_count(max, scanner) && scan_take(scanner, "}"))
            scan_quirk(scanner, QUIRK_OPEN_MINIMUM, scan_since(scanner, brace_off));
        return false;
    }
    *max = *min;
    if (scan_take(scanner, ",") && !take_count(max, scanner))
        *max = PATTERN_UNBOUNDED;
    return scan_take(scanner, "}");
}

static int parse_brace(struct parser *parser, size_t start)
{
    struct scanner *scanner = &parser->scanner;
    int min, max;
    if (!take_counts(&min, &max, scanner)) {
        scanner->rest = str_from(scanner->text, start + 1);
        return add_literal(parser, '{');
    }
    struct str counts = scan_since(scanner, start);
    if (min > REGEXP_MAX_REPEAT || max > REGEXP_MAX_REPEAT)
        return scan_fail(scanner, start, "'%.*s' repeats more than 1000 times", STR_ARG(counts));
    if (max != PATTERN_UNBOUNDED && min > max)
        return scan_fail(scanner, start, "the counts in '%.*s' run backwards", STR_ARG(counts));
    return apply_repeat(parser, start, min, max);
}

static int end_alternative(struct parser *parser)
{
    struct arena *arena = parser->scanner.arena;
    struct group *group = &parser->group;
    set_term(parser, (struct fragment){0});
    if (!group->sequence.count)
        group->sequence =
            fragment_of(arena, node_list(arena, PATTERN_CONCAT, NULL, 0), SHAPE_OTHER);
    fragment_join(&group->alternatives, arena, PATTERN_ALTERNATE, group->sequence);
    group->sequence = (struct fragment){0};
    return check_limits(parser, &group->alternatives, group->off);
}

static int open_group(struct parser *parser, size_t start)
{
    enum group_kind kind;
    unsigned flags = parser->group.flags;
    if (regexp_group_opening(&kind, &flags, &parser->scanner))
        return -1;
    if (kind != GROUP_FLAGS_ONLY) {
        VEC_PUSH(parser->scanner.arena, &parser->outer, parser->group);
        parser->group = (struct group){.captures = kind == GROUP_CAPTURING, .off = start};
    }
    parser->group.flags = flags;
    return 0;
}

static int close_group(struct parser *parser, size_t start)
{
    if (!parser->outer.count)
        return scan_fail(&parser->scanner, start, "')' has no opening '('");
    if (end_alternative(parser))
        return -1;
    struct group closed = parser->group;
    if (closed.captures)
        fragment_capture(&closed.alternatives);
    parser->group = parser->outer.items[--parser->outer.count];
    set_term(parser, closed.alternatives);
    return check_limits(parser, &closed.alternatives, closed.off);
}

static int parse_token(struct parser *parser)
{
    struct scanner *scanner = &parser->scanner;
    size_t start = scan_off(scanner);
    switch (scan_peek(scanner, 0)) {
    case '(':
        return open_group(parser, start);
    case '[':
    case '.':
        return parse_class(parser);
    case '\\':
        return parse_backslash(parser);
    default:
        break;
    }
    bool multi_line = parser->group.flags & FLAG_MULTI_LINE;
    uint32_t symbol = utf8_next(&scanner->rest);
    switch (symbol) {
    case ')':
        return close_group(parser, start);
    case '|':
        return end_alternative(parser);
    case '^':
        return add_assertion(parser, multi_line ? ASSERT_BEGIN_LINE : ASSERT_BEGIN_TEXT);
    case '$':
        return add_assertion(parser, multi_line ? ASSERT_END_LINE : ASSERT_END_TEXT);
    case '*':
        return apply_repeat(parser, start, 0, PATTERN_UNBOUNDED);
    case '+':
        return apply_repeat(parser, start, 1, PATTERN_UNBOUNDED);
    case '?':
        return apply_repeat(parser, start, 0, 1);
    case '{':
        return parse_brace(parser, start);
    default:
        return add_literal(parser, symbol);
    }
}

static int parse_tokens(struct parser *parser)
{
    while (parser->scanner.rest.len)
        if (parse_token(parser))
            return -1;
    if (parser->outer.count)
        return scan_fail(&parser->scanner, parser->group.off, "'(' has no closing ')'");
    return end_alternative(parser);
}

static int parse(struct parser *parser, struct pattern_error *error, struct arena *arena,
                 struct str text)
{
    if (scan_start(&parser->scanner, error, arena, text))
        return -1;
    parser->class_ranges.arena = &parser->scratch;
    int status = parse_tokens(parser);
    arena_release(&parser->scratch);
    return status;
}

const struct pattern *regexp_parse(struct pattern_error *error, struct arena *arena,
                                   struct str text)
{
    struct parser parser = {0};
    if (parse(&parser, error, arena, text))
        return NULL;
    return fragment_node(arena, &parser.group.alternatives);
}

struct quirks regexp_quirks(struct arena *arena, struct str text)
{
    struct parser parser = {0};
    struct pattern_error error;
    parse(&parser, &error, arena, text);
    return parser.scanner.quirks;
}
