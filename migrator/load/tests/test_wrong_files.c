/* A file that is not what its place needs is called by its name. */
#include "base/buf.h"
#include "support/manifests.h"
#include "support/shell.h"

static void archives_and_backups_are_named_wherever_text_belongs(void **state)
{
    (void)state;
    test_write("x.zip", STR("PK\x03\x04\x14\0\0\0\x08\0\xA5\x93"));
    test_write("x.zst", STR("\x28\xB5\x2F\xFD\x24\x05"));
    test_write("x.db", STR("\0\0\0\0\0\0\0\0\x04\0\0\0\0\0\0\0\xED\xDA\x0C\xED\x02\0\0\0"));
    test_write("x.pb", STR("k8\x01\n\x0F\xD6\xD0\x12\x07"));
    test_write("x.lfs", STR("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"));
    shell_expect(0, MANIFEST_FUNCTIONS "manifest ns/a sync-prefix-file.txt /a > a.json\n"
                                       "tar -cf x.tar a.json; gzip < a.json > x.gz\n"
                                       "syncrules compile a.json -o out");
    static const char *const rows[][2] = {
        {"x.tar", "a tar archive"},
        {"x.gz", "a gzip archive"},
        {"x.zip", "a zip archive"},
        {"x.zst", "a zstd archive"},
        {"x.db", "backup"},
        {"x.pb", "binary"},
        {"x.lfs", "a Git LFS pointer"},
        {"out/snapshot.bin", "a binary snapshot"},
    };
    static const char *const commands[] = {
        "syncrules check $f",
        "syncrules check - < $f",
        "syncrules eval $f --rules a.json",
        "syncrules test $f --rules a.json",
        "syncrules inventory $f",
        "syncrules inventory \"$TESTDATA\"/example/chart/templates/sync-key-cm.yaml --products $f",
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (size_t j = 0; j < COUNT_OF(commands); j++) {
            struct outcome got = shell_expect(2, "f=%s; %s 2>&1", rows[i][0], commands[j]);
            assert_contains(got.out, rows[i][1]);
            assert_lacks(got.out, "GBK");
        }
    }
    test_write("gbk.yaml", STR("# \xD6\xA4\xCA\xE9\r\n"));
    assert_contains(shell_expect(2, "syncrules check gbk.yaml 2>&1").out, "from GBK");
}

static void a_variable_in_a_rule_is_a_risk(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"sync-prefix-file.txt", "/a/${NS}/", "'${NS}'"},
        {"sync-prefix-file.txt", "/a/${ns:=x}/", "'${ns:=x}'"},
        {"sync-prefix-file.txt", "/a/$(NS)/", "'$(NS)'"},
        {"sync-prefix-file.txt", "/a/$SITE_2/", "'$SITE_2'"},
        {"ignore-kvs-file.txt", "/a/ ${SITE}", "'${SITE}'"},
        {"ignore-kvs-file.txt", "/a/ $HOME $(PWD)", NULL},
        {"sync-regexp-file.txt", "^/a$|^/b${1}|^/c[$]", NULL},
        {"sync-prefix-file.txt", "# ${NS}", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome got = shell_expect(
            rows[i][2] ? 2 : 0,
            MANIFEST_FUNCTIONS "manifest ns/a %s '%s' > a.json; syncrules diff a.json a.json",
            rows[i][0], rows[i][1]);
        if (rows[i][2])
            assert_contains(got.err, rows[i][2]);
        else
            assert_lacks(got.err, "unexpanded-variable");
    }
    shell_expect(0, MANIFEST_FUNCTIONS "manifest ns/a ignore-prefix-file.txt '/a/${NS}/' > a.json");
    shell_expect(2, "syncrules check a.json");
    test_write("b.yaml", STR("apiVersion: v1\nkind: ConfigMap\n"
                             "metadata:\n  name: etcd-sync-ignore-text\n  namespace: cpaas-system\n"
                             "data:\n  sync-prefix-file.txt: |\n    /a/${NS}/\n"));
    assert_contains(shell_expect(0, "syncrules migrate b.yaml -o out; cat out/plan.json").out,
                    "Whatever the chart generates at line 8");
    shell_expect(0, "syncrules check a.json --accept unexpanded-variable");
}

static void a_snapshot_of_all_readings_is_said_to_be_of_one(void **state)
{
    (void)state;
    struct outcome got = shell_expect(0, "syncrules migrate --reading all -o out --products "
                                         "\"$TESTDATA\"/example/products.yaml "
                                         "\"$TESTDATA\"/example/chart/templates/sync-key-cm.yaml");
    assert_contains(got.err, "compiled for the default reading");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(archives_and_backups_are_named_wherever_text_belongs),
        TEST(a_variable_in_a_rule_is_a_risk),
        TEST(a_snapshot_of_all_readings_is_said_to_be_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
