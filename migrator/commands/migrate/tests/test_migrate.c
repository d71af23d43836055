/* syncrules migrate, from a chart in git to the files in OUT. */
#include "base/buf.h"
#include "base/intern.h"
#include "support/shell.h"

#define MIGRATE "syncrules migrate --repo repo --products repo/products.yaml"
#define ACCEPT_BOTH " --accept kvs-guess --accept as-rendered"
#define ASSUME_DEFAULTS                                                                       \
    " --assume devops.enabled=true --assume devops.keepRuns=false --assume mesh.enabled=true" \
    " --assume virtualization.enabled=false --assume monitoring.ha=false"

static void commit_example(void)
{
    shell_expect(0, "cp -r \"$TESTDATA/example\" repo && cd repo && git init -q -b main && git add "
                    ". && git commit -qm chart");
}

static void write_baseline(const char *file, const char *data)
{
    test_write(
        file,
        str_printf(test_arena,
                   "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: etcd-sync-ignore-text\n"
                   "  namespace: cpaas-system\ndata:\n%s",
                   data));
}

static void write_two_products(void)
{
    test_write("products.yaml", STR("products:\n  a: {namespace: aaa, prefixes: [/a]}\n  z: "
                                    "{namespace: zzz, prefixes: [/z]}\n"));
}

struct plan_figures {
    size_t distinct_moved, guards, overrides;
};

static struct plan_figures read_plan(const char *path)
{
    json_t *plan = test_json(test_read(test_path(path))), *entry, *product, *configmap;
    assert_string_equal(
        json_string_value(json_object_get(json_object_get(plan, "proof"), "result")), "proved");
    struct plan_figures figures = {0};
    struct intern moved = {test_arena};
    size_t i, j;
    json_array_foreach (json_object_get(plan, "entries"), i, entry) {
        assert_true(json_string_length(json_object_get(entry, "reason")) > 0);
        if (str_is(str_of(json_string_value(json_object_get(entry, "fate"))), "moved"))
            intern_add(&moved,
                       str_printf(test_arena, "%s %s",
                                  json_string_value(json_object_get(entry, "dataKey")),
                                  json_string_value(json_object_get(entry, "rule"))),
                       NULL);
    }
    figures.distinct_moved = moved.keys.count;
    json_array_foreach (json_object_get(plan, "products"), i, product) {
        json_array_foreach (json_object_get(product, "configMaps"), j, configmap) {
            figures.guards += json_array_size(json_object_get(configmap, "guards"));
            figures.overrides += json_integer_value(json_object_get(configmap, "weight")) > 0;
        }
    }
    return figures;
}

static void moves_most_of_the_example(void **state)
{
    (void)state;
    commit_example();
    shell_expect(0, MIGRATE ACCEPT_BOTH " -o fixed" ASSUME_DEFAULTS);
    struct plan_figures fixed = read_plan("fixed/plan.json");
    assert_true(fixed.distinct_moved >= 92 && fixed.guards <= 36);

    shell_expect(0, MIGRATE ACCEPT_BOTH " -o out");
    assert_contains(test_read(test_path("out/plan.json")), "Every setting of 5 switches");
    assert_true(read_plan("out/plan.json").distinct_moved >= 75);
    shell_expect(0, MIGRATE ACCEPT_BOTH
                 " -o again && diff -r out again && test -z \"$(git -C repo status --porcelain)\"");
    shell_expect(0, "for tests in out/products/*/tests.yaml; do syncrules test $tests --snapshot "
                    "out/snapshot.bin; done");
}

/* diff has no rollout variables and the snapshot no prover, so each is a second opinion. */
static void the_example_acts_alike_for_every_setting(void **state)
{
    (void)state;
    commit_example();
    shell_expect(
        0, MIGRATE
        " -o out\n"
        "cp out/baseline/sync-key-cm.yaml repo/chart/templates/ && cd repo && git commit -qam "
        "cleaned\n"
        "for bits in $(seq 0 31); do\n"
        "  sets=\n"
        "  for switch in devops.enabled devops.keepRuns mesh.enabled virtualization.enabled "
        "monitoring.ha; do\n"
        "    sets=\"$sets --set $switch=$([ $((bits %% 2)) = 1 ] && echo true || echo false)\"\n"
        "    bits=$((bits / 2))\n"
        "  done\n"
        "  syncrules compile chart:HEAD:chart ../out/products $sets -o ../end\n"
        "  syncrules diff chart:HEAD~:chart ../end/snapshot.json $sets --reading all\n"
        "done\n"
        "syncrules compile chart:HEAD:chart ../out/products -o ../end\n"
        "cmp ../end/snapshot.bin ../out/snapshot.bin\n"
        "actions() { syncrules eval keys.txt --format json \"$@\" | sed 's/,\"source\".*//'; }\n"
        "actions --rules chart:HEAD~:chart >../before\n"
        "actions --snapshot ../out/snapshot.bin >../after\n"
        "grep -q '\"sync\"' ../before && cmp ../before ../after");
}

