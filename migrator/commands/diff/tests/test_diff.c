/* syncrules diff, as a team runs it. */
#include "support/shell.h"

static void write_layer(const char *file, const char *id, int weight, const char *data)
{
    struct str name = str_of(id), ns = {0};
    str_next(&ns, &name, '/');
    test_write(
        file,
        str_printf(test_arena,
                   "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n  namespace: %.*s\n"
                   "  labels: {etcd-sync.cpaas.io/enabled: \"true\"}\n"
                   "  annotations: {etcd-sync.cpaas.io/weight: \"%d\"}\ndata:\n%s",
                   name.ptr, STR_ARG(ns), weight, data));
}

static void write_baseline(void)
{
    write_layer("baseline.yaml", "cpaas-system/etcd-sync-ignore-text", 0,
                "  sync-prefix-file.txt: /registry/secrets/\n"
                "  ignore-kvs-file.txt: /registry/secrets/ token\n");
}

static const char *text_at(json_t *object, const char *member)
{
    const char *text = json_string_value(json_object_get(object, member));
    require(text);
    return text;
}

static void checks_a_pull_request(void **state)
{
    (void)state;
    write_baseline();
    write_layer("rules/a.yaml", "argocd/rules", 0,
                "  sync-prefix-file.txt: /registry/argoproj.io/\n");
    shell_expect(0, "git init -q -b main && git add . && git commit -qm rules");
    const char *diff = "syncrules diff git:main:rules rules --with baseline.yaml";
    assert_contains(shell_expect(0, "%s --reading all", diff).out, "Same: proved");

    write_layer(
        "rules/a.yaml", "argocd/rules", 0,
        "  sync-prefix-file.txt: |\n    /registry/argoproj.io/\n    /registry/secrets/argocd/\n");
    struct str text = shell_expect(1, "%s", diff).out;
    assert_contains(text, "more  PUT /registry/secrets/argocd/x\n  value    token\n");
    assert_contains(text, "rules/a.yaml:11");
    assert_contains(text, "baseline.yaml:10");

    json_t *json = test_json(shell_expect(1, "%s --format json", diff).out);
    assert_string_equal(text_at(json, "result"), "different");
    assert_string_equal(text_at(json, "direction"), "more");
    assert_int_equal(json_array_size(json_object_get(json, "changes")), 1);
    json_t *change = json_array_get(json_object_get(json, "changes"), 0);
    assert_string_equal(text_at(json_object_get(change, "before"), "dataKey"),
                        "ignore-kvs-file.txt");
    assert_string_equal(text_at(json_object_get(change, "after"), "source"), "argocd/rules");
}

static void counts_real_keys(void **state)
{
    (void)state;
    write_baseline();
    write_layer("old.yaml", "a/rules", 0, "  ignore-prefix-file.txt: /registry/secrets/a/\n");
    write_layer("new.yaml", "a/rules", 0, "  sync-prefix-file.txt: /registry/secrets/b/\n");
    test_write(
        "keys.txt",
        STR("/registry/secrets/a/1\n/registry/secrets/a/2\n/registry/secrets/b/1\n/other\n"));
    struct str text =
        shell_expect(1, "syncrules diff old.yaml new.yaml --with baseline.yaml --keys keys.txt")
            .out;
    assert_contains(text, "keys     2\n");
    assert_contains(text, "keys     0, and 1 more depending on their values\n");
    shell_expect(2, "syncrules diff old.yaml new.yaml --keys missing.txt");
}

