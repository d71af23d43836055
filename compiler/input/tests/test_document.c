#include "base/buf.h"
#include "input/document.h"
#include "input/json_scanner.h"
#include "support/testing.h"

#include <jansson.h>

/* Strings are in quotes, and other scalars as they were written. */
static void print_node(struct buf *out, const struct node *node)
{
    if (node->type != NODE_LIST && node->type != NODE_MAP) {
        buf_printf(out, node->type == NODE_STRING ? "'%s'" : "%s", node->text.ptr);
        return;
    }
    buf_putc(out, node->type == NODE_LIST ? '[' : '{');
    for (size_t i = 0; i < node->items.count; i++) {
        buf_puts(out, i ? " " : "");
        print_node(out, node->items.items[i]);
    }
    for (size_t i = 0; i < node->pairs.count; i++) {
        buf_printf(out, "%s%s=", i ? " " : "", node->pairs.items[i].key->text.ptr);
        print_node(out, node->pairs.items[i].value);
    }
    buf_putc(out, node->type == NODE_LIST ? ']' : '}');
}

static const struct node *parse(const char *text)
{
    const struct node *root;
    assert_ok(document_parse(&root, test_arena, str_of(text), "f", test_diags));
    return root;
}

static void trees_are_what_kubectl_reads(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"a: !!str 20\nb: !!int '7'\nc: !Ref x\nd: !!binary aGk=", "{a='20' b=7 c='x' d='hi'}"},
        {"a: &x [1]\nb: *x\nc: &x 2\nd: *x", "{a=[1] b=[1] c=2 d=2}"},
        {"- &m {a: 1, b: 2}\n- {<<: *m, a: 3}", "[{a=1 b=2} {a=3 b=2}]"},
        {"- &m {a: 1}\n- {a: 3, <<: *m}", "[{a=1} {a=1}]"},
        {"<<: [{a: 1}, {a: 2, b: 2}]", "{a=1 b=2}"},
        {"'<<': 1", "{<<=1}"},
        {"---\n" TEXT_BOM "a: b\n---\n", "{a='b'}"},
        {"{\"a\"\n:\t\"\\ud83d\\ude00\\/\x7f\", \"b\": [1e3, null]}",
         "{a='\U0001F600/\x7f' b=[1e3 null]}"},
        {"{\"a\": 1, b: yes,}", "{a=1 b=yes}"},
        {"# nothing\n", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct buf printed = {test_arena};
        print_node(&printed, parse(rows[i][0]));
        assert_str(buf_str(&printed), rows[i][1]);
    }
    assert_contains(test_diags_text(), "f:2:4: warning: kubectl drops this value of 'a'");
}

/* kubectl 1.34 gives the same. */
static void plain_scalars_have_go_yamls_types(void **state)
{
    (void)state;
    static const char *const words[] = {
        [NODE_NULL] = "~ null NULL",
        [NODE_BOOL] = "y N yes On OFF true False",
        [NODE_NUMBER] =
            "0 -1 +5 010 089 1_000 0x1F 0o17 -0b11 1e3 1. .5 -.inf .NaN 99999999999999999999",
        [NODE_STRING] =
            "tRue yES nul 1:30 2026-01-01 1234e567 1e 0x 0xG . - 1.2.3 inf _1 ._5 0x1p3",
    };
    for (enum node_type type = NODE_NULL; type <= NODE_STRING; type++) {
        bool truth;
        for (struct str rest = str_of(words[type]), word; str_next(&word, &rest, ' ');)
            if (scalar_type(word, &truth) != type)
                test_fail("wrong type for %.*s", STR_ARG(word));
    }
}