static void separate_products_need_nothing(void **state)
{
    (void)state;
    write_two_products();
    write_baseline("cm.yaml", "  ignore-prefix-file.txt: |\n    /a/tmp\n    /z/tmp\n    /a/tmp\n"
                              "  sync-prefix-file.txt: |\n    /a/\n    /z/\n    /platform/\n"
                              "  ignore-kvs-file.txt: |\n    /z/ skip\n");
    shell_expect(0, "syncrules migrate cm.yaml --products products.yaml --accept kvs-guess -o out");
    struct plan_figures figures = read_plan("out/plan.json");
    assert_true(figures.distinct_moved == 5 && figures.guards == 0 && figures.overrides == 0);
    assert_str(shell_expect(0, "grep -c /a/tmp out/products/a/configmap.yaml").out, "1\n");
    assert_lacks(test_read(test_path("out/baseline/sync-key-cm.yaml")), "/a/tmp");
}

static void a_wide_filter_moves_beside_its_twin(void **state)
{
    (void)state;
    test_write("products.yaml", STR("products: {z: {namespace: zzz, name: mesh, match: [' z-']}}"));
    write_baseline("cm.yaml", "  sync-prefix-file.txt: /registry/\n"
                              "  ignore-kvs-file.txt: /registry/configmaps/ z-config\n");
    shell_expect(0, "syncrules migrate cm.yaml --products products.yaml -o out");
    struct str manifest = test_read(test_path("out/products/z/configmap.yaml"));
    assert_contains(manifest, "name: mesh-override");
    assert_contains(manifest, "sync-kvs-file.txt: |\n    /registry/configmaps/ z-config\n");
    assert_lacks(manifest, "sync-prefix");
}

/* Each regexp reaches over all Secrets, but matches only those that its own product ignores. */
static void a_wide_rule_in_each_of_many_products_moves(void **state)
{
    (void)state;
    enum { PRODUCT_COUNT = 200 };
    struct buf ignores = {test_arena}, regexps = {test_arena}, products = {test_arena};
    for (int i = 0; i < PRODUCT_COUNT; i++) {
        buf_printf(&ignores, "    /registry/secrets/app%d/\n", i);
        buf_printf(&regexps, "    ^/registry/[^/]+/app%d/\n", i);
        buf_printf(&products, "  app%d: {namespace: app%d, match: [/app%d/]}\n", i, i, i);
    }
    write_baseline("cm.yaml", str_printf(test_arena,
                                         "  sync-prefix-file.txt: /registry/secrets/\n"
                                         "  ignore-kvs-file.txt: /registry/secrets/ token\n"
                                         "  ignore-prefix-file.txt: |\n    /registry/events/\n%s"
                                         "  sync-regexp-file.txt: |\n%s",
                                         buf_str(&ignores).ptr, buf_str(&regexps).ptr)
                                  .ptr);
    test_write("products.yaml", str_printf(test_arena, "products:\n%s", buf_str(&products).ptr));
    struct outcome result = shell_expect(
        0, "syncrules migrate cm.yaml --products products.yaml --accept kvs-guess -o out");
    struct plan_figures figures = read_plan("out/plan.json");
    assert_int_equal(figures.distinct_moved, 2 * PRODUCT_COUNT);
    assert_int_equal(figures.guards, PRODUCT_COUNT);

    assert_contains(result.out, "Proved");
    assert_contains(test_read(test_path("out/plan.json")), "\"hazardsCut\": true");
    assert_contains(test_read(test_path("out/report.html")), "there may be more");
}

/* Each candidate would need all 20 filters as guards, and that is the reason to give. */
static void several_wide_rules_in_each_product_fit_the_budget(void **state)
{
    (void)state;
    struct buf regexps = {test_arena}, kvs = {test_arena}, filters = {test_arena},
               products = {test_arena};
    for (int i = 0; i < 20; i++) {
        buf_printf(&regexps, "    ^/registry/[^/]+/app%d/\n", i);
        buf_printf(&kvs, "    /registry/ app%d/keep\n", i);
        buf_printf(&filters, "    /registry/secrets/ app%d/skip\n", i);
        buf_printf(&products, "  app%d: {namespace: %s, match: [app%d/]}\n", i, i % 2 ? "a" : "z",
                   i);
    }
    write_baseline(
        "cm.yaml",
        str_printf(
            test_arena,
            "  sync-regexp-file.txt: |\n%s  sync-kvs-file.txt: |\n%s  ignore-kvs-file.txt: |\n%s",
            buf_str(&regexps).ptr, buf_str(&kvs).ptr, buf_str(&filters).ptr)
            .ptr);
    test_write("products.yaml", str_printf(test_arena, "products:\n%s", buf_str(&products).ptr));
    shell_expect(0, "syncrules migrate cm.yaml --products products.yaml --accept kvs-guess -o out");
    struct str plan = test_read(test_path("out/plan.json"));
    assert_contains(plan, "more than 8 guards");
    assert_lacks(plan, "out of budget");
}

