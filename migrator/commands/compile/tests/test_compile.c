#include "rules/configmap.h"
#include "support/manifests.h"
#include "support/shell.h"

/* These dumps are too small to have a baseline. */
#define COMPILE "syncrules compile --accept no-baseline "

static void the_life_cycle_runs_over_many_compiles(void **state)
{
    (void)state;
    /* ns/fixed, at weight 5, syncs /a. Each row is the next version of ns/a, and what /a gets. */
    static const char *const rows[][3] = {
        {"cm ns/a typo /a 9", "sync", "none of its rules apply"},
        {"cm ns/a ignore-prefix-file.txt /a 9", "ignore", ""},
        {"cm ns/a sync-regexp-file.txt '(' 1", "ignore", "last accepted version stays in force"},
        {"cm ns/a sync-prefix-file.txt /a -1", "ignore", "invalid weight '-1'"},
        {"cm ns/a ignore-prefix-file.txt /a 1", "sync", ""},
        {"cm ns/a ignore-prefix-file.txt /a 9", "ignore", ""},
        {"cm ns/a typo /a 9 | sed s/true/no/", "sync", "ns/a is unloaded"},
        {"cm ns/a typo /a 9", "sync", "none of its rules apply"},
        {"cm ns/a ignore-prefix-file.txt /a 9", "ignore", ""},
        {"true", "sync", "ns/a is unloaded"},
    };
    shell_expect(0,
                 MANIFEST_FUNCTIONS "cm ns/fixed sync-prefix-file.txt /a 5 > fixed.json\n" COMPILE
                                    "fixed.json -o out");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome got =
            shell_expect(0,
                         MANIFEST_FUNCTIONS
                         "%s | " COMPILE "fixed.json - -o out --previous out/snapshot.json > log\n"
                         "action /a --snapshot out/snapshot.bin",
                         rows[i][0]);
        assert_str(got.out, str_printf(test_arena, "%s\n", rows[i][1]).ptr);
        assert_contains(got.err, rows[i][2]);
        assert_lacks(got.err, "error:");
    }
}

static void a_kept_version_is_never_read_with_another_separator(void **state)
{
    (void)state;
    struct outcome got =
        shell_expect(2, MANIFEST_FUNCTIONS
                     "cm ns/a sync-kvs-file.txt '/a=b c' | " COMPILE "- -o out --kvs-separator =\n"
                     "cm ns/a typo x | " COMPILE "- -o out --previous out/snapshot.json");
    assert_contains(got.err, "another kvs separator");
}

static const char *annotation(json_t *patch, const char *name)
{
    json_t *metadata = json_object_get(patch, "metadata");
    return json_string_value(json_object_get(json_object_get(metadata, "annotations"), name));
}

static void a_rejection_writes_patches_but_no_snapshot(void **state)
{
    (void)state;
    struct outcome got = shell_expect(
        1, MANIFEST_FUNCTIONS
        "{ cm ns/a sync-prefix-file.txt /a 010; cm ns/b sync-prefix-file.txt /b x\n"
        "cm ns/c typo x | sed s/true/no/; } > in.json\n"
        "SOURCE_DATE_EPOCH=1767225600 syncrules compile in.json -o out --status-dir \"it's\"");
    assert_str(shell_expect(0, "test ! -e out; ls \"it's\"").out, "ns.a.json\nns.b.json\n");
    assert_contains(got.out,
                    "kubectl -n ns patch configmap a --type merge --field-manager syncrules "
                    "--patch-file 'it'\\''s/ns.a.json'\n");

    json_t *good = test_json(test_read(test_path("it's/ns.a.json")));
    json_t *metadata = json_object_get(good, "metadata");
    assert_int_equal(json_object_size(good), 1);
    assert_string_equal(json_string_value(json_object_get(metadata, "uid")), "u-1");
    assert_string_equal(json_string_value(json_object_get(metadata, "resourceVersion")), "7");
    assert_int_equal(json_object_size(json_object_get(metadata, "annotations")), 5);
    assert_string_equal(annotation(good, ANNOTATION_STATUS), "accepted");
    assert_string_equal(annotation(good, ANNOTATION_OBSERVED_WEIGHT), "10");
    assert_string_equal(annotation(good, ANNOTATION_PROCESSED_AT), "2026-01-01T00:00:00Z");

    json_t *bad = test_json(test_read(test_path("it's/ns.b.json")));
    assert_string_equal(annotation(bad, ANNOTATION_STATUS), "rejected");
    assert_contains(str_of(annotation(bad, ANNOTATION_MESSAGE)), "invalid weight 'x'");

    assert_contains(shell_expect(0, COMPILE "in.json -o out --skip-rejected").out,
                    "1 rule in 1 layer");
    assert_contains(
        shell_expect(2, "SOURCE_DATE_EPOCH=x " COMPILE "in.json -o o --status-dir s").err,
        "SOURCE_DATE_EPOCH");
}

