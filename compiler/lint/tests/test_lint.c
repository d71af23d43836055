/* The lints of one line: what they catch, what they leave alone, and their page in the docs. */
#include "lint/lint.h"
#include "support/testing.h"

/* Lints a source with that one data value, and gives the findings as text. */
static struct str lint_value(enum rule_kind kind, struct str value, enum scalar_style style)
{
    struct configmap configmap = {STR("team"), STR("rules")};
    VEC_PUSH(test_arena, &configmap.data,
             (struct member){str_of(kinds[kind].data_key), value, {"rules.yaml", 1, 1}, style});
    struct source source = {&configmap, STR("team/rules"), SOURCE_ACCEPTED};
    source_vec sources = {&source, 1};
    struct ruleset set = {0};
    struct lint_input input = {&sources, &set};
    test_diags->list.count = 0;
    assert_ok(lint_run(&input, test_diags));
    return test_diags_text();
}

struct row {
    enum rule_kind kind;
    const char *text;
    const char *part; /* of the finding or its fix; NULL when there must be none */
};

static void check_rows(enum lint_id id, const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        struct str found = lint_value(row->kind, str_of(row->text), STYLE_LITERAL);
        if (test_diags->list.count != (row->part != NULL))
            test_fail("'%s' gave: %.*s", row->text, STR_ARG(found));
        if (!row->part)
            continue;
        assert_contains(found, row->part);
        assert_string_equal(test_diags->list.items[0].code, lints[id].code);
        require(test_diags->list.items[0].fix.len);
    }
}

#define CHECK(id, ...) \
    check_rows(id, (struct row[]){__VA_ARGS__}, COUNT_OF(((struct row[]){__VA_ARGS__})))

#define EQUAL KIND_SYNC_EQUAL
#define PREFIX KIND_SYNC_PREFIX
#define GLOB KIND_SYNC_GLOB
#define REGEXP KIND_SYNC_REGEXP
#define KVS KIND_IGNORE_KVS

static void catches_text_that_joined_a_rule(void **state)
{
    (void)state;
    CHECK(LINT_STRAY_SYNTAX, {REGEXP, "|", "matches every key"}, {PREFIX, "|-", "block indicator"},
          {PREFIX, "- /registry/a.io/", "dash"}, {PREFIX, "\"/registry/a.io/\"", "quotes"},
          {PREFIX, "/registry/secrets/{{ .Values.ns }}/", "template"}, {REGEXP, "a|b"},
          {KVS, "/registry/configmaps/ {{ .Name }}"});
    CHECK(LINT_TRAILING_REMARK, {PREFIX, "/registry/a.io/ # ours", "'# ours'"},
          {KVS, "/registry/secrets/ token\t#why", "'#why'"},
          {KVS, "/registry/configmaps/ #!/bin/sh"}, {EQUAL, "/registry/clusterroles/a#b"},
          {PREFIX, "# once /registry/nodes/"});
    CHECK(LINT_JOINED_LINES, {PREFIX, "/registry/a.io/ /registry/b.io/", "one rule"},
          {KVS, "/registry/secrets/ a /registry/secrets/ b", "one rule"},
          {KVS, "/registry/configmaps/ exec /bin/sh"},
          {EQUAL, "/registry/clusterroles/with space"});
    assert_contains(lint_value(PREFIX, STR("# apples /registry/a.io/"), STYLE_FOLDED),
                    "part of a comment");
    assert_contains(lint_value(REGEXP, STR("apples pears"), STYLE_FOLDED), "[joined-lines]");
    assert_str(lint_value(PREFIX, STR("/registry/a.io/\n"), STYLE_FOLDED), "");
}

static void catches_odd_characters(void **state)
{
    (void)state;
    CHECK(LINT_ODD_CHARACTER, {PREFIX, "/registry／a.io/", "1:10: warning"},
          {PREFIX, "＃ 证书", "type the ASCII '#'"}, {PREFIX, "/registry/a.io/\u200B", "U+200B"},
          {PREFIX, "/registry/a.io/\u00A0", "U+00A0"},
          {PREFIX, "/registry/a.io/\uFFFD", "not UTF-8"},
          {KVS, "/registry/a.io/ “dr”", "type the ASCII '\"'"},
          {KVS, "/registry/a.io/\t不要同步，谢谢。"}, {EQUAL, "/registry/clusterroles/管理员"});
}

