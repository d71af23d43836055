#include "support/shell.h"

#define SAMPLE "\"$TESTDATA/formats/v1/snapshot.bin\""

static void prints_sections_layers_and_rules(void **state)
{
    (void)state;
    struct str out = shell_expect(0, "syncrules inspect " SAMPLE).out;
    assert_contains(out, "is a valid snapshot of 14 rules in 2 layers\n");
    assert_contains(out, "\nautomata ");
    assert_contains(out, "8  cpaas-system/etcd-sync-ignore-text (baseline)\n");
    assert_contains(out, "\nteam/rules\n  sync-equal-file.txt\n    /secrets/a\n");
    assert_contains(out, "  sync-kvs-file.txt\n    /maps/ wanted\n    /maps/a also\n");
    assert_contains(out, "Pre-sync order\n  /namespaces/\n");
}

static void summarises_a_pipe(void **state)
{
    (void)state;
    struct str out = shell_expect(0, "cat " SAMPLE " | syncrules inspect --summary -").out;
    assert_contains(out, "team/rules\n");
    assert_lacks(out, "/secrets/");
}

static void shows_the_options_and_escapes_the_rules(void **state)
{
    (void)state;
    test_write("rules.yaml",
               STR("apiVersion: v1\nkind: ConfigMap\n"
                   "metadata: {namespace: cpaas-system, name: etcd-sync-ignore-text}\n"
                   "data: {sync-prefix-file.txt: \"/a\\e[2J%s\"}\n"));
    shell_expect(0,
                 "syncrules compile rules.yaml -o out --reading equal-is-final --kvs-separator =");
    struct str out = shell_expect(0, "syncrules inspect out/snapshot.bin").out;
    assert_contains(out, "equal-is-final\n");
    assert_contains(out, "'='\n");
    assert_contains(out, "[2J%s\n");
    assert_lacks(out, "\033");
}

static void names_what_is_wrong_with_a_file(void **state)
{
    (void)state;
    const struct {
        const char *make, *message;
    } rows[] = {
        {"true", "No such file"},
        {"head -c 2000 " SAMPLE " >file", "[damaged-snapshot]"},
        {": >file", "[damaged-snapshot]"},
        {"echo '{}' >file", "[not-a-snapshot]"},
        {"{ head -c 8 " SAMPLE "; printf '\\2\\0\\0\\0'; } >file", "format version 2"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome outcome = shell_expect(2, "%s; syncrules inspect file", rows[i].make);
        assert_contains(outcome.err, rows[i].message);
        assert_str(outcome.out, "");
    }
}

static void shows_a_snapshot_json_as_its_twin(void **state)
{
    (void)state;
    shell_expect(0, "syncrules compile \"$TESTDATA/team\" -o twins\n"
                    "syncrules inspect twins/snapshot.bin > bin\n"
                    "syncrules inspect twins/snapshot.json | sed 1s/json/bin/ | cmp - bin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(prints_sections_layers_and_rules),        TEST(summarises_a_pipe),
        TEST(shows_the_options_and_escapes_the_rules), TEST(names_what_is_wrong_with_a_file),
        TEST(shows_a_snapshot_json_as_its_twin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
