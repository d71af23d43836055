/* The pattern parsers, against Go's recorded answers and in the corners that those leave out. Every
 * match is asked of both of the reference's engines. */
#include "pattern/quirk.h"
#include "prove/sketch.h"
#include "reference/pcre_matcher.h"
#include "reference/tree_matcher.h"
#include "support/random_rules.h"

#include <jansson.h>

enum syntax { REGEXP, GLOB };

static struct pattern_error error;

static const struct pattern *parse(enum syntax syntax, struct str text)
{
    return syntax == GLOB ? glob_parse(&error, test_arena, text, false)
                          : regexp_parse(&error, test_arena, text);
}

static const struct pattern *parse_valid(enum syntax syntax, struct str text)
{
    const struct pattern *pattern = parse(syntax, text);
    if (!pattern)
        test_fail("'%.*s': %.*s", STR_ARG(text), STR_ARG(error.message));
    return pattern;
}

static void check_key(struct pcre_matcher *matcher, const struct pattern *pattern, struct str text,
                      struct str key, bool expected)
{
    enum pcre_result result = pcre_matcher_run(matcher, pattern, key);
    if (tree_matches(pattern, key) != expected ||
        (result != PCRE_TOO_LARGE && result != (expected ? PCRE_MATCH : PCRE_MISS)))
        test_fail("'%.*s' on '%.*s': expected %d, and PCRE2 gave %d", STR_ARG(text), STR_ARG(key),
                  expected, result);
    if (expected && !str_starts(key, pattern_literal_start(test_arena, pattern)))
        test_fail("'%.*s' has a wrong literal start", STR_ARG(text));
    struct sketch in_key = sketch_of(key);
    pattern_sketches sketches = sketches_of_pattern(test_arena, pattern);
    if (expected && !sketch_holds_any(&in_key, &sketches))
        test_fail("'%.*s' has a wrong sketch", STR_ARG(text));
}

static struct str json_str(const json_t *string)
{
    return (struct str){json_string_value(string), json_string_length(string)};
}

static void check_record(struct pcre_matcher *matcher, const json_t *record)
{
    struct str text = json_str(json_object_get(record, "pattern"));
    enum syntax syntax = str_is(json_str(json_object_get(record, "kind")), "glob") ? GLOB : REGEXP;
    if (!json_is_true(json_object_get(record, "valid"))) {
        if (parse(syntax, text))
            test_fail("Go refuses '%.*s'", STR_ARG(text));
        require(error.message.len && error.off <= text.len);
        return;
    }
    const struct pattern *pattern = parse_valid(syntax, text);
    for (int expected = 0; expected <= 1; expected++) {
        const json_t *keys = json_object_get(record, expected ? "match" : "miss");
        for (size_t i = 0; i < json_array_size(keys); i++)
            check_key(matcher, pattern, text, json_str(json_array_get(keys, i)), expected);
    }
}

static void agrees_with_every_answer_recorded_from_go(void **state)
{
    (void)state;
    struct pcre_matcher *matcher = pcre_matcher_create(test_arena);
    struct str rest = test_read(TESTDATA "/cases/patterns.jsonl"), line;
    size_t count = 0;
    for (; str_next(&line, &rest, '\n'); count++) {
        json_t *record = json_loadb(line.ptr, line.len, JSON_ALLOW_NUL, NULL);
        require(record);
        check_record(matcher, record);
        json_decref(record);
    }
    assert_int_equal(count, 1255);
}

