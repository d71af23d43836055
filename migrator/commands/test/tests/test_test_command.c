/* syncrules test, on the small team repository in testdata/team. */
#include "support/shell.h"

static struct outcome run(int status, const char *cases, const char *options)
{
    test_write("cases.yaml", str_of(cases));
    return shell_expect(status, "syncrules test cases.yaml --rules \"$TESTDATA/team\" %s", options);
}

static struct outcome run_one(int status, const char *members, const char *options)
{
    return run(status, str_printf(test_arena, "tests:\n  - {%s}\n", members).ptr, options);
}

static void the_docs_show_real_output(void **state)
{
    (void)state;
    struct str docs = test_read(SOURCE_DIR "/docs/ci.md");
    struct str out =
        shell_expect(0, "cd \"$TESTDATA/team\"\n"
                        "syncrules test tests.yaml --rules baseline.yaml --rules rules --coverage")
            .out;
    assert_contains(out, "3 passed, 0 failed");
    assert_contains(docs, test_read(TESTDATA "/team/tests.yaml").ptr);
}

static void every_expected_member_is_compared(void **state)
{
    (void)state;
    static const struct {
        const char *members;
        int status;
    } rows[] = {
        {"action: sync, source: tekton/rules, dataKey: sync-prefix-file.txt, rule: "
         "/registry/tekton.dev/",
         0},
        {"action: delete, event: DELETE", 0},
        {"action: ignore", 1},
        {"action: sync, source: tekton/other", 1},
        {"action: sync, dataKey: sync-glob-file.txt", 1},
        {"action: sync, rule: /registry/", 1},
        {"action: sync, source: null", 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        run_one(rows[i].status,
                str_printf(test_arena, "key: /registry/tekton.dev/a, %s", rows[i].members).ptr, "");
    run_one(0, "key: /a, action: ignore, source: null, dataKey: null, rule: null", "");
    assert_contains(run_one(1, "key: /a, action: ignore, source: tekton/rules", "").out,
                    "FAIL cases.yaml:2: put /a\n  expected: ignore from tekton/rules\n  got:      "
                    "ignore, since no layer concludes\n");
}

static void a_case_without_a_value_stands_for_every_value(void **state)
{
    (void)state;
    assert_contains(run_one(1, "key: /registry/secrets/a, action: sync", "").out,
                    "depends on the value");
    run_one(0, "key: /registry/secrets/a, value: '', action: sync", "");
    run_one(0,
            "keyBase64: L3JlZ2lzdHJ5L3NlY3JldHMv/w==, valueBase64: AGhlbG0uc2gvcmVsZWFzZS52MQ==, "
            "action: ignore,"
            " dataKey: ignore-kvs-file.txt",
            "");
}

static void no_cases_is_a_failure(void **state)
{
    (void)state;
    static const char *const files[] = {"", "# later\n", "tests:\n", "tests: []\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_contains(run(1, files[i], "").err, "[no-tests]");
    assert_contains(run(1, "", "--format junit").out, "failures=\"1\"");
    run(1, "", "\"$TESTDATA/team/tests.yaml\"");
}

static void mistakes_in_a_case_are_named(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"key: /a, action: ignore, soruce: a/b", "did you mean 'source'"},
        {"key: /a, action: ignored", "did you mean 'ignore'"},
        {"key: /a, action: unknown", "choose from"},
        {"key: /a, action: ignore, dataKey: sync-prefix.txt", "sync-prefix-file.txt"},
        {"key: /a", "no action"},
        {"action: sync", "no key"},
        {"key: /a, action: delete", "never delete"},
        {"key: /a, keyBase64: L2E=, action: ignore", "both key and keyBase64"},
        {"keyBase64: '?', action: ignore", "not base64"},
        {"key: /a, value: 010, action: ignore", "must be a string"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome outcome = run_one(2, rows[i][0], "");
        assert_contains(outcome.err, "cases.yaml:2:");
        assert_contains(outcome.err, rows[i][1]);
    }
    assert_contains(run(2, "test: []\n", "").err, "did you mean 'tests'");
    test_json(run(2, "tests: [", "--format json").out);
}

static void reports_keep_awkward_names_and_hide_values(void **state)
{
    (void)state;
    const char *members = "name: \"<a> & \\\"b\\\"\\e\", key: /a, value: hunter2, action: sync";
    struct str junit = run_one(1, members, "--format junit").out;
    assert_contains(junit, "name=\"&#60;a&#62; &#38; &#34;b&#34;\\x1b\"");
    assert_contains(junit, "tests=\"1\" failures=\"1\"");
    assert_lacks(junit, "hunter2");

    struct str json = run_one(1, members, "--format json --coverage").out;
    const char *name, *action;
    int failed, rule_count;
    require(json_unpack(test_json(json), "{s:i,s:[{s:s,s:{s:s}}],s:{s:i}}", "failed", &failed,
                        "tests", "name", &name, "actual", "action", &action, "coverage", "rules",
                        &rule_count) == 0);
    assert_string_equal(name, "<a> & \"b\"\033");
    assert_string_equal(action, "ignore");
    require(failed == 1 && rule_count == 6);
    assert_lacks(json, "hunter2");
}

static void runs_against_a_snapshot(void **state)
{
    (void)state;
    shell_expect(0, "syncrules compile \"$TESTDATA/team\" -o out\n"
                    "syncrules test \"$TESTDATA/team/tests.yaml\" --snapshot out/snapshot.bin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_docs_show_real_output),
        TEST(every_expected_member_is_compared),
        TEST(a_case_without_a_value_stands_for_every_value),
        TEST(no_cases_is_a_failure),
        TEST(mistakes_in_a_case_are_named),
        TEST(reports_keep_awkward_names_and_hide_values),
        TEST(runs_against_a_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
