#include "input/manifest.h"
#include "support/testing.h"

#define HEAD "apiVersion: v1\nkind: ConfigMap\n"
#define LABELS "labels: {" LABEL_ENABLED ": 'true'}"
#define METADATA "metadata: {name: a, namespace: ns, " LABELS "}\n"
#define STRANGER "{apiVersion: v1, kind: ConfigMap, metadata: {name: x, labels: {n: 1}}, "

static configmap_vec read_text(struct str text, int expected_status)
{
    configmap_vec configmaps = {0};
    test_diags->list.count = 0;
    int status = manifest_read(&configmaps, test_arena, stream_of_bytes(test_arena, text, "f"),
                               &(struct source_options){0}, test_diags);
    if (status != expected_status)
        test_fail("status %d for:\n%s\n%s", status, text.ptr, test_diags_text().ptr);
    return configmaps;
}

static void what_kubectl_refuses_or_misreads_is_an_error(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {HEAD METADATA "data: {ignore-equal.txt: 010}", "put it in quotes: \"010\""},
        {HEAD METADATA "data: {ignore-equal.txt: [a]}", "must be a string, but is a list"},
        {HEAD METADATA "data: [a]", "'data' must be a mapping"},
        {HEAD METADATA "items: []", "no member named 'items'"},
        {HEAD METADATA "date: {}", "did you mean 'data'?"},
        {HEAD METADATA "data: {}\ndata: {}", "f:5:1: error: duplicate key 'data'"},
        {HEAD METADATA "kind: Secret\n", "put a '---' line"},
        {HEAD "metadata: {name: a, " LABELS ", labels: {}}", "duplicate key 'labels'"},
        {HEAD "metadata: {name: a, lables: {}}\ndata: {ignore-equal.txt: a}",
         "did you mean 'labels'?"},
        {HEAD "metadata: {name: A_b, " LABELS "}", "refuses 'A_b' as a ConfigMap's name"},
        {HEAD "metadata: {name: a, namespace: a.b, " LABELS "}", "refuses 'a.b' as a namespace"},
        {HEAD "metadata: {name: a, namespace: 7, " LABELS "}", "put it in quotes: \"7\""},
        {HEAD "metadata: {" LABELS "}", "'name' is missing"},
        {HEAD "metadata: {name: a, labels: {" LABEL_ENABLED ": 'true '}}", "a label's value"},
        {HEAD "metadata: {name: '{{ .Release.Name }}', " LABELS "}", "unrendered-template"},
        {HEAD METADATA "data:\n  sync-prefix-file.txt: |\n    /a\n    /{{.Values.a}}\n",
         "f:7:5: error: '{{' starts a template"},
        {HEAD METADATA "data: {ignore-equal.txt: a}\nbinaryData: {ignore-equal.txt: YQ==}",
         "in both"},
        {"kind: ConfigMap\n" METADATA, "apiVersion must be v1"},
        {"apiVersion: v1\nkind: Configmap\n" METADATA, "no kind 'Configmap'"},
        {"apiVersion: v1\nkind: 'ConfigMap '\n" METADATA, "no kind 'ConfigMap '"},
        {"apiVersion: v1\nkind: configmap\n" METADATA, "no kind 'configmap'"},
        {"apiVersion: v1\n" METADATA, "has no kind"},
        {"items:\n- " METADATA "kind: List", "f:2:3: error: this object has no kind"},
        {"- " METADATA, "bare list"},
        {"apiVersion: v1\nitems:\n- " STRANGER "}", "the dump may be truncated"},
        {"kind: ConfigMapList\nmetadata: {continue: abc}\nitems:\n- " METADATA, "one page"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        read_text(str_of(rows[i][0]), -1);
        assert_contains(test_diags_text(), rows[i][1]);
    }
}