static void mistakes_have_a_place_and_a_cure(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"a: 1\nb: 2\n'a': 3", "f:3:1: error: duplicate key 'a': it is also on line 1", "join"},
        {"{\"a\": 1,\n \"a\": 2}", "f:2:2: error: duplicate key 'a'", "join"},
        {"a:\n\tb: 1", "f:2:1: error: invalid YAML", "not tabs"},
        {"a: \"\\d\"", "f:1:5: error: invalid YAML", "single quotes"},
        {"证: 1\nb: 书\x01", "f:2:5: error: invalid YAML: the control character U+0001", "remove"},
        {"a: 1\nb: \xE9t\xE9", "f:2:4: error: these bytes are not UTF-8", "save"},
        {"a: {{ .Values.a }}", "f:1:4: error: '{{' starts a template", "helm template"},
        {"{{- if .Values.a }}\na: 1\n{{- end }}", "f:1:1: error: '{{' starts a template", "helm"},
        {"a: 1\n{{ if .Values.a }}\nb: 1\n", "f:2:1: error: '{{' starts a template", "helm"},
        {"a: &r {b: *r}", "f:1:11: error: this alias", "define"},
        {"a: &x 1\n---\nb: *x", "f:3:4: error: this alias", "define"},
        {"```yaml\na: 1\n```", "f:1:1: error: invalid YAML", "Markdown"},
        {"// note\n{\"a\": 1}", "invalid YAML", "remove the comment"},
        {"a:\u00A01\nb: 2", "invalid YAML", "no-break"},
        {"<<: 1", "what '<<' merges must be a mapping", "name: value"},
        {"? [a]\n: 1", "a key must be text", "quotes"},
        {"a: 1\n---\nb: 2", "f:3:1: error: a second document", "join"},
        {"{\"a\": [1,\n2", "f:2:1: error: invalid JSON: the input is truncated", "save"},
        {"{\"a\": \"\\ud83d\"}", "f:1:7: error: invalid JSON", "surrogate"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct node *root;
        test_diags->list.count = 0;
        assert_int_equal(document_parse(&root, test_arena, str_of(rows[i][0]), "f", test_diags),
                         -1);
        assert_contains(test_diags_text(), rows[i][1]);
        assert_contains(test_diags_text(), rows[i][2]);
    }
}

static void a_large_mapping_finds_its_repeats_too(void **state)
{
    (void)state;
    struct buf text = {test_arena};
    for (int i = 0; i <= 100; i++)
        buf_printf(&text, "k%d: v\n", i % 100);
    const struct node *root;
    assert_int_equal(document_parse(&root, test_arena, buf_str(&text), "f", test_diags), -1);
    assert_int_equal(test_diags->list.count, 1);
    assert_contains(test_diags_text(), "f:101:1: error: duplicate key 'k0'");
}

static void spans_count_bytes_of_the_decoded_text(void **state)
{
    (void)state;
    static const char text[] = "# 证书\r\n书: &x \"é\"\r\nb: |\r\n  一\r\n\r\nc: *x\r\n";
    const struct node *root;
    assert_ok(document_parse(&root, test_arena, text_encode(test_arena, str_of(text), TEXT_UTF16LE),
                             "f", test_diags));
    const struct node *quoted = node_get(root, "书"), *block = node_get(root, "b");
    assert_str(str_slice(str_of(text), quoted->start_off, quoted->end_off), "&x \"é\"");
    assert_str(str_slice(str_of(text), block->start_off, block->end_off), "|\r\n  一\r\n\r\n");
    assert_true(quoted->aliased && node_get(root, "c")->aliased && !block->aliased);
    assert_int_equal(block->style, STYLE_LITERAL);
}