static void catches_pattern_slips(void **state)
{
    (void)state;
    CHECK(LINT_WRONG_LIST, {PREFIX, "/registry/secrets/*", "write '/registry/secrets/'"},
          {PREFIX, "/registry/secrets/*/tls", "sync-glob-file.txt"},
          {EQUAL, "^/registry/a$", "sync-regexp-file.txt"},
          {KIND_IGNORE_PREFIX, "/registry/secrets/*/tls", "no patterns"},
          {GLOB, "/registry/secrets/.*", "read as a glob"},
          {REGEXP, "/registry/secrets/*/tls", "only repeats"},
          {KVS, "/registry/secrets/ *.example.com"});
    CHECK(LINT_GLOB_SYNTAX, {GLOB, "/registry/a.io/**", "same as '*'"},
          {GLOB, "/registry/a.io/[!a]", "does not negate"},
          {GLOB, "/registry/a.io/{a,b}", "not a choice"},
          {GLOB, "/registry/a.io/[[:digit:]]", "not a named one"},
          {GLOB, "/registry/a.io/*/[a-z]?"});
    CHECK(LINT_GLOB_BACKTRACKING, {GLOB, "/a/*[^x]*z", "[^x]"}, {GLOB, "/a/*[^x/]*z"});
    CHECK(LINT_LITERAL_REPEAT, {REGEXP, "a{,3}", "{,3}"}, {REGEXP, "ba{0,3}"});
    CHECK(LINT_GO_VERSION, {REGEXP, "(?<ns>a)", "1.22"}, {REGEXP, "\\p{Letter}", "1.25"},
          {REGEXP, "(?P<ns>\\p{Han})"});
}

static void catches_paths_that_do_not_exist(void **state)
{
    (void)state;
    CHECK(LINT_NO_SUCH_PATH, {PREFIX, "/registry/nodes/", "'/registry/minions/'"},
          {PREFIX, "/registry/nodes", "'/registry/minions'"},
          {PREFIX, "/registry/ingresses/a/", "'/registry/ingress/a/'"},
          {PREFIX, "/registry/endpoints/", "'/registry/services/endpoints/'"},
          {PREFIX, "/registry/replicationcontrollers/", "'/registry/controllers/'"},
          {PREFIX, "/registry/customresourcedefinitions/", "apiextensions.k8s.io/"},
          {PREFIX, "/registry/Secret/", "'/registry/secrets/'"},
          {PREFIX, "/registry/services/prod/", "'/registry/services/specs/prod/'"},
          {PREFIX, "/registry/apps/deployments/", "'/registry/deployments/'"},
          {PREFIX, "/registry/networking.k8s.io/ingresses/", "'/registry/ingress/'"},
          {PREFIX, "/registry/a.io/v1beta1/apples/", "'/registry/a.io/apples/'"},
          {PREFIX, "/registry/namespaces/default/", "'/registry/namespaces/default'"},
          {PREFIX, "/registry/secrets//", "empty"},
          {PREFIX, "registry/secrets/", "'/registry/secrets/'"},
          {PREFIX, "/regsitry/secrets/", "'/registry/secrets/'"},
          {PREFIX, "/secrets/a/", "'/registry/secrets/a/'"},
          {EQUAL, "/registry/secrets/a/", "prefix list"},
          {GLOB, "/registry/secrets/*", "'/registry/secrets/*/*'"},
          {EQUAL, "/registry/secrets/tls", "NAMESPACE/tls"}, {GLOB, "/registry/clusterroles/*"},
          {KVS, "/registry/nodes/ x", "minions"},
          {GLOB, "/registry/services/*-prod/*", "specs/*-prod/*"},
          {REGEXP, "^/registry/nodes/.*", "minions"}, {REGEXP, "/registry/nodes/.*", "minions"},
          {GLOB, "/registry/services/*/prod/*"}, {GLOB, "/reg?stry/secrets/*/*"},
          {REGEXP, "^/registry/ingress(classes)?/"}, {REGEXP, "^/registry/secrets/a/(b|c)$"},
          {REGEXP, "^/registry/secrets/"}, {PREFIX, "/registry/gateway.networking.k8s.io/"},
          {PREFIX, "/kubernetes.io/secrets/"});
}