static void reports_pre_sync_order_and_odd_bytes(void **state)
{
    (void)state;
    write_layer("old.yaml", "a/b", 0,
                "  pre-sync-prefix-file.txt: \"/a\\n/b\"\n  sync-regexp-file.txt: ^/\\x{FFFD}$\n");
    write_layer("new.yaml", "a/b", 0,
                "  pre-sync-prefix-file.txt: \"/b\\n/a\"\n  sync-glob-file.txt: \"/\\uFFFD\"\n");
    struct outcome outcome = shell_expect(1, "syncrules diff old.yaml new.yaml --format json");
    assert_contains(outcome.out,
                    "\"preSync\":{\"before\":[\"/a\",\"/b\"],\"after\":[\"/b\",\"/a\"]}");
    assert_string_equal(
        text_at(json_array_get(json_object_get(test_json(outcome.out), "changes"), 0), "keyBase64"),
        "L/8=");
    assert_contains(outcome.err, "[silent-layers]");
}

static void awkward_rules_stay_text(void **state)
{
    (void)state;
    write_layer("old.yaml", "a/b", 0, "  sync-equal-file.txt: /plain\n");
    write_layer("new.yaml", "a/b", 0, "  sync-equal-file.txt: \"/a|`b`<i>\\e[2J\"\n");
    assert_contains(shell_expect(1, "syncrules diff old.yaml new.yaml --format markdown").out,
                    "| more | PUT ``/a\\|`b`<i>\\x1b[2J`` |");
    assert_lacks(shell_expect(1, "syncrules diff old.yaml new.yaml").out, "\033");
}

static void never_says_same_without_a_proof(void **state)
{
    (void)state;
    write_layer("old.yaml", "a/b", 0, "  sync-regexp-file.txt: ^/x/.*-.{40}$\n");
    write_layer("new.yaml", "a/b", 0, "  sync-regexp-file.txt: ^/x/.*-.{20}.{20}$\n");
    write_layer("bad.yaml", "a/b", 0, "  sync-regexp-file.txt: (\n");
    struct outcome outcome =
        shell_expect(3, "syncrules diff old.yaml new.yaml --budget 100000 --format json");
    assert_string_equal(text_at(test_json(outcome.out), "result"), "unknown");
    assert_contains(outcome.err, "--budget");

    assert_str(shell_expect(1, "syncrules diff bad.yaml bad.yaml").out, "");
    assert_str(shell_expect(2, "syncrules diff old.yaml missing.yaml").out, "");
    assert_str(shell_expect(2, "mkdir a b && syncrules diff a b").out, "");
}

static void both_sides_share_one_kvs_separator(void **state)
{
    (void)state;
    write_layer("rules/a.yaml", "a/b", 0, "  sync-kvs-file.txt: /a/=>two words\n");
    shell_expect(0, "syncrules compile rules -o out --kvs-separator '=>'");
    assert_contains(shell_expect(2, "syncrules diff rules out/snapshot.json").err,
                    "[separator-mismatch]");
    shell_expect(0, "syncrules diff rules out/snapshot.json --kvs-separator '=>'");
}

static void an_edit_to_a_products_chart_alone_is_never_the_same(void **state)
{
    (void)state;
    test_require_helm();
    shell_expect(0, "mkdir -p rules/a/chart/templates && cd rules/a\n"
                    "cp \"$TESTDATA/team/rules/tekton.yaml\" configmap.yaml\n"
                    "cp configmap.yaml chart/templates/a.yaml\n"
                    "echo '{apiVersion: v2, name: a, version: 1.0.0}' > chart/Chart.yaml\n"
                    "cd ../.. && git init -q && git add rules && git commit -qm 1\n"
                    "sed -i s/1.0.0/2.0.0/ rules/a/chart/Chart.yaml\n"
                    "syncrules diff git:HEAD:rules ./rules/");
    assert_contains(shell_expect(1,
                                 "sed -i s/tekton.dev/other.dev/ rules/a/chart/templates/a.yaml\n"
                                 "syncrules diff git:HEAD:rules ./rules/")
                        .out,
                    "other.dev");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_edit_to_a_products_chart_alone_is_never_the_same),
        TEST(checks_a_pull_request),
        TEST(counts_real_keys),
        TEST(both_sides_share_one_kvs_separator),
        TEST(reports_pre_sync_order_and_odd_bytes),
        TEST(awkward_rules_stay_text),
        TEST(never_says_same_without_a_proof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