static void only_writes_and_cuts_one_product(void **state)
{
    (void)state;
    commit_example();
    shell_expect(0, MIGRATE
                 " -o all && " MIGRATE
                 " -o one --only argocd && cmp all/products/argocd/configmap.yaml "
                 "one/products/argocd/configmap.yaml\n"
                 "test \"$(ls one/products)\" = argocd\n"
                 "cd repo && syncrules diff chart:HEAD:chart ../one/snapshot.json --reading all");
    assert_contains(test_read(test_path("one/baseline/sync-key-cm.yaml")), "/registry/kubeovn.io/");
    assert_contains(shell_expect(2, MIGRATE " -o one --only argcd").err, "did you mean 'argocd'?");
}

static void a_second_round_loses_nothing(void **state)
{
    (void)state;
    test_write("first.yaml", STR("products:\n  a: {namespace: aaa, prefixes: [/a/1]}\n  old: "
                                 "{namespace: o, prefixes: [/old]}\n"));
    write_two_products();
    write_baseline(
        "cm.yaml",
        "  sync-prefix-file.txt: |\n    /a/1\n    /a/2\n    /old\n    /z/\n    /platform/\n");
    shell_expect(0, "syncrules migrate cm.yaml --products first.yaml -o out && cp -r out first\n"
                    "cp out/baseline/sync-key-cm.yaml cleaned.yaml");
    assert_contains(
        shell_expect(2, "syncrules migrate cleaned.yaml --products products.yaml -o out").err,
        "--with");
    shell_expect(
        0, "diff -r out first\n"
           "syncrules migrate cleaned.yaml --products products.yaml -o out --with out/products\n"
           "syncrules compile out/products out/baseline/sync-key-cm.yaml -o end\n"
           "syncrules diff cm.yaml end/snapshot.json --reading all");
    assert_contains(test_read(test_path("out/products/a/configmap.yaml")), "    /a/1\n    /a/2\n");
}

static void a_second_round_still_knows_the_guards_of_the_first(void **state)
{
    (void)state;
    test_write("first.yaml", STR("products:\n  a: {namespace: aaa, match: [^/a/$]}\n"));
    test_write("second.yaml", STR("products:\n  a: {namespace: aaa, match: [^/a/$, own]}\n"
                                  "  b: {namespace: aab, match: [other]}\n"));
    write_baseline("cm.yaml",
                   "  sync-prefix-file.txt: /a/\n"
                   "  ignore-prefix-file.txt: |\n    /a/stays\n    /a/own\n    /a/other\n");
    shell_expect(
        0, "syncrules migrate cm.yaml --products first.yaml -o out\n"
           "cp out/baseline/sync-key-cm.yaml cleaned.yaml\n"
           "syncrules migrate cleaned.yaml --products second.yaml -o out --with out/products");
    struct str manifest = test_read(test_path("out/products/a/configmap.yaml"));
    assert_contains(manifest, "ignore-text\n      ignore-prefix-file.txt /a/stays\n");
    assert_contains(manifest, "from aab/b-rules\n      ignore-prefix-file.txt /a/other\n");
    assert_lacks(manifest, "ignore-prefix-file.txt /a/own");

    const char *check = "syncrules check out/baseline out/products";
    assert_lacks(shell_expect(0, "%s", check).err, "[stale-guard]");
    shell_expect(0, "sed -i s/stays/goes/ out/baseline/sync-key-cm.yaml");
    assert_contains(shell_expect(1, "%s", check).err, "this guard copies '/a/stays'");
}

static void another_layer_is_never_copied(void **state)
{
    (void)state;
    write_two_products();
    write_baseline("cm.yaml", "  sync-prefix-file.txt: /a/\n");
    test_write("other.yaml",
               STR("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: x\n  namespace: bbb\n"
                   "  labels: {etcd-sync.cpaas.io/enabled: \"true\"}\n"
                   "data:\n  ignore-prefix-file.txt: /a/private\n"));
    shell_expect(0, "syncrules migrate cm.yaml --products products.yaml --with other.yaml -o out");
    assert_int_equal(read_plan("out/plan.json").distinct_moved, 0);
    assert_contains(test_read(test_path("out/plan.json")), "belongs to another layer");

    shell_expect(0, "{ cat cm.yaml; echo ---; cat other.yaml; } | syncrules migrate - --products "
                    "products.yaml -o dumped");
    assert_int_equal(read_plan("dumped/plan.json").distinct_moved, 0);
}

