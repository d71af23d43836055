/* --kvs-opaque, as a team runs it. test_plan_random.c holds its plans to brute force. */
#include "support/shell.h"

#define MIGRATE "syncrules migrate baseline.yaml --products products.yaml -o out"

static void write_input(const char *filters)
{
    test_write("baseline.yaml",
               str_printf(test_arena,
                          "apiVersion: v1\nkind: ConfigMap\nmetadata:\n"
                          "  name: etcd-sync-ignore-text\n  namespace: cpaas-system\ndata:\n"
                          "  ignore-prefix-file.txt: |\n    /registry/events/\n"
                          "  sync-prefix-file.txt: |\n    /registry/secrets/\n"
                          "    /registry/secrets/argocd/\n    /registry/tekton.dev/\n"
                          "  ignore-kvs-file.txt: |\n%s",
                          filters));
    test_write("products.yaml",
               STR("products:\n  argocd: {namespace: argocd, namespaces: [argocd]}\n"
                   "  tekton: {namespace: tekton, groups: [tekton.dev]}\n"));
}

static void copies_lines_as_they_stand(void **state)
{
    (void)state;
    write_input("    example.com/skip=true\n    /registry/secrets/ token\n");
    assert_contains(shell_expect(1, MIGRATE " --accept kvs-guess").err, "[invalid-kvs]");
    assert_contains(shell_expect(0, MIGRATE " --max-guards 0").err, "no snapshot was written");
    shell_expect(0, "test ! -e out/snapshot.bin; test ! -e out/snapshot.json\n"
                    "for product in argocd tekton; do\n"
                    "  grep -qx ' *example.com/skip=true' out/products/$product/configmap.yaml\n"
                    "  grep -qx ' */registry/secrets/ token' out/products/$product/configmap.yaml\n"
                    "done\n"
                    "syncrules test out/products/*/tests.yaml --kvs-opaque --rules out/baseline "
                    "--rules out/products\n"
                    "mkdir after; cp -r out/baseline/* out/products after\n"
                    "syncrules diff baseline.yaml after --kvs-opaque --reading all");
    json_t *source = json_object_get(test_json(test_read(test_path("out/plan.json"))), "source");
    assert_true(json_is_true(json_object_get(source, "kvsOpaque")));
    assert_true(json_is_null(json_object_get(source, "kvsSeparator")));
    assert_contains(test_read(test_path("out/report.html")),
                    "if it matches the kvs rule <code>example.com/skip=true</code>");
}

static void a_sync_equal_line_holds_back_only_what_it_must(void **state)
{
    (void)state;
    write_input("    example.com/skip=true\n  sync-equal-file.txt: |\n    /registry/velero.io/a\n");
    shell_expect(
        0, "echo '  velero: {namespace: velero, groups: [velero.io]}' >> products.yaml\n" MIGRATE
           " --kvs-opaque\n"
           "grep -qx ' */registry/tekton.dev/' out/products/tekton/configmap.yaml");
    struct str plan = test_read(test_path("out/plan.json"));
    assert_contains(plan, "opaque-filter-first"); /* argocd's, which sorts before the baseline */
}

static void a_stored_plan_remembers_it(void **state)
{
    (void)state;
    write_input("    example.com/skip=true\n");
    shell_expect(0, MIGRATE " --kvs-opaque");
    const char *cleanup = "syncrules cleanup baseline.yaml --plan out --product tekton";
    assert_contains(shell_expect(0, "syncrules status baseline.yaml out/products --plan out").out,
                    "tekton");
    assert_lacks(shell("%s --cluster baseline.yaml", cleanup).err, "invalid-kvs");
    assert_contains(shell_expect(2, "%s --cluster baseline.yaml --kvs-separator =", cleanup).err,
                    "leaves kvs lines unparsed");
    assert_contains(shell_expect(2, MIGRATE " --kvs-opaque --kvs-separator =").err, "exclude");
}