static void a_patch_is_written_for_any_name_and_warns_without_a_guard(void **state)
{
    (void)state;
    struct outcome got = shell_expect(
        0, MANIFEST_FUNCTIONS
        "cm ns/$(printf %%0253d 1) sync-prefix-file.txt /a | sed 's/\"7\"/\"0\"/' |\n" COMPILE
        "- -o out --status-dir s; cat s/*");
    assert_contains(got.err, "[unguarded-patch]");
    assert_lacks(got.out, "resourceVersion");
    assert_contains(got.out, "# Compiled 1 rule");
}

static void the_bytes_depend_on_the_rules_alone(void **state)
{
    (void)state;
    shell_expect(0, "d=\"$TESTDATA\"/cases/tool-output\n"
                    "syncrules compile \"$d\"/cm-list.yaml \"$d\"/cm-baseline-live.yaml -o a\n"
                    "syncrules compile \"$d\"/cm-baseline-live.yaml - -o b < \"$d\"/cm-list.json\n"
                    "diff -r a b");
}

static void a_failed_write_leaves_both_old_files(void **state)
{
    (void)state;
    /* Each of these characters takes six bytes in JSON, so only the second file is too large. */
    struct outcome got = shell_expect(
        0, MANIFEST_FUNCTIONS
        "cm ns/a sync-prefix-file.txt /a | " COMPILE "- -o out; cp -r out old\n"
        "cm ns/a sync-prefix-file.txt $(printf %%020000d 0 | tr 0 '\\177') > big.json\n"
        "prlimit --fsize=100000 " COMPILE "big.json -o out && exit 1; diff -r old out");
    assert_contains(got.err, "out/snapshot.json: error: cannot write");
}

static void strict_makes_any_command_fail_on_a_warning(void **state)
{
    (void)state;
    static const char *const commands[] = {
        "compile good bad -o out",
        "diff good good --with bad --accept unknown-layer",
        "eval keys --rules good --rules bad",
        "explain /a --rules good --rules bad",
    };
    shell_expect(0, MANIFEST_FUNCTIONS
                 "manifest ns/a sync-prefix-file.txt /a > good; echo /a > keys\n"
                 "manifest ns/b typo /b > bad; syncrules compile good -o out --strict");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        shell_expect(0, "syncrules %s --skip-rejected", commands[i]);
        shell_expect(1, "syncrules %s --skip-rejected --strict", commands[i]);
    }
}

static void a_folder_search_passes_over_status_patches(void **state)
{
    (void)state;
    shell_expect(0, "cp -r \"$TESTDATA/team/rules\" . && cd rules\n"
                    "syncrules compile . -o out --status-dir patches && ls patches/*.json\n"
                    "syncrules compile . -o again && cmp out/snapshot.bin again/snapshot.bin");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_folder_search_passes_over_status_patches),
        TEST(the_life_cycle_runs_over_many_compiles),
        TEST(a_kept_version_is_never_read_with_another_separator),
        TEST(a_rejection_writes_patches_but_no_snapshot),
        TEST(a_patch_is_written_for_any_name_and_warns_without_a_guard),
        TEST(the_bytes_depend_on_the_rules_alone),
        TEST(a_failed_write_leaves_both_old_files),
        TEST(strict_makes_any_command_fail_on_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