static void reads_nul_and_bad_bytes_as_go_does(void **state)
{
    (void)state;
    const struct {
        const char *text;
        struct str key;
        enum syntax syntax;
        bool expected;
    } rows[] = {
        {"^a.b$", STR("a\0b"), REGEXP, true},
        {"^a\\x00b$", STR("a\0b"), REGEXP, true},
        {"a$", STR("a\0"), REGEXP, false},
        {"^[^/]+$", STR("a\xFFz"), REGEXP, true},
        {"^\\x{FFFD}$", STR("\xFF"), REGEXP, true},
        {"^\\p{So}$", STR("\xFF"), REGEXP, true},
        {"[^\\x{FFFD}]", STR("\xFF"), REGEXP, false},
        {"\\xFF", STR("\xFF"), REGEXP, false},
        {"^..$", STR("\xE6\x97"), REGEXP, true},      /* cut short: two bad bytes */
        {"^...$", STR("\xED\xA0\x80"), REGEXP, true}, /* a surrogate: three */
        {"\\p{Cs}", STR("\xED\xA0\x80"), REGEXP, false},
        {"a\\b", STR("a\xFF"), REGEXP, true},
        {"a?b", STR("a\0b"), GLOB, true},
        {"?", STR("\xFF"), GLOB, true},
        {"[^a]", STR("\xFF"), GLOB, true},
        {"[\uFFFD]", STR("\xFF"), GLOB, true},
        {"\uFFFD", STR("\xFF"), GLOB, false},
        {"\uFFFD", STR("\uFFFD"), GLOB, true},
        /* Where path.Match departs from its documentation, we keep to the documentation. */
        {"/*?"
         "?",
         STR("/日"), GLOB, false},
        {"*[a/]*z", STR("a/z"), GLOB, true},
    };
    struct pcre_matcher *matcher = pcre_matcher_create(test_arena);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct str text = str_of(rows[i].text);
        check_key(matcher, parse_valid(rows[i].syntax, text), text, rows[i].key, rows[i].expected);
    }
    require(!parse(REGEXP, STR("a\xFF")) && error.off == 1);
    require(!parse(GLOB, STR("[\xFF]")));
}

