/* What a team receives from migrate: a manifest that explains itself, and that passes its CI. */
#include "support/shell.h"

#define HEAD                            \
    "apiVersion: v1\nkind: ConfigMap\n" \
    "metadata:\n  name: etcd-sync-ignore-text\n  namespace: cpaas-system\ndata:\n"

static struct str product_file(const char *product, const char *name)
{
    return test_read(test_path(str_printf(test_arena, "out/products/%s/%s", product, name).ptr));
}

static void the_example_passes_the_jobs_of_ci_md(void **state)
{
    (void)state;
    shell_expect(
        0, "cp -r \"$TESTDATA/example/chart\" before; cp -r before after\n"
           "syncrules migrate before --products \"$TESTDATA/example/products.yaml\" -o out\n"
           "cp out/baseline/sync-key-cm.yaml after/templates/\n"
           "git init -q; git add -A; git commit -qm all\n"
           "for rules in out/products/*; do\n"
           "  syncrules check $rules --strict\n"
           "  for chart in before after; do\n"
           "    syncrules test $rules/tests.yaml --rules $rules --rules chart:HEAD:$chart\n"
           "  done\n"
           "done\n"
           "syncrules refresh out/products --from before --to after\n"
           "test $(sed '/^  [a-z-]*.txt: /q' out/products/argocd/configmap.yaml | wc -l) -le 30");
    assert_lacks(shell_expect(0, "syncrules check out/products chart:HEAD:after").err,
                 "[bypassed-baseline]");
}

static void findings_are_told_once_and_only_new_ones_fail(void **state)
{
    (void)state;
    test_write("cm.yaml", STR(HEAD "  sync-prefix-file.txt: |\n    /registry/configmaps/argocd/\n"
                                   "    /registry/secrets/argocd\n"));
    test_write("products.yaml",
               STR("products: {argocd: {namespace: argocd, namespaces: [argocd]}}\n"));
    shell_expect(0, "syncrules migrate cm.yaml --products products.yaml -o out --strict");
    assert_contains(product_file("argocd", "PR.md"), "`replicated-source`");
    assert_contains(product_file("argocd", "PR.md"), "`open-namespace`");
    const char *check = "syncrules check out/products/argocd --strict";
    assert_str(shell_expect(0, "%s", check).err, "");

    shell_expect(0, "echo '    /registry/roles/argocd' >> out/products/argocd/configmap.yaml");
    struct str said = shell_expect(1, "%s", check).err;
    assert_contains(said, "'/registry/roles/argocd' also matches");
    assert_lacks(said, "'/registry/secrets/argocd' also matches");

    /* A later round does not excuse what the team has added since. */
    shell_expect(
        0, "cp out/baseline/sync-key-cm.yaml cleaned.yaml\n"
           "syncrules migrate cleaned.yaml --products products.yaml -o out --with out/products");
    said = shell_expect(1, "%s", check).err;
    assert_contains(said, "'/registry/roles/argocd' also matches");
    assert_lacks(said, "'/registry/secrets/argocd' also matches");
}

static void comments_go_with_their_lines_and_outlast_a_round(void **state)
{
    (void)state;
    test_write("cm.yaml",
               STR(HEAD "  sync-prefix-file.txt: |\n"
                        "    # the platform's\n    /registry/secrets/\n"
                        "    /registry/a.io/plain/\n"
                        "    # 审计要求保留\n    # since: 2019\n    /registry/a.io/runs/\n"
                        "    # listed twice\n    /registry/a.io/runs/\n"
                        "    # for later\n    /registry/b.io/\n"));
    test_write("first.yaml", STR("products: {a: {namespace: a, groups: [a.io]}}\n"));
    test_write("second.yaml", STR("products: {a: {namespace: a, groups: [a.io, b.io]}}\n"));
    const char *comments = "data:\n  # 审计要求保留\n  # since: 2019\n  #   /registry/a.io/runs/\n"
                           "  # listed twice\n  #   /registry/a.io/runs/\n";
    shell_expect(0, "syncrules migrate cm.yaml --products first.yaml -o out");
    assert_contains(product_file("a", "configmap.yaml"),
                    str_printf(test_arena,
                               "%s  sync-prefix-file.txt: |\n    /registry/a.io/plain/\n"
                               "    /registry/a.io/runs/\n",
                               comments)
                        .ptr);

    /* Before the clean-up and after it; from the files, and from a dump that has no comments. */
    const char *const rounds[] = {"cm.yaml --with out/products",
                                  "cleaned.yaml --with - < dump.yaml"};
    shell_expect(0, "cp out/baseline/sync-key-cm.yaml cleaned.yaml\n"
                    "grep -v '#' out/products/a/configmap.yaml > dump.yaml; cp -r out first");
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        shell_expect(
            0, "rm -r out; cp -r first out; syncrules migrate --products second.yaml -o out %s",
            rounds[i]);
        assert_contains(
            product_file("a", "configmap.yaml"),
            str_printf(test_arena, "%s  # for later\n  #   /registry/b.io/\n  sync-", comments)
                .ptr);
    }
}

static void a_product_without_lines_gets_a_starter(void **state)
{
    (void)state;
    test_write("cm.yaml", STR(HEAD "  sync-prefix-file.txt: /registry/secrets/\n"));
    test_write("products.yaml", STR("products: {a: {namespace: team, groups: [a.io]}}\n"));
    shell_expect(
        0, "syncrules migrate cm.yaml --products products.yaml -o all; test ! -e all/products/a\n"
           "syncrules migrate cm.yaml --products products.yaml -o out --only a\n"
           "syncrules test out/products/a/tests.yaml --rules out/products/a --rules cm.yaml\n"
           "syncrules diff cm.yaml out/baseline --with out/products");
    assert_contains(shell_expect(0, "syncrules check out/products/a --strict").out,
                    "team/a-rules  accepted");
    assert_contains(product_file("a", "PR.md"), "an empty ConfigMap");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_example_passes_the_jobs_of_ci_md),
        TEST(findings_are_told_once_and_only_new_ones_fail),
        TEST(comments_go_with_their_lines_and_outlast_a_round),
        TEST(a_product_without_lines_gets_a_starter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
