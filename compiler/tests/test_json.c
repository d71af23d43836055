#include "base/escape.h"
#include "base/utf8.h"
#include "support/testing.h"
#include "json/build.h"

static void jansson_reads_back_every_character(void **state)
{
    (void)state;
    struct buf text = {test_arena};
    for (uint32_t symbol = 0; symbol < 0x10100; symbol++)
        if (symbol < 0xD800 || symbol > 0xDFFF)
            utf8_add(&text, symbol);
    buf_puts(&text, "\\u0041\\\\t\\");
    struct str line = json_finish(test_arena, json_text(buf_str(&text)), JSON_ONE_LINE);
    json_t *read = json_loadb(line.ptr, line.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    assert_true(
        str_eq((struct str){json_string_value(read), json_string_length(read)}, buf_str(&text)));
    json_decref(read);
    for (struct str rest = str_slice(line, 0, line.len - 1); rest.len;)
        assert_false(is_unprintable(utf8_next(&rest)));
}

static void the_layout_is_janssons(void **state)
{
    (void)state;
    const size_t flags[] = {[JSON_ONE_LINE] = JSON_COMPACT, [JSON_INDENTED] = JSON_INDENT(2)};
    for (enum json_layout layout = 0; layout < COUNT_OF(flags); layout++) {
        json_t *json =
            JSON_PACK("{s[] s{} s[I f f b n {s[[s]]}] si}", "z", "a\"", "", (json_int_t)INT64_MIN,
                      -1.7976931348623157e308, 2.0, true, "deep", "", "last", 0);
        char *expected = json_dumps(json, flags[layout]);
        assert_str(json_finish(test_arena, json, layout),
                   str_printf(test_arena, "%s\n", expected).ptr);
        free(expected);
    }
}

static void bytes_that_are_not_text_are_not_lost(void **state)
{
    (void)state;
    json_t *json = JSON_PACK("{}");
    json_put_bytes(json, "key", STR("\xff"));
    json_put_bytes(json, "value", STR("é"));
    assert_str(json_finish(test_arena, json, JSON_ONE_LINE),
               "{\"keyBase64\":\"/w==\",\"value\":\"é\"}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(jansson_reads_back_every_character),
        TEST(the_layout_is_janssons),
        TEST(bytes_that_are_not_text_are_not_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
