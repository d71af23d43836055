#include "rules/source.h"
#include "snapshot/json.h"
#include "support/testing.h"

#include <jansson.h>

#define SAMPLE TESTDATA "/formats/v1/snapshot.json"

static int read_text(struct snapshot_json *out, struct str text)
{
    test_diags->list.count = 0;
    return snapshot_json_read(out, test_arena, stream_of_bytes(test_arena, text, "f"), test_diags);
}

static void version_1_opens_whole_and_is_written_back_the_same(void **state)
{
    (void)state;
    struct snapshot_json snapshot;
    assert_ok(read_text(&snapshot, test_read(SAMPLE)));
    source_vec sources = {0};
    VEC_EACH (const struct configmap, configmap, &snapshot.configmaps) {
        VEC_PUSH(test_arena, &sources, (struct source){0});
        source_judge(VEC_LAST(&sources), test_arena, configmap,
                     &(struct source_options){snapshot.baseline_id, snapshot.kvs_separator},
                     test_diags);
    }
    struct ruleset set = sources_in_force(test_arena, &sources);
    require(set.layers.count == 3);
    assert_int_equal(ruleset_rule_count(&set), 13);
    assert_int_equal(set.layers.items[0]->weight, INT64_MAX);
    assert_str(set.layers.items[0]->rules[KIND_SYNC_KVS].items[0].substring, "\"a\\b\":\t证书");
    assert_str(ruleset_baseline(&set)->id, "kube-system/etcd-sync-ignore-text");
    assert_int_equal(snapshot.reading, READING_EQUAL_IS_FINAL);
    struct str text =
        snapshot_json_write(test_arena, &set, snapshot.reading, snapshot.kvs_separator);
    json_t *written = json_loads(text.ptr, 0, NULL), *stored = json_load_file(SAMPLE, 0, NULL);
    assert_true(json_equal(written, stored));
    json_decref(written);
    json_decref(stored);
}

static struct str edited(const char *old, const char *new)
{
    struct str text = test_read(SAMPLE);
    size_t off = str_find(text, str_of(old));
    require(off != STR_NOT_FOUND);
    return str_printf(test_arena, "%.*s%s%s", (int)off, text.ptr, new,
                      text.ptr + off + strlen(old));
}

static void damage_and_other_versions_are_named(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"\"version\": 1", "\"version\": 2, \"layers\": [7]", "version 2, which is newer"},
        {"syncrules-snapshot", "other", "not a snapshot.json"},
        {"\"layers\"", "\"layer\"", "'layers' is missing"},
        {"equal-is-final", "other", "f:4:14: error"},
        {"\"baseline\": false", "\"baseline\": true", "a second baseline"},
        {"\"weight\": 0", "\"weight\": \"0\"", "'weight' must be a number"},
        {"\"/registry/", "\"/a\\n/registry/", "one line"},
        {"\n  ]\n}\n", "\n  ]\n}\n{}", "text follows"},
    };
    struct snapshot_json snapshot;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(read_text(&snapshot, edited(rows[i][0], rows[i][1])), -1);
        assert_int_equal(test_diags->list.count, 1);
        assert_contains(test_diags_text(), rows[i][2]);
    }
}

static void a_snapshot_cut_at_any_length_is_refused(void **state)
{
    (void)state;
    struct str text = test_read(SAMPLE);
    struct snapshot_json snapshot;
    for (size_t len = 0; len + strlen("\n") < text.len; len++) {
        struct arena scratch = {0};
        struct diags diags = {&scratch};
        struct stream *stream = stream_of_bytes(&scratch, str_slice(text, 0, len), "f");
        assert_int_equal(snapshot_json_read(&snapshot, &scratch, stream, &diags), -1);
        assert_int_not_equal(diags.list.count, 0);
        arena_release(&scratch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(version_1_opens_whole_and_is_written_back_the_same),
        TEST(damage_and_other_versions_are_named),
        TEST(a_snapshot_cut_at_any_length_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
