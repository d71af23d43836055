/* syncrules check: statuses, the lints of a whole ConfigMap, and the formats for CI. */
#include "base/buf.h"
#include "support/shell.h"

#define HEAD "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: rules\n"
#define LABELS "  labels:\n    etcd-sync.cpaas.io/enabled: \"true\"\n"
#define SOURCE HEAD "  namespace: team\n" LABELS
/* The first rule is on line 10. */
#define PREFIXES SOURCE "data:\n  sync-prefix-file.txt: |\n"

static struct outcome check(int status, const char *manifest, const char *options)
{
    test_write("rules.yaml", str_of(manifest));
    return shell_expect(status, "syncrules check rules.yaml %s", options);
}

static void only_errors_fail_unless_strict(void **state)
{
    (void)state;
    assert_str(check(0, PREFIXES "    /registry/a.io/\n", "--strict").err, "");
    assert_contains(check(0, PREFIXES "    /registry/project.a.io\n", "--strict").out,
                    "shows the notes: open-prefix");
    assert_contains(check(0, PREFIXES "    /registry/project.a.io\n", "--verbose").err, "note:");
    assert_contains(check(0, PREFIXES "    /registry/nodes/\n", "").err,
                    "rules.yaml:10:5: warning:");
    assert_contains(check(1, PREFIXES "    /registry/nodes/\n", "--strict").out, "1 warning,");
}

static void a_rejected_source_is_reported_whole(void **state)
{
    (void)state;
    struct outcome outcome = check(
        1, PREFIXES "    /registry/nodes/\n  sync-prefix.txt: /a\n  sync-regexp-file.txt: a(\n",
        "");
    assert_contains(outcome.out, "rejected");
    assert_contains(outcome.err, "[no-such-path]");
    assert_contains(outcome.err, "did you mean 'sync-prefix-file.txt'");
    assert_contains(outcome.err, "[invalid-regexp]");
}

static void codes_can_be_switched_off(void **state)
{
    (void)state;
    const char *manifest = PREFIXES "    /registry/nodes/ # old\n";
    assert_contains(check(1, manifest, "--strict --disable trailing-remark").err, "[no-such-path]");
    assert_str(check(0, manifest, "--strict --disable trailing-remark,no-such-path").err, "");
    assert_contains(check(2, manifest, "--disable no-such-pth").err, "did you mean 'no-such-path'");
    assert_contains(shell_expect(0, "syncrules check --list-codes").out, "no-such-path");
    shell_expect(2, "syncrules check");
}

