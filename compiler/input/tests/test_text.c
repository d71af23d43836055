#include "base/timestamp.h"
#include "input/stream.h"
#include "support/testing.h"

static const char sample[] = "a: 证书\r\nb: \U0001F600\n";

static void every_encoding_comes_back_byte_for_byte(void **state)
{
    (void)state;
    assert_true(str_eq(text_encode(test_arena, STR("a\U0001F600"), TEXT_UTF16LE),
                       STR("\xFF\xFE"
                           "a\0\x3D\xD8\x00\xDE")));
    assert_true(str_eq(text_encode(test_arena, STR("证"), TEXT_UTF16BE), STR("\xFE\xFF\x8B\xC1")));
    for (enum text_encoding encoding = TEXT_UTF8; encoding <= TEXT_UTF16BE; encoding++) {
        struct str bytes = text_encode(test_arena, str_of(sample), encoding);
        struct text text;
        assert_ok(text_decode(&text, test_arena, bytes, "f", test_diags));
        assert_int_equal(text.encoding, encoding);
        assert_str(text.utf8, sample);
    }
}

static void bad_bytes_are_refused_where_they_stand(void **state)
{
    (void)state;
    struct text text;
    assert_int_equal(
        text_decode(&text, test_arena, STR("a\r\n证b\xD6\xA4\xCA\xE9"), "gbk", test_diags), -1);
    assert_int_equal(
        text_decode(&text, test_arena, STR("\xFF\xFE\n\0\x3D\xD8"), "half", test_diags), -1);
    assert_contains(test_diags_text(), "gbk:2:4: error: these bytes are not UTF-8");
    assert_contains(test_diags_text(), "half:2:1: error: these bytes are not UTF-16");
}

static void lines_end_where_libyaml_ends_them(void **state)
{
    (void)state;
    index_vec starts = text_line_starts(test_arena, STR("a\nb\r\nc\rd\xC2\x85-\u2028f"));
    static const size_t expected[] = {0, 2, 5, 7, 10, 14, 15};
    assert_int_equal(starts.count, COUNT_OF(expected));
    assert_memory_equal(starts.items, expected, sizeof expected);
}

static void a_stream_joins_characters_that_reads_split(void **state)
{
    (void)state;
    /* The sample's length is odd, so over many reads each character is cut at each byte. */
    struct buf whole = {test_arena};
    for (int i = 0; i < 70000; i++)
        buf_puts(&whole, sample);
    for (enum text_encoding encoding = TEXT_UTF8; encoding <= TEXT_UTF16BE; encoding++) {
        struct stream *stream =
            stream_of_bytes(test_arena, text_encode(test_arena, buf_str(&whole), encoding), "f");
        while (stream_more(stream)) {
            assert_true(str_starts(str_from(buf_str(&whole), stream->off), stream->ready));
            stream_consume(stream, stream->ready.len - 1);
        }
        assert_ok(stream_check(stream, NO_LOCATION, test_diags));
        assert_int_equal(stream->off + stream->ready.len, whole.len);
    }
}

static void timestamps_are_read_as_kubernetes_writes_them(void **state)
{
    (void)state;
    static const char *const same[] = {"2026-01-01T00:00:00Z", "2026-01-01T00:00:00.123456Z",
                                       "2026-01-01T08:00:00+08:00", "2025-12-31T20:30:00-03:30"};
    static const char *const wrong[] = {"",
                                        "2026-01-01",
                                        "2026-02-30T00:00:00Z",
                                        "2026-01-01T24:00:00Z",
                                        "2026-01-01T00:00:00",
                                        "2026-1-1T00:00:00Z",
                                        "2026-01-01T00:00:00Zx",
                                        "2026-01-01T00:00:00+8",
                                        "2026-01-01T00:00:00.Z"};
    int64_t time = 0;
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(timestamp_parse(&time, str_of(same[i])));
        assert_int_equal(time, 1767225600);
    }
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(timestamp_parse(&time, str_of(wrong[i])));
    assert_str(timestamp_text(test_arena, 1767225600), same[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_encoding_comes_back_byte_for_byte),
        TEST(bad_bytes_are_refused_where_they_stand),
        TEST(lines_end_where_libyaml_ends_them),
        TEST(a_stream_joins_characters_that_reads_split),
        TEST(timestamps_are_read_as_kubernetes_writes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