static void a_rejected_source_is_a_finding(void **state)
{
    (void)state;
    write_baseline("cm.yaml", "  sync-regexp-file.txt: (\n");
    assert_contains(shell_expect(1, "syncrules migrate cm.yaml -o out").err, "cm.yaml:7:");
    shell_expect(0, "test ! -e out");
}

static void check_notices_a_guard_that_lost_its_original(void **state)
{
    (void)state;
    commit_example();
    shell_expect(0, MIGRATE " -o out && cp out/baseline/sync-key-cm.yaml repo/chart/templates/");
    const char *check =
        "cd repo && git commit -qam edit && syncrules check chart:HEAD:chart ../out/products";
    assert_lacks(shell_expect(0, "%s", check).err, "[stale-guard]");
    assert_lacks(shell_expect(0, "syncrules check out/products/argocd").err, "[stale-guard]");
    shell_expect(0, "sed -i s/helm.sh.release.v1/helm.sh/ repo/chart/templates/sync-key-cm.yaml");
    assert_contains(shell_expect(0, "%s", check).err,
                    "this guard copies '/registry/secrets/ helm.sh/release.v1'");
}

static void max_guards_keeps_entries(void **state)
{
    (void)state;
    commit_example();
    shell_expect(0, MIGRATE ACCEPT_BOTH " -o out --max-guards 0");
    struct plan_figures figures = read_plan("out/plan.json");
    assert_true(figures.guards == 0 && figures.distinct_moved > 30);
}

static void a_configmap_stays_under_one_mebibyte(void **state)
{
    (void)state;
    struct buf data = {test_arena};
    buf_puts(&data, "  sync-equal-file.txt: |\n");
    for (int i = 0; i < 1100; i++)
        buf_printf(&data, "    /a/%0996d\n", i);
    write_two_products();
    write_baseline("cm.yaml", buf_str(&data).ptr);
    shell_expect(0, "syncrules migrate cm.yaml --products products.yaml -o out");
    assert_int_equal(read_plan("out/plan.json").distinct_moved, 1048576 / 1000);
    assert_contains(test_read(test_path("out/plan.json")), "would pass the 1 MiB");
}

static void an_unproved_plan_is_not_written(void **state)
{
    (void)state;
    commit_example();
    struct outcome outcome = shell_expect(3, MIGRATE " -o out --budget 1");
    assert_str(outcome.out, "");
    assert_contains(outcome.err, "[not-proved]");
    shell_expect(0, "test ! -e out");
}

static void runs_of_pre_sync_lines_leave_from_both_ends(void **state)
{
    (void)state;
    write_two_products();
    write_baseline("b.yaml", "  pre-sync-prefix-file.txt: |\n    /a2\n    /a1\n    /z9\n    /m\n"
                             "    /a9\n    /z2\n    /z3\n    /z1\n");
    shell_expect(0, "syncrules migrate b.yaml --products products.yaml -o out");
    assert_int_equal(read_plan("out/plan.json").distinct_moved, 5);
    assert_contains(test_read(test_path("out/baseline/sync-key-cm.yaml")),
                    "|\n    /z9\n    /m\n    /a9\n");
}

static void a_dead_branch_is_called_dead(void **state)
{
    (void)state;
    write_two_products();
    write_baseline("b.yaml",
                   "  sync-prefix-file.txt: |\n    /m\n    {{- if .Values.mesh }}\n"
                   "    {{- if not .Values.mesh }}\n    /a\n    {{- end }}\n    {{- end }}\n");
    shell_expect(0, "syncrules migrate b.yaml --products products.yaml -o out");
    assert_contains(test_read(test_path("out/plan.json")), "needs mesh both on and off");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(moves_most_of_the_example),
        TEST(the_example_acts_alike_for_every_setting),
        TEST(separate_products_need_nothing),
        TEST(a_wide_filter_moves_beside_its_twin),
        TEST(a_wide_rule_in_each_of_many_products_moves),
        TEST(several_wide_rules_in_each_product_fit_the_budget),
        TEST(only_writes_and_cuts_one_product),
        TEST(a_second_round_loses_nothing),
        TEST(a_second_round_still_knows_the_guards_of_the_first),
        TEST(another_layer_is_never_copied),
        TEST(check_notices_a_guard_that_lost_its_original),
        TEST(a_rejected_source_is_a_finding),
        TEST(max_guards_keeps_entries),
        TEST(a_configmap_stays_under_one_mebibyte),
        TEST(an_unproved_plan_is_not_written),
        TEST(runs_of_pre_sync_lines_leave_from_both_ends),
        TEST(a_dead_branch_is_called_dead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
