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
        TEST(bytes_that_are_not_text_are_not_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