static void each_line_of_a_value_is_found_in_every_style(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"v: | # note\n  a b\n\n    c\n", "2:3 4:5"},
        {"v: &x !!str |2-\r\n    证a\r\n  b\r\n", "2:5 3:3"},
        {"v: |\n  a\u2028  b\n  c\n", "2:3 4:3"},
        {"v: >\n  a\n  b\n\n  c\n", "2:3 5:3"},
        {"v: a\n  b\n\n  c", "1:4 4:3"},
        {"v: 'a''b\n\n  ''c'", "1:5 3:3"},
        {"v: \"a\\\n  \\ b\\nc\\x0ad\\\\n\\n\\t\\u8bc1\"", "1:5 2:8 2:13 2:21"},
        {"{\"v\":\n \"\\ud83d\\ude00\\n\\\"b\\r\\n c\"}", "2:3 2:17 2:25"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct node *value = node_get(parse(rows[i][0]), "v");
        const struct location *loc = node_line_locations(test_arena, value);
        struct buf found = {test_arena};
        for (struct str rest = value->text, line; str_next(&line, &rest, '\n'); loc++)
            if (line.len)
                buf_printf(&found, "%s%u:%u", found.len ? " " : "", loc->line, loc->column);
        assert_str(buf_str(&found), rows[i][1]);
    }
}

static void members_are_checked_with_a_suggestion(void **state)
{
    (void)state;
    const struct node *root = parse("prefixs: []\nname: on\nlist: ~\n"), *value;
    assert_int_equal(node_check_members(root, (const char *[]){"prefixes", "name", "list", NULL},
                                        "a product", test_diags),
                     -1);
    assert_int_equal(node_optional(&value, root, "name", NODE_STRING, test_diags), -1);
    assert_int_equal(node_optional(&value, root, "list", NODE_LIST, test_diags), 0);
    assert_int_equal(node_required(&value, root, "list", NODE_LIST, test_diags), -1);
    assert_contains(test_diags_text(), "did you mean 'prefixes'?");
    assert_contains(test_diags_text(), "put it in quotes: \"on\"");
    assert_contains(test_diags_text(), "'list' is missing or empty");
}

static bool scans_as_one_value(struct str text)
{
    struct arena scratch = {0};
    struct diags ignored = {&scratch};
    struct json_scanner scanner;
    struct token token;
    json_scanner_init(&scanner, &scratch, stream_of_bytes(&scratch, text, "f"), &ignored);
    bool valid = json_scan(&token, &scanner) == 0 && token.type != TOKEN_END &&
                 json_skip(&scanner, &token) == 0 && json_scan(&token, &scanner) == 0 &&
                 token.type == TOKEN_END;
    arena_release(&scratch);
    return valid;
}

static void the_json_scanner_takes_what_jansson_takes(void **state)
{
    (void)state;
    static const char valid[] =
        "{\"a\": [1, -0.5e+1, true, null, {}], \"\\u00e9\": \"\\ud83d\\ude00\\n\"}";
    static const char bytes[] = "{}[],:\"\\ \n\t01-+.eEutd\xC3";
    struct rng rng = {1};
    size_t taken_count = 0;
    for (int round = 0; round < 5000; round++) {
        char text[sizeof valid];
        memcpy(text, valid, sizeof valid);
        for (size_t edits = 1 + rng_below(&rng, 2); edits > 0; edits--)
            text[rng_below(&rng, strlen(valid))] = bytes[rng_below(&rng, strlen(bytes))];
        json_error_t error;
        json_t *expected = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
        /* These two are limits of jansson's, not of JSON. */
        bool beyond = !expected && (json_error_code(&error) == json_error_numeric_overflow ||
                                    json_error_code(&error) == json_error_null_byte_in_key);
        if (!beyond && scans_as_one_value(str_of(text)) != (expected != NULL))
            test_fail("jansson disagrees on %s", text);
        taken_count += expected != NULL;
        json_decref(expected);
    }
    assert_in_range(taken_count, 200, 4800);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(trees_are_what_kubectl_reads),
        TEST(plain_scalars_have_go_yamls_types),
        TEST(mistakes_have_a_place_and_a_cure),
        TEST(a_large_mapping_finds_its_repeats_too),
        TEST(spans_count_bytes_of_the_decoded_text),
        TEST(each_line_of_a_value_is_found_in_every_style),
        TEST(members_are_checked_with_a_suggestion),
        TEST(the_json_scanner_takes_what_jansson_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