static void errors_name_the_feature_and_the_place(void **state)
{
    (void)state;
    static const struct {
        const char *text, *message;
        size_t off;
    } rows[] = {
        {"a(?!b)", "negative lookahead", 1}, {"(?<=a)b", "lookbehind", 0},
        {"(a)\\1", "backreference", 3},      {"(?>a)", "atomic group", 0},
        {"(a(?1))", "recursion", 2},         {"(?x)a", "extended mode", 0},
        {"ab*+", "possessive", 3},           {"a\\Z", "use \\z", 1},
        {"*.yaml", "nothing before it", 0},  {"a(b(c)", "no closing ')'", 1},
        {"a[b", "no closing ']'", 1},        {"[a-\\d]", "cannot end a range", 3},
        {"(a{10}){101}", "multiply", 7},     {"a{99999999999}", "more than 1000", 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        require(!parse(REGEXP, str_of(rows[i].text)));
        assert_contains(error.message, rows[i].message);
        assert_int_equal(error.off, rows[i].off);
    }
}

static struct str nested(const char *open, size_t count, const char *middle, const char *close)
{
    struct buf text = {test_arena};
    for (size_t i = 0; i < count; i++)
        buf_puts(&text, open);
    buf_puts(&text, middle);
    for (size_t i = 0; i < count; i++)
        buf_puts(&text, close);
    return buf_str(&text);
}

static size_t depth(const struct pattern *node)
{
    size_t deepest = 0;
    for (size_t i = 0; i < node->child_count; i++) {
        size_t child = depth(node->children[i]);
        deepest = child > deepest ? child : deepest;
    }
    return deepest + 1;
}

static void depth_and_size_are_bounded_where_go_bounds_them(void **state)
{
    (void)state;
    static const struct {
        const char *open, *middle, *close;
        size_t most;
    } rows[] = {
        {"(", "ab", ")", 999},      {"(?:", "a|b", ")*", 999}, {"(x", "y", ")", 500},
        {"(?:x|", "yz", "+)", 499}, {"(?:", "a", "){2}", 9},   {"a{1000}", "", "", 3355},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct str text = nested(rows[i].open, rows[i].most, rows[i].middle, rows[i].close);
        require(depth(parse_valid(REGEXP, text)) <= PATTERN_MAX_DEPTH);
        text = nested(rows[i].open, rows[i].most + 1, rows[i].middle, rows[i].close);
        require(!parse(REGEXP, text));
    }
    assert_int_equal(depth(parse_valid(REGEXP, nested("(?:a", 50000, "b", ")"))), 2);
    assert_int_equal(depth(parse_valid(REGEXP, nested("(?:a|", 50000, "b", ")"))), 2);
}

static void answers_for_patterns_too_large_for_pcre2(void **state)
{
    (void)state;
    struct pcre_matcher *matcher = pcre_matcher_create(test_arena);
    const struct pattern *counted = parse_valid(REGEXP, STR("^(?:[a-z]+/[0-9]){1000}$"));
    assert_int_equal(pcre_matcher_run(matcher, counted, STR("")), PCRE_TOO_LARGE);
    require(tree_matches(counted, nested("a/1", 1000, "", "")));
    require(!tree_matches(counted, nested("a/1", 999, "", "")));

    const struct pattern *loops =
        parse_valid(REGEXP, str_printf(test_arena, "^%s$", nested("(?:", 400, "a", "b?)+").ptr));
    assert_int_equal(pcre_matcher_run(matcher, loops, STR("")), PCRE_TOO_LARGE);
    require(tree_matches(loops, nested("ab", 20, "", "")));
    require(!tree_matches(loops, nested("ab", 20, "c", "")));
}

static void a_repeated_class_is_stored_once(void **state)
{
    (void)state;
    enum { COUNT = 2000 };
    struct buf text = {test_arena}, key = {test_arena};
    for (int i = 0; i < COUNT; i++) {
        buf_puts(&text, "\\pL");
        buf_puts(&key, "é");
    }
    size_t used_len = test_arena->used_len;
    const struct pattern *pattern = parse_valid(REGEXP, buf_str(&text));
    assert_int_equal(pcre_matcher_run(pcre_matcher_create(test_arena), pattern, STR("")),
                     PCRE_TOO_LARGE);
    assert_true(test_arena->used_len - used_len < (size_t)8 << 20);
    assert_true(tree_matches(pattern, buf_str(&key)));
    assert_false(tree_matches(pattern, str_from(buf_str(&key), strlen("é"))));
}

static void the_two_engines_agree_on_random_rules(void **state)
{
    (void)state;
    struct rng rng = {2};
    struct pcre_matcher *matcher = pcre_matcher_create(test_arena);
    for (int round = 0; round < 500; round++) {
        enum syntax syntax = round % 4 ? REGEXP : GLOB;
        struct str text =
            random_rule_text(test_arena, &rng, syntax == GLOB ? KIND_SYNC_GLOB : KIND_SYNC_REGEXP);
        const struct pattern *pattern = parse_valid(syntax, text);
        for (int i = 0; i < 20; i++) {
            struct str key = random_key(test_arena, &rng);
            check_key(matcher, pattern, text, key, tree_matches(pattern, key));
        }
    }
}

static void finds_the_literal_start(void **state)
{
    (void)state;
    static const struct {
        const char *text, *start;
    } rows[] = {
        {"^/a/b.*c", "/a/b"}, {"/a/b", ""},         {"(?m)^/a", ""},      {"^/ab?", "/a"},
        {"^(/a)+/b", "/a"},   {"^/(ab|ac)d", "/a"}, {"^/ab|^/ac", "/a"},  {"^/ab|/ac", ""},
        {"^/(é|è)", "/"},     {"(?i)^/1a", "/1"},   {"^/\\x{FFFD}", "/"}, {"^/\\x{D800}", "/"},
        {"(^/a)?", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_str(pattern_literal_start(test_arena, parse_valid(REGEXP, str_of(rows[i].text))),
                   rows[i].start);
    assert_str(pattern_literal_start(test_arena, parse_valid(GLOB, STR("/a\\*/*/b"))), "/a*/");
}

static void sketches_rule_out_only_keys_that_miss(void **state)
{
    (void)state;
    static const struct {
        const char *text, *matching, *ruled_out;
    } rows[] = {
        {"^/a/[^/]+/b/", "/a/x/b/", "/a/x/c/"},
        {"a(bc)+d?efg", "abcbcefg", "abcef"},
        {"a(bc|bd)e", "abde", "abee"},
        {"abc|x(yz1|(yz)*2)", "x2", NULL},
        {"abc|xyz", "xyz", "abz"},
        {"(?i)team-7", "TeAm-7", "team-8"},
        {"(?i)abck", "abc\u212A", "abd\u212A"},
        {"ab\\b-日", "ab-日", "ab-月"},
        {"abc\\x{FFFD}", "abc\xFF", "abd\xFF"},
        {"(ab){2}c", "ababc", NULL},
        {"(a1|b1|c1)(a2|b2|c2)(a3|b3|c3)xyz", "c1c2c3xyz", "c1c2c3"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct pattern *pattern = parse_valid(REGEXP, str_of(rows[i].text));
        pattern_sketches sketches = sketches_of_pattern(test_arena, pattern);
        struct sketch matching = sketch_of(str_of(rows[i].matching));
        struct sketch other = sketch_of(str_of(rows[i].ruled_out));
        if (!tree_matches(pattern, str_of(rows[i].matching)) ||
            !sketch_holds_any(&matching, &sketches) ||
            (rows[i].ruled_out && sketch_holds_any(&other, &sketches)))
            test_fail("row %zu", i);
    }
}

static void reports_quirks_and_only_those(void **state)
{
    (void)state;
    static const struct {
        enum syntax syntax;
        enum quirk_kind kind;
        const char *text, *found;
    } rows[] = {
        {REGEXP, QUIRK_OPEN_MINIMUM, "a{,3}", "{,3}"},
        {REGEXP, QUIRK_SHORT_GROUP_NAME, "a(?<n>b)", "(?<n>"},
        {REGEXP, QUIRK_NEW_CLASS_NAME, "[\\p{Letter}]", "\\p{Letter}"},
        {REGEXP, QUIRK_NEW_CLASS_NAME, "\\p{greek}", "\\p{greek}"},
        {REGEXP, QUIRK_NEW_CLASS_NAME, "\\p{Cn}", "\\p{Cn}"},
        {REGEXP, QUIRK_WIDENED_CLASS, "\\PC", "\\PC"},
        {REGEXP, QUIRK_LOST_SCRIPT_NAME, "\\p{Old_Italic}", "\\p{Old_Italic}"},
        {REGEXP, QUIRK_COUNT, "(?P<n>\\pL\\p{Lu}\\p{^Han}\\p{Any})\\{,3}[(?<n>]\\Q{,3}"},
        {GLOB, QUIRK_DOUBLE_STAR, "/a/**", "**"},
        {GLOB, QUIRK_BANG_CLASS, "/[!a]", "[!a]"},
        {GLOB, QUIRK_BRACES, "/{a,b}/", "{a,b}"},
        {GLOB, QUIRK_POSIX_CLASS, "/[[:alpha:]]", "[[:alpha:]"},
        {GLOB, QUIRK_SLASH_AFTER_STAR, "*[^a]*z", "[^a]"},
        {GLOB, QUIRK_COUNT, "[^a]\\**[a!]\\{a,b}[{][}]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct quirks quirks = (rows[i].syntax == GLOB ? glob_quirks : regexp_quirks)(
            test_arena, str_of(rows[i].text));
        for (enum quirk_kind kind = 0; kind < QUIRK_COUNT; kind++)
            assert_str(quirks.found[kind], kind == rows[i].kind ? rows[i].found : "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(agrees_with_every_answer_recorded_from_go),
        TEST(reads_nul_and_bad_bytes_as_go_does),
        TEST(errors_name_the_feature_and_the_place),
        TEST(depth_and_size_are_bounded_where_go_bounds_them),
        TEST(answers_for_patterns_too_large_for_pcre2),
        TEST(a_repeated_class_is_stored_once),
        TEST(the_two_engines_agree_on_random_rules),
        TEST(finds_the_literal_start),
        TEST(sketches_rule_out_only_keys_that_miss),
        TEST(reports_quirks_and_only_those),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
