#include "support/manifests.h"
#include "support/shell.h"

#define OUTPUT "\"$TESTDATA\"/cases/tool-output/"

static void write_rules(void)
{
    test_write("rules.yaml",
               STR("apiVersion: v1\nkind: ConfigMap\n"
                   "metadata: {name: etcd-sync-ignore-text, namespace: cpaas-system}\n"
                   "data:\n  sync-prefix-file.txt: |\n    /a\n    /s\n    /unused\n"
                   "  ignore-kvs-file.txt: /s token\n  sync-glob-file.txt: /g*\n"
                   "  pre-sync-prefix-file.txt: /p\n"));
    shell_expect(0, "syncrules compile rules.yaml -o out");
}

static void rules_and_both_snapshots_give_the_same_lines(void **state)
{
    (void)state;
    static const char *const fronts[] = {"--rules rules.yaml", "--rules out/snapshot.json",
                                         "--snapshot out/snapshot.json",
                                         "--snapshot out/snapshot.bin"};
    write_rules();
    test_write("events", STR("{\"event\":\"put\",\"key\":\"/s\",\"value\":\"SECRET token\"}\n"
                             "{\"event\":\"put\",\"key\":\"/s\"}\n"
                             "{\"event\":\"delete\",\"keyBase64\":\"L2H/\"}\n"
                             "{\"event\":\"put\",\"key\":\"/g/\\n\"}\n"));
    for (size_t i = 0; i < COUNT_OF(fronts); i++) {
        assert_str(shell_expect(0, "syncrules eval --format json %s < events", fronts[i]).out,
                   "{\"event\":\"put\",\"key\":\"/s\",\"action\":\"ignore\",\"source\":"
                   "\"cpaas-system/etcd-sync-ignore-text\",\"dataKey\":\"ignore-kvs-file.txt\","
                   "\"rule\":\"/s token\"}\n"
                   "{\"event\":\"put\",\"key\":\"/s\",\"action\":\"unknown\",\"source\":null,"
                   "\"dataKey\":null,\"rule\":null}\n"
                   "{\"event\":\"delete\",\"keyBase64\":\"L2H/\",\"action\":\"delete\",\"source\":"
                   "\"cpaas-system/etcd-sync-ignore-text\",\"dataKey\":\"sync-prefix-file.txt\","
                   "\"rule\":\"/a\"}\n"
                   "{\"event\":\"put\",\"key\":\"/g/\\n\",\"action\":\"ignore\",\"source\":null,"
                   "\"dataKey\":null,\"rule\":null}\n");
        assert_str(shell_expect(0, MANIFEST_FUNCTIONS "action /g/x %s --reading glob-crosses-slash",
                                fronts[i])
                       .out,
                   "sync\n");
    }
    assert_lacks(shell_expect(0, "syncrules eval events --rules rules.yaml 2>&1").out, "SECRET");
}

static void the_summary_counts_by_layer_and_action(void **state)
{
    (void)state;
    write_rules();
    test_write("keys", STR("/a\n/ab\n/s\n/x\n/g\n"));
    assert_str(
        shell_expect(0, "syncrules eval keys --snapshot out/snapshot.bin --summary --format json")
            .out,
        "{\"events\":5,\"sync\":3,\"delete\":0,\"ignore\":1,\"unknown\":1,\"layers\":["
        "{\"source\":\"cpaas-system/etcd-sync-ignore-text\",\"sync\":3,\"delete\":0,"
        "\"ignore\":0,\"unknown\":0},"
        "{\"source\":null,\"sync\":0,\"delete\":0,\"ignore\":1,\"unknown\":1}]}\n");
    struct str text =
        shell_expect(0, "syncrules eval keys --rules rules.yaml --summary --coverage").out;
    assert_contains(text, "Coverage: 2 of 5 rules decided a key");
    assert_contains(text, "rules.yaml:8 ");
    assert_lacks(text, "/ab");
}

static void every_recorded_dump_is_read_or_named(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int status;
        const char *output;
    } rows[] = {
        {"get.json", 0, "5 events"},
        {"get-crs.json", 0, "6 events"},
        {"get-empty.json", 2, "[no-events]"},
        {"get-empty.json --accept no-events", 0, "0 events"},
        {"get-keys-only.json", 0, "5 events"},
        {"get-keys-only.txt", 0, "5 events"},
        {"get-keys-only-odd-names.txt", 0, "/registry/clusterroles/运维:只读\t"},
        {"watch.jsonl", 0, "7 events"},
        {"watch-prev-kv.jsonl", 0, "7 events"},
        {"watch-batched.jsonl", 0, "8 events"},
        {"get-truncated.json", 2, "\"more\":true"},
        {"get-fields.txt", 2, "-w fields"},
        {"cm-list.yaml", 2, "manifest"},
        {"cm-list.json", 2, "neither"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_contains(shell_expect(rows[i].status,
                                     "syncrules eval " OUTPUT "%s --rules " OUTPUT
                                     "cm-baseline-live.yaml 2>&1",
                                     rows[i].name)
                            .out,
                        rows[i].output);
}

static void a_closed_pipe_stops_an_endless_input(void **state)
{
    (void)state;
    write_rules();
    struct outcome got =
        shell_expect(0, "yes /a | { timeout 60 syncrules eval --rules rules.yaml ||\n"
                        "echo status $? >&2; } | head -n 1");
    assert_contains(got.err, "Broken pipe");
    assert_contains(got.err, "status 2");
}

static void a_live_stream_is_answered_at_once(void **state)
{
    (void)state;
    write_rules();
    /* The input stays open until the answer has come back. */
    struct outcome got = shell_expect(
        0, "mkfifo answer; { echo '{\"event\":\"delete\",\"key\":\"/a\"}'; read -r line < answer\n"
           "echo \"$line\" >&2; } | timeout 60 syncrules eval --format json --rules rules.yaml > "
           "answer");
    assert_contains(got.err, "\"action\":\"delete\"");
}

static void the_progress_bar_needs_a_terminal(void **state)
{
    (void)state;
    write_rules();
    test_write("keys", STR("/a\n"));
    const char *command = "syncrules eval keys --rules rules.yaml --summary";
    assert_contains(shell_expect(0, "TERM=xterm script -qec '%s' /dev/null", command).out, "0%");
    assert_str(shell_expect(0, "TERM=xterm %s", command).err, "");
}

static void it_takes_either_rules_or_a_sound_snapshot(void **state)
{
    (void)state;
    write_rules();
    assert_contains(shell_expect(2, "syncrules eval").err, "either --rules or --snapshot");
    shell_expect(2, "syncrules eval --rules rules.yaml --snapshot out/snapshot.bin");
    shell_expect(2, "head -c 999 out/snapshot.bin > cut; syncrules eval --snapshot cut");
    shell_expect(2, "syncrules eval --snapshot out/snapshot.bin --kvs-separator =");
    shell_expect(1,
                 MANIFEST_FUNCTIONS "cm ns/a typo x > bad.json; syncrules eval --rules bad.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(rules_and_both_snapshots_give_the_same_lines),
        TEST(the_summary_counts_by_layer_and_action),
        TEST(every_recorded_dump_is_read_or_named),
        TEST(a_closed_pipe_stops_an_endless_input),
        TEST(a_live_stream_is_answered_at_once),
        TEST(the_progress_bar_needs_a_terminal),
        TEST(it_takes_either_rules_or_a_sound_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
