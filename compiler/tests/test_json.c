#include "base/escape.h"
#include "base/utf8.h"
#include "support/testing.h"
#include "json/build.h"

/* eval's lines are written with escape_quoted(), and must read like every other report. */
static void every_character_is_spelt_as_the_streaming_writer_does(void **state)
{
    (void)state;
    struct buf text = {test_arena};
    for (uint32_t symbol = 0; symbol < 0x10100; symbol++)
        if (symbol < 0xD800 || symbol > 0xDFFF)
            utf8_add(&text, symbol);
    buf_puts(&text, "\\u0041\\\\t\\");
    assert_str(
        json_finish(test_arena, JSON_PACK("[o]", json_text(buf_str(&text))), JSON_ONE_LINE),
        str_printf(test_arena, "[%s]\n", escaped(test_arena, escape_quoted, buf_str(&text))).ptr);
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
        TEST(every_character_is_spelt_as_the_streaming_writer_does),
        TEST(bytes_that_are_not_text_are_not_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
