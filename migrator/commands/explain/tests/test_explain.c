/* syncrules explain, on the small team repository in testdata/team. */
#include "base/buf.h"
#include "support/shell.h"

#define EXPLAIN "cd \"$TESTDATA/team\"; syncrules explain --rules baseline.yaml --rules rules "

/* An event's action, then each match as "effect:line", with "|" after each layer. */
static struct str summary(const char *arguments, const char *event)
{
    json_t *report = test_json(shell_expect(0, EXPLAIN "%s --format json", arguments).out);
    json_t *layers, *layer, *match;
    const char *action;
    require(json_unpack(report, "{s:{s:s,s:o}}", event, "action", &action, "layers", &layers) == 0);
    struct buf text = {test_arena};
    buf_puts(&text, action);
    size_t i, j;
    json_array_foreach (layers, i, layer) {
        json_array_foreach (json_object_get(layer, "matches"), j, match)
            buf_printf(&text, " %s:%d", json_string_value(json_object_get(match, "effect")),
                       (int)json_integer_value(json_object_get(match, "line")));
        buf_puts(&text, " |");
    }
    return buf_str(&text);
}

static void each_match_has_its_effect(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"/registry/secrets/ci/a", "put", "unknown decides:8 depends:10 | shadowed:10 |"},
        {"/registry/secrets/ci/a --value ''", "put", "sync decides:8 | shadowed:10 |"},
        {"/registry/secrets/a/a --value helm.sh/release.v1", "put",
         "ignore filtered:8 decides:10 | |"},
        {"/registry/secrets/a/a --value-file baseline.yaml", "put",
         "ignore filtered:8 decides:10 | |"},
        {"/registry/secrets/ci/a", "delete", "ignore filtered:8 decides:12 | shadowed:10 |"},
        {"/registry/tekton.dev/a", "delete", "delete | decides:12 |"},
        {"/registry/namespaces/a", "delete", "ignore idle:13 | |"},
        {"/registry/namespaces/a --reading filter-concludes", "delete", "ignore decides:13 | |"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_str(summary(rows[i][0], rows[i][1]), rows[i][2]);
}

static void the_docs_show_real_output(void **state)
{
    (void)state;
    struct str out = shell_expect(0, EXPLAIN "/registry/secrets/ci/token").out;
    assert_contains(out, "rules/tekton.yaml:10");
    assert_contains(test_read(SOURCE_DIR "/docs/ci.md"), str_copy(test_arena, out).ptr);
}

static void names_the_pre_sync_line(void **state)
{
    (void)state;
    assert_contains(shell_expect(0, EXPLAIN "/registry/tekton.dev/tasks/a").out,
                    "Pre-sync: in scope, by /registry/tekton.dev/tasks/ in tekton/rules "
                    "(rules/tekton.yaml:14)");
}

static void a_snapshot_gives_the_same_way(void **state)
{
    (void)state;
    struct outcome outcome =
        shell_expect(0, "syncrules compile \"$TESTDATA/team\" -o out >/dev/null\n"
                        "syncrules explain /registry/secrets/ci/a --snapshot out/snapshot.bin");
    assert_contains(outcome.out, "DELETE: ignore, decided by cpaas-system/etcd-sync-ignore-text");
    assert_contains(outcome.out, "shadowed");
}

static void odd_keys_are_escaped_and_values_never_shown(void **state)
{
    (void)state;
    const char *arguments = "\"$(printf '/a\\033[2J\\377')\" --value hunter2";
    struct str text = shell_expect(0, EXPLAIN "%s", arguments).out;
    struct str json = shell_expect(0, EXPLAIN "%s --format json", arguments).out;
    assert_contains(text, "/a\\x1b[2J\\xff\n");
    require(json_object_get(test_json(json), "keyBase64"));
    assert_lacks(text, "hunter2");
    assert_lacks(json, "hunter2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_match_has_its_effect),
        TEST(the_docs_show_real_output),
        TEST(names_the_pre_sync_line),
        TEST(a_snapshot_gives_the_same_way),
        TEST(odd_keys_are_escaped_and_values_never_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