static void slips_in_the_metadata_are_named(void **state)
{
    (void)state;
    static const struct {
        const char *manifest, *code;
        int status;
    } rows[] = {
        {HEAD "  labels: {etcd-sync.cpaas.io/enable: 'true'}\n", "[misspelt-label]", 2},
        {HEAD "  labels: {etcd-sync.cpaas.io/enabled: 'True'}\n", "[misspelt-label]", 2},
        {HEAD "  annotations: {etcd-sync.cpaas.io/enabled: 'true'}\n", "[misspelt-label]", 2},
        {SOURCE "  annotations: {etcd-sync.cpaas.io/wieght: '10'}\n", "[misspelt-weight]", 0},
        {SOURCE "    etcd-sync.cpaas.io/weight: '10'\n", "[misspelt-weight]", 0},
        {HEAD LABELS, "[missing-namespace]", 0},
        {SOURCE "binaryData: {sync-prefix-file.txt: L2E=}\n", "[binary-data]", 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_contains(check(rows[i].status, rows[i].manifest, "").err, rows[i].code);
    check(0,
          SOURCE "  annotations: {etcd-sync.cpaas.io/observed-weight: '0'}\n---\n" HEAD
                 "  labels: {etcd-sync.cpaas.io/enabled: 'false'}\ndata: {sync-prefix-file.txt: "
                 "/registry/nodes/}\n",
          "--strict");
}

static const char *of_size(size_t len)
{
    struct buf text = {test_arena};
    buf_puts(&text, PREFIXES);
    for (size_t i = 0; i < len / 64; i++)
        buf_printf(&text, "    /registry/a.io/%047zu/\n", i);
    return buf_str(&text).ptr;
}

static void sizes_are_held_to_both_limits(void **state)
{
    (void)state;
    assert_str(check(0, of_size(257000), "").err, "");
    /* Under 256 KiB itself, but each line break is escaped in the copy. */
    assert_contains(check(0, of_size(259000), "").err, "[apply-limit]");
    assert_lacks(check(0, of_size(1048576), "").err, "[data-limit]");
    assert_contains(check(0, of_size(1048576 + 64), "").err, "[data-limit]");
}

static void a_source_that_replicates_itself_is_named(void **state)
{
    (void)state;
    const char *key = "key: /registry/configmaps/team/rules\n";
    assert_contains(check(0, PREFIXES "    /registry/configmaps/\n", "").err, key);
    assert_contains(check(0, SOURCE "data: {sync-regexp-file.txt: /rules$}\n", "").err, key);
    assert_lacks(
        check(0,
              PREFIXES
              "    /registry/configmaps/\n  ignore-equal.txt: /registry/configmaps/team/rules\n",
              "")
            .err,
        key);
    assert_lacks(check(0,
                       PREFIXES "    /registry/configmaps/\n  ignore-kvs-file.txt: "
                                "/registry/configmaps/ etcd-sync.cpaas.io/enabled\n",
                       "")
                     .err,
                 key);
}

static void json_has_every_member(void **state)
{
    (void)state;
    json_t *report =
        test_json(check(0, PREFIXES "    /registry/secrets/a\n---\n" HEAD, "--format json").out);
    const char *status, *hash, *file, *code, *key, *text;
    int weight, line, column;
    require(json_unpack(report, "{s:[{s:s,s:n,s:n},{s:s,s:s,s:s,s:s,s:i,s:s!}!]}", "sources",
                        "status", &text, "weight", "hash", "namespace", &text, "name", &text,
                        "status", &status, "message", &text, "weight", &weight, "hash",
                        &hash) == 0);
    require(json_unpack(report, "{s:[{s:s,s:i,s:i,s:s,s:s,s:s,s:s,s:s!}]}", "diagnostics", "file",
                        &file, "line", &line, "column", &column, "severity", &text, "code", &code,
                        "message", &text, "fix", &text, "key", &key) == 0);
    assert_string_equal(str_printf(test_arena, "%s %d %.4s %s:%d:%d %s %s", status, weight, hash,
                                   file, line, column, code, key)
                            .ptr,
                        "accepted 0 sr1: rules.yaml:10:5 open-namespace /registry/secrets/a-x/a");
}

static struct str awkward(const char *format)
{
    test_write(
        "a b,%:.yaml",
        STR(SOURCE "data:\n  sync-prefix-file.txt: \"/<b>&]]>'\\\"%0A\\r::error::\\e[2J{0}\"\n"));
    struct outcome outcome =
        shell_expect(1, "syncrules check './a b,%%:.yaml' --strict --format %s", format);
    assert_lacks(outcome.out, "\033");
    assert_lacks(outcome.err, "\033");
    assert_lacks(outcome.out, "\r");
    return outcome.out;
}

static void awkward_text_stays_text_in_every_format(void **state)
{
    (void)state;
    test_json(awkward("json"));
    assert_contains(awkward("junit"), "tests=\"2\" failures=\"1\"");
    assert_lacks(awkward("junit"), "<b>");
    assert_lacks(awkward("junit"), "]]>");

    struct str github = awkward("github");
    assert_contains(github, "::warning file=a b%2C%25%3A.yaml,line=9,col=");
    assert_contains(github, "%250A");
    assert_int_equal(str_find_byte(github, '\n'), github.len - 1);

    const char *uri, *message;
    int line;
    require(json_unpack(test_json(awkward("sarif")),
                        "{s:[{s:[{s:{s:s},s:[{s:{s:{s:s},s:{s:i}}}]}]}]}", "runs", "results",
                        "message", "text", &message, "locations", "physicalLocation",
                        "artifactLocation", "uri", &uri, "region", "startLine", &line) == 0);
    assert_string_equal(uri, "a%20b%2C%25%3A.yaml");
    assert_contains(str_of(message), "{{0}}");
    assert_int_equal(line, 9);
}

static void a_host_gets_paths_from_the_top_of_the_repository(void **state)
{
    (void)state;
    test_write("r/team/rules/a.yaml",
               STR(SOURCE "data:\n  sync-prefix-file.txt: /registry/nodes/\n"));
    shell_expect(0, "cd r; git init -q; git add .; git commit -qm 1; mkdir empty");
    static const char *const rows[][2] = {{"r/team", "rules"},
                                          {"r/empty", "../team/./rules/"},
                                          {"r", "\"$PWD/team\""},
                                          {".", "r"},
                                          {"r/team", "git:HEAD:./rules"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *command =
            str_printf(test_arena, "cd %s; syncrules check %s --format", rows[i][0], rows[i][1])
                .ptr;
        assert_contains(shell_expect(0, "%s github", command).out, " file=team/rules/a.yaml,line=");
        assert_contains(shell_expect(0, "%s sarif", command).out, "\"team/rules/a.yaml\"");
    }
    const char *uri;
    struct str sarif = shell_expect(2, "cd r/empty; syncrules check . --format sarif").out;
    require(json_unpack(test_json(sarif), "{s:[{s:[{s:[{s:{s:{s:s}}}]}]}]}", "runs", "results",
                        "locations", "physicalLocation", "artifactLocation", "uri", &uri) == 0);
    assert_string_equal(uri, "empty");
}

static void unreadable_input_still_gives_a_whole_report(void **state)
{
    (void)state;
    const char *command = "syncrules check missing.yaml --format";
    json_t *report = test_json(shell_expect(2, "%s json", command).out);
    assert_int_equal(json_array_size(json_object_get(report, "diagnostics")), 1);
    int successful = 1;
    json_unpack(test_json(shell_expect(2, "%s sarif", command).out), "{s:[{s:[{s:b}]}]}", "runs",
                "invocations", "executionSuccessful", &successful);
    require(!successful);
    assert_contains(shell_expect(2, "%s junit", command).out, "tests=\"1\" failures=\"1\"");
    assert_contains(shell_expect(2, "%s github", command).out, "::error ");
}

static void the_original_of_a_guard_is_not_dead(void **state)
{
    (void)state;
    test_write("base.yaml", STR("apiVersion: v1\nkind: ConfigMap\n"
                                "metadata: {name: etcd-sync-ignore-text, namespace: cpaas-system}\n"
                                "data:\n  sync-prefix-file.txt: /registry/a.io/\n"
                                "  ignore-prefix-file.txt: /registry/a.io/keys/\n"));
    test_write("products.yaml", STR("products: {a: {namespace: a, groups: [a.io]}}\n"
                                    "platform: {prefixes: [/registry/a.io/keys/]}\n"));
    shell_expect(0, "syncrules migrate base.yaml --products products.yaml -o out");
    assert_str(shell_expect(0, "syncrules check out out/baseline").err, "");
    assert_contains(shell_expect(0,
                                 "sed -i s,syncrules/guards,other, out/products/a/configmap.yaml\n"
                                 "syncrules check out out/baseline --verbose")
                        .err,
                    "[covered-rule]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_errors_fail_unless_strict),
        TEST(a_rejected_source_is_reported_whole),
        TEST(codes_can_be_switched_off),
        TEST(slips_in_the_metadata_are_named),
        TEST(sizes_are_held_to_both_limits),
        TEST(a_source_that_replicates_itself_is_named),
        TEST(json_has_every_member),
        TEST(awkward_text_stays_text_in_every_format),
        TEST(a_host_gets_paths_from_the_top_of_the_repository),
        TEST(unreadable_input_still_gives_a_whole_report),
        TEST(the_original_of_a_guard_is_not_dead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