static void what_is_not_ours_is_passed_over(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        size_t count;
    } rows[] = {
        {"---\n---\njust text\n---\n[1]\n---\nresources: [a]\n---\n" HEAD METADATA, 1},
        {STRANGER "data: {a: 1, a: [], b: '{{ .x }}'}}", 1},
        {HEAD "metadata: {name: a}\ndata: {sync-regexp-file.txt: 5}", 1},
        {"kind: SecretList\nitems:\n- metadata: {name: a}\n  data: {a: 1}", 0},
        {"items:\n- " METADATA "kind: ConfigMapList", 1},
        {"kind: List\nitems:\n- kind: List\n  items: [" STRANGER "}]", 1},
        {"kind: List\nitems: &all [" STRANGER "}]", 1},
        {HEAD METADATA "data: {sync-kvs-file.txt: '/a {{ .x }}', sync-regexp-file.txt: 'a{{2}}'}",
         1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_equal(read_text(str_of(rows[i].text), 0).count, rows[i].count);
        assert_str(test_diags_text(), "");
    }
}

static void one_run_reports_every_mistake(void **state)
{
    (void)state;
    read_text(STR(HEAD METADATA "data: {a: 1, b: 2}\n---\n" HEAD METADATA "x: 1\n---\n: [\n"), -1);
    assert_int_equal(diag_count(test_diags, SEVERITY_ERROR), 4);
}

static void an_unlabelled_configmap_may_be_the_baseline(void **state)
{
    (void)state;
    configmap_vec found = {0};
    struct str text = STR(HEAD "metadata: {name: any}\ndata: {ignore-equal.txt: /a}\n");
    assert_ok(manifest_parse(&found, test_arena, text, "f", test_diags));
    assert_str(found.items[0].data.items[0].value, "/a");
    assert_true(found.items[0].ns_missing);

    const struct member *dropped = &read_text(text, 0).items[0].data.items[0];
    assert_str(dropped->key, "ignore-equal.txt");
    assert_str(dropped->value, "");
}

static void an_anchor_outlives_its_item(void **state)
{
    (void)state;
    configmap_vec found = read_text(STR("kind: ConfigMapList\nitems:\n"
                                        "- metadata: {name: a, " LABELS "}\n"
                                        "  data: &shared\n    ignore-equal.txt: |\n      /a\n"
                                        "- metadata: {name: b, " LABELS "}\n"
                                        "  data: {<<: *shared}\n"),
                                    0);
    require(found.count == 2);
    const struct member *member = &found.items[1].data.items[0];
    assert_str(member->value, "/a\n");
    assert_int_equal(member->line_locs[0].line, 6);
    assert_true(member->aliased);
}

static void every_form_of_kubectls_list_gives_the_same(void **state)
{
    (void)state;
    static const char *const names[] = {"cm-list.yaml", "cm-list.json",
                                        "cm-list-managed-fields.yaml",
                                        "cm-list-managed-fields.json", "cm-raw-configmaplist.json"};
    configmap_vec first = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = str_printf(test_arena, TESTDATA "/cases/tool-output/%s", names[i]).ptr;
        configmap_vec found = read_text(test_read(path), 0);
        first = i ? first : found;
        require(found.count == 2);
        assert_str(found.items[0].uid, "73d030a5-7c21-4e01-a9d7-d5236d0d5b6a");
        assert_str(member_value(&found.items[0].annotations, ANNOTATION_OBSERVED_HASH), "1234e567");
        assert_int_equal(found.items[0].data_changed_at, i < 2 ? 0 : 1798171182);
        for (size_t n = 0; n < found.count; n++) {
            assert_int_equal(found.items[n].data.count, first.items[n].data.count);
            VEC_EACH (const struct member, member, &found.items[n].data)
                assert_str(member_value(&first.items[n].data, member->key.ptr), member->value.ptr);
        }
    }
    assert_str(member_value(&first.items[1].data, "sync-prefix-file.txt"),
               "/registry/a/\r\n/registry/b/\r\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_kubectl_refuses_or_misreads_is_an_error),
        TEST(what_is_not_ours_is_passed_over),
        TEST(one_run_reports_every_mistake),
        TEST(an_unlabelled_configmap_may_be_the_baseline),
        TEST(an_anchor_outlives_its_item),
        TEST(every_form_of_kubectls_list_gives_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