static void a_narrowed_line_is_said_to_rest_on_the_guess(void **state)
{
    (void)state;
    write_input("    /registry/secrets/ token\n");
    assert_contains(shell_expect(0, MIGRATE " --accept kvs-guess").out, "Accepted kvs-guess");
    assert_contains(test_read(test_path("out/plan.json")), "guess");
    assert_lacks(shell_expect(0, MIGRATE).out, "guess");
    shell_expect(0,
                 "test -e out/snapshot.bin\n" MIGRATE " --kvs-opaque; test ! -e out/snapshot.bin");
}

static void no_value_settles_a_line(void **state)
{
    (void)state;
    write_input("    /registry/secrets/ token\n");
    test_write("events",
               STR("{\"event\":\"put\",\"key\":\"/registry/tekton.dev/a\",\"value\":\"v\"}\n"
                   "{\"event\":\"put\",\"key\":\"/registry/events/a\",\"value\":\"v\"}\n"
                   "{\"event\":\"delete\",\"key\":\"/registry/secrets/a\"}\n"));
    shell_expect(0, "syncrules compile baseline.yaml -o guessed");
    const char *rules[] = {"--rules baseline.yaml", "--snapshot guessed/snapshot.bin",
                           "--snapshot guessed/snapshot.json"};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        assert_str(
            shell_expect(0, "syncrules eval events %s --kvs-opaque | head -3 | cut -f1", rules[i])
                .out,
            "unknown\nignore\ndelete\n");
    assert_contains(
        shell_expect(0, "syncrules explain /registry/secrets/a --value v --kvs-opaque %s", *rules)
            .out,
        "PUT: unknown, since it depends on what an opaque kvs line matches");

    assert_contains(shell_expect(3, "syncrules compile baseline.yaml --kvs-opaque -o opaque").err,
                    "no snapshot was written");
    shell_expect(0, "test ! -e opaque\n"
                    "grep -v -e kvs -e token baseline.yaml > plain.yaml\n"
                    "syncrules compile plain.yaml --kvs-opaque -o a\n"
                    "syncrules compile plain.yaml -o b; cmp a/snapshot.bin b/snapshot.bin");
}

static void one_line_never_stands_for_another(void **state)
{
    (void)state;
    write_input("    /registry/secrets/ token\n");
    shell_expect(0, "mv baseline.yaml old.yaml");
    write_input("    /registry/secrets/ token\n    /registry/secrets/ token-2\n");
    shell_expect(0, "syncrules diff old.yaml baseline.yaml");
    assert_contains(shell("syncrules check baseline.yaml").err,
                    "can never decide: its keys go to ignore-kvs");
    assert_lacks(shell("syncrules check baseline.yaml --kvs-opaque").err,
                 "'/registry/secrets/ token-2' can never");
    const char *diff = "syncrules diff old.yaml baseline.yaml --kvs-opaque";
    assert_contains(shell_expect(1, "%s", diff).out, "  matches  /registry/secrets/ token-2\n");
    assert_contains(shell_expect(1, "%s --format json", diff).out,
                    "\"kvsMatches\":[\"/registry/secrets/ token-2\"]");
}

static void all_products_pass_check_without_the_baseline(void **state)
{
    (void)state;
    test_write(
        "two.yaml",
        STR("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: etcd-sync-ignore-text}\ndata:\n"
            "  ignore-prefix-file.txt: /a/\n  sync-kvs-file.txt: \"/z/ t\\n/ u\"\n"));
    test_write(
        "owners.yaml",
        STR("products: {a: {namespace: a, prefixes: [/a/]}, z: {namespace: z, match: ['^/z/']}}"));
    shell_expect(0, "syncrules migrate two.yaml --products owners.yaml --kvs-opaque -o two\n"
                    "test -d two/products/a; test -d two/products/z\n"
                    "syncrules check two/products --strict --kvs-opaque");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(copies_lines_as_they_stand),
        TEST(a_sync_equal_line_holds_back_only_what_it_must),
        TEST(a_stored_plan_remembers_it),
        TEST(a_narrowed_line_is_said_to_rest_on_the_guess),
        TEST(no_value_settles_a_line),
        TEST(one_line_never_stands_for_another),
        TEST(all_products_pass_check_without_the_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