static void catches_prefixes_left_open(void **state)
{
    (void)state;
    CHECK(LINT_OPEN_NAMESPACE,
          {PREFIX, "/registry/secrets/default", "'/registry/secrets/default/'"},
          {PREFIX, "/registry/secrets/kube-"}, {PREFIX, "/registry/secrets/default/web"},
          {PREFIX, "/registry/clusterroles/admin"}, {EQUAL, "/registry/a.io/apples"});
    CHECK(LINT_OPEN_PREFIX, {PREFIX, "/registry/project.a.io", "note"},
          {PREFIX, "/registry/tekton.dev/pipeline", "resource"},
          {PREFIX, "/registry/ingress", "'/registry/ingress/'"});
    assert_str(test_diags->list.items[0].witness, "/registry/ingressclasses/a");
}

static void catches_substrings_that_are_not_stored(void **state)
{
    (void)state;
    CHECK(LINT_UNSTORED_SUBSTRING, {KVS, "/registry/secrets/ owner=helm", "protobuf"},
          {KVS, "/registry/secrets/ \"type\":\"helm.sh/release.v1\"", "protobuf"},
          {KVS, "/registry/secrets/ cGFzc3dvcmQ=", "base64"},
          {KVS, "/registry/secrets/ resourceVersion", "revision"},
          {KVS, "/registry/a.io/ \"cpaas.io/dr\": \"skip\"", "\"cpaas.io/dr\":\"skip\""},
          {KVS, "/registry/a.io/ cpaas.io/dr: skip", "\"cpaas.io/dr\":\"skip\""},
          {KVS, "/registry/a.io/ \"paused\": true,", "remove the spaces"},
          {KVS, "/registry/a.io/ <a&b>", "\\u003c"},
          {KVS, "/registry/a.io/ \"cpaas.io/dr\":\"skip\""},
          {KVS, "/registry/secrets/ kubernetes.io/service-account-token"},
          {KVS, "/registry/secrets/ certificates"}, {KVS, "/registry/configmaps/ mode=standby"});
}

/* The keys of a real API server are the second opinion on the table of paths. */
static void no_real_key_or_folder_is_called_missing(void **state)
{
    (void)state;
    struct buf keys = {test_arena}, folders = {test_arena};
    struct str rest = test_read(TESTDATA "/example/keys.txt"), key;
    while (str_next(&key, &rest, '\n')) {
        buf_printf(&keys, "%.*s\n", STR_ARG(key));
        for (size_t len = 1; len <= key.len; len++)
            if (key.ptr[len - 1] == '/')
                buf_printf(&folders, "%.*s\n", (int)len, key.ptr);
    }
    require(keys.len > 100000);
    assert_lacks(lint_value(EQUAL, buf_str(&keys), STYLE_LITERAL), "[no-such-path]");
    assert_int_equal(test_diags->list.count, 2); /* both objects named "odd#name*[1]" */
    assert_lacks(lint_value(PREFIX, buf_str(&folders), STYLE_LITERAL), "[no-such-path]");
}

static void the_docs_list_exactly_the_table(void **state)
{
    (void)state;
    struct str rest = test_read(SOURCE_DIR "/docs/lint.md"), line;
    for (enum lint_id id = 0; id < LINT_COUNT; id++)
        assert_contains(rest, str_printf(test_arena, "\n| `%s` | %s | %s |", lints[id].code,
                                         severity_name(lints[id].severity), lints[id].summary)
                                  .ptr);
    size_t count = 0;
    while (str_next(&line, &rest, '\n'))
        count += str_contains(line, STR("` | warning | ")) ||
                 str_contains(line, STR("` | note | ")) || str_contains(line, STR("` | error | "));
    assert_int_equal(count, LINT_COUNT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(catches_text_that_joined_a_rule),
        TEST(catches_odd_characters),
        TEST(catches_pattern_slips),
        TEST(catches_paths_that_do_not_exist),
        TEST(catches_prefixes_left_open),
        TEST(catches_substrings_that_are_not_stored),
        TEST(no_real_key_or_folder_is_called_missing),
        TEST(the_docs_list_exactly_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
