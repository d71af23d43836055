/* Every language says everything: the same codes, with the same holes. */
#include "base/escape.h"
#include "phrase/holes.h"
#include "phrase/phrase.h"
#include "support/testing.h"

/* The names of its holes, sorted, each once. */
static struct str holes_of(struct str words)
{
    str_vec names = {0}, distinct = {0};
    for (struct str text, name; next_hole(&text, &name, &words);)
        if (name.len)
            VEC_PUSH(test_arena, &names, name);
    VEC_SORT(&names, str_compare_items);
    VEC_EACH (const struct str, name, &names)
        if (!distinct.count || !str_eq(*name, *VEC_LAST(&distinct)))
            VEC_PUSH(test_arena, &distinct, *name);
    return str_join(test_arena, &distinct, " ");
}

static struct str without_one(struct str code)
{
    return str_ends(code, STR(".one")) ? str_slice(code, 0, code.len - strlen(".one")) : code;
}

static void no_catalogue_lacks_a_message_or_a_hole(void **state)
{
    (void)state;
    for (enum language from = 0; from < LANGUAGE_COUNT; from++) {
        VEC_EACH (const struct str, code, catalogue_codes(from)) {
            struct str holes = holes_of(catalogue_find(from, *code, false));
            for (enum language to = 0; to < LANGUAGE_COUNT; to++) {
                struct str words = catalogue_find(to, without_one(*code), false);
                if (!words.len || !str_eq(holes_of(words), holes))
                    test_fail("catalogue %d needs '%.*s', with the holes '%s'", to,
                              STR_ARG(without_one(*code)), holes.ptr);
            }
        }
    }
}

static void every_code_span_is_closed(void **state)
{
    (void)state;
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        VEC_EACH (const struct str, code, catalogue_codes(language)) {
            struct str words = catalogue_find(language, *code, false);
            size_t backticks = 0;
            for (size_t i = 0; i < words.len; i++)
                backticks += words.ptr[i] == '`';
            if (backticks % 2)
                test_fail("'%.*s' has an open code span", STR_ARG(*code));
        }
    }
}

static void a_phrase_is_written_in_its_language_and_style(void **state)
{
    (void)state;
    struct phrase rule = PHRASE(test_arena, "baseline-rule", {"dataKey", STR("a_b")},
                                {"rule", STR("/x_`")}, NUMBER_ARGUMENT("line", 7));
    struct phrase phrase = PHRASE(test_arena, "asked-before", PHRASE_ARGUMENT("rule", rule));
    assert_str(phrase_text(test_arena, phrase),
               "It must be asked before a_b /x_` (baseline line 7).");
    struct buf out = {test_arena};
    struct phrase_style style = {
        .language = language_named("zh"), .text = escape_markdown, .code = escape_markdown_code};
    assert_true(phrase_write(&out, phrase, &style));
    assert_str(buf_str(&out), "它必须先于基线第 7 行（a\\_b 中的 `` /x_` ``）参与匹配。");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_catalogue_lacks_a_message_or_a_hole),
        TEST(every_code_span_is_closed),
        TEST(a_phrase_is_written_in_its_language_and_style),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
