#include "events/events.h"
#include "support/testing.h"

#define RESPONSE "{\"header\":{\"cluster_id\":13702959630381039694},"

/* "put KEY=VALUE;", with "?" for a value that is not known. */
static struct str read_all(struct str text, int expected_status)
{
    struct event_reader *reader =
        event_reader_create(test_arena, stream_of_bytes(test_arena, text, "f"), test_diags);
    struct buf out = {test_arena};
    struct event event;
    int status;
    test_diags->list.count = 0;
    while ((status = event_read(&event, reader)) > 0)
        buf_printf(&out, "%s %.*s%s%.*s;", event_name(event.type), STR_ARG(event.key),
                   event.value_unknown ? "?" : "=", STR_ARG(event.value));
    if (status != expected_status)
        test_fail("status %d for:\n%s\n%s", status, text.ptr, test_diags_text().ptr);
    return buf_str(&out);
}

static void every_form_is_read_in_every_encoding(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"", ""},
        {"/a\n\n/证 b\n\n", "put /a?;put /证 b?;"},
        {"\r\n/a\r\n  \r\n" TEXT_BOM "/b", "put /a?;put /b?;"},
        {"/a\r/b\r", "put /a?;put /b?;"},
        {"{\"event\":\"put\",\"key\":\"/a\",\"value\":\"\"}\r\n{\"key\":\"/b\",\"event\":\"put\"}",
         "put /a=;put /b?;"},
        {"{\"event\":\"delete\",\"keyBase64\":\"/w==\",\"note\":{\"key\":1}}", "delete \xFF=;"},
        {"{\"event\":\"put\",\"key\":\"\",\"valueBase64\":\"dg==\"}", "put =v;"},
        {RESPONSE "\"kvs\":[{\"key\":\"L2E=\",\"value\":\"dg==\"},{\"key\":\"L2I=\"}],\"count\":2}",
         "put /a=v;put /b?;"},
        {RESPONSE "\"more\":false}", ""},
        {"[{\"event\":\"PUT\",\"key\":\"/a\"}]", "put /a?;"},
        {"{\"Header\":{},\"Events\":[{\"kv\":{\"key\":\"L2E=\"},\"prev_kv\":{\"key\":\"eA==\","
         "\"value\":\"eA==\"}},"
         "{\"type\":1,\"kv\":{\"key\":\"L2I=\"}}]}\n{\"Header\":{},\"Events\":null}\n",
         "put /a=;delete /b=;"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (enum text_encoding encoding = TEXT_UTF8; encoding <= TEXT_UTF16BE; encoding++) {
            assert_str(read_all(text_encode(test_arena, str_of(rows[i][0]), encoding), 0),
                       rows[i][1]);
            assert_str(test_diags_text(), "");
        }
    }
}

static void other_input_is_refused_by_name_and_never_quoted(void **state)
{
    (void)state;
    const struct {
        struct str text;
        const char *message;
    } rows[] = {
        {STR("/a\nk8s\0\nSECRET"),
         "f:2:1: error: this is not a list of keys, but the plain output of 'etcdctl get'"},
        {STR("/a\n{\"data\":\"SECRET\"}\n"), "'etcdctl get'"},
        {STR("PUT\n/a\nSECRET\n"), "'etcdctl watch'"},
        {STR("\"ClusterID\" : 1\n\"Value\" : \"SECRET\""), "-w fields"},
        {STR("\\x2f\\x61\n\\x53\\x45\n"),
         "f:1:1: error: this is not a list of keys, but the output of 'etcdctl --hex'"},
        {STR("/a\n\\x53\\x45\\x4"),
         "f:2:1: error: this is not a list of keys, but the output of 'etcdctl --hex'"},
        {STR("\n\x02\x18\x03\x12\x0C*\x06SECRET"), "-w protobuf"},
        {STR("\n\x19\x08\xF2\xE4*\x06SECRET"), "it is binary data"},
        {STR("apiVersion: v1\ndata: SECRET"), "a Kubernetes manifest"},
        {STR("/\0a\0\n\0"), "UTF-16 without a byte order mark"},
        {STR("/a\n/\xD6\xA4\xCA\xE9\n"), "f:2:3: error: these bytes are not UTF-8"},
        {STR(RESPONSE "\"kvs\":[],\"more\":true}"), "truncated"},
        {STR(RESPONSE "\"count\":5}"), "--count-only"},
        {STR(RESPONSE "\"kvs\":[{\"key\":\"L2E=\",\"value\":\"SECRET"), "truncated"},
        {STR(RESPONSE "\"kvs\":[{\"key\":\"L2E=\",\"value\":\"SECRET!\"}]}"), "base64"},
        {STR("{\"Header\":{},\"Events\":null,\"Canceled\":true}"), "cancelled the watch"},
        {STR("\n{\"event\":\"SECRET\",\"key\":\"/a\"}"), "f:2:10: error: an event must be"},
        {STR("{\"event\":\"put\",\"key\":\"/a\",\"value\":SECRET}"), "expected a value"},
        {STR("{\"event\":\"put\",\"key\":\"/a\",\"value\":{\"a\":\"SECRET\"}}"),
         "must be a string"},
        {STR("{\"event\":\"put\",\"key\":\"/a\",\"keyBase64\":\"L2E=\"}"), "twice"},
        {STR("{\"key\":\"/a\"}"), "no \"event\""},
        {STR("{\"kind\":\"List\",\"items\":[]}"), "neither"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_lacks(read_all(rows[i].text, -1), "SECRET");
        assert_contains(test_diags_text(), rows[i].message);
        assert_lacks(test_diags_text(), "SECRET");
    }
}

static void a_doubtful_key_is_refused_or_kept_as_it_is(void **state)
{
    (void)state;
    read_all(STR("/a \n/b \n"), -1);
    assert_contains(test_diags_text(), "[doubtful-key]");
    read_all(STR("/a\n\n/b\n\n/c\nd\n\n"), -1);
    assert_contains(test_diags_text(), "f:6:1: error: this line");

    struct str code = STR("doubtful-key");
    test_diags->accepted = &(str_vec){&code, 1};
    assert_str(read_all(STR("/a \n/b \n"), 0), "put /a ?;put /b ?;");
    assert_int_equal(test_diags->list.count, 1);
    test_diags->accepted = NULL;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_form_is_read_in_every_encoding),
        TEST(other_input_is_refused_by_name_and_never_quoted),
        TEST(a_doubtful_key_is_refused_or_kept_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
