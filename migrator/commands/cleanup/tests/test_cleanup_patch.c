/* What cleanup hands over, held to real git: patches and branches, for files as people save them.
 */
#include "support/rollout.h"

#define SAME_AS_PLANNED "cmp \"$CHART\" out/baseline/sync-key-cm.yaml\n"

/* There and back again, through git apply. */
#define ROUND_TRIP                                                            \
    "cp \"$CHART\" original\n"                                                \
    "clean zeta --cluster east; clean alpha --cluster east\n" SAME_AS_PLANNED \
    "for product in zeta alpha; do\n"                                         \
    "    rollback $product --cluster east >back.sh; sh back.sh; commit\n"     \
    "done\n"                                                                  \
    "cmp \"$CHART\" original\n"

static void stdout_is_the_patch_alone(void **state)
{
    (void)state;
    rollout_start();
    struct outcome outcome = rollout(0, "cleanup zeta --cluster east >cleanup.patch\n"
                                        "[ -z \"$(git -C repo status --porcelain)\" ]\n"
                                        "git -C repo apply <cleanup.patch\n"
                                        "head -n 1 cleanup.patch; grep '^[-+] ' cleanup.patch");
    assert_str(outcome.out, "diff --git a/chart/templates/sync-key-cm.yaml "
                            "b/chart/templates/sync-key-cm.yaml\n"
                            "-    # zeta\n"
                            "-    /registry/zeta.io/runs/\n"
                            "-    # zeta\n"
                            "-    /registry/zeta.io/\n"
                            "-    /registry/zeta.io/tasks/\n");
}

static void every_way_of_saving_survives(void **state)
{
    (void)state;
    static const char *const savings[] = {
        "edit $CHART 's/$/\\r/'",
        "truncate -s -1 $CHART",
        "edit $CHART '1s/^/\\xef\\xbb\\xbf/; s/# zeta/# 流水线 \\t/'",
        "upgrade east; iconv -f UTF-8 -t UTF-16 east/baseline.yaml >$CHART",
        "chmod +x $CHART",
    };
    for (size_t i = 0; i < COUNT_OF(savings); i++) {
        shell_expect(0, "rm -rf repo out east");
        rollout_start_with(savings[i], "");
        rollout(0, str_printf(test_arena, "# %s\n" ROUND_TRIP, savings[i]).ptr);
    }
}

static void an_odd_path_is_quoted(void **state)
{
    (void)state;
    static const char *const names[] = {"two words", "图表 \\\"q\\\" \\\\ \\$x\t'"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        shell_expect(0, "rm -rf repo out east");
        rollout_start_with(
            str_printf(test_arena, "upgrade east; mv repo/chart \"repo/%s\"", names[i]).ptr, "");
        rollout(0, "for CHART in repo/*/templates/*; do :; done\n" ROUND_TRIP);
    }
}

static void lines_are_found_by_kind_and_text(void **state)
{
    (void)state;
    rollout_start();
    struct outcome outcome =
        rollout(0, "edit $CHART '1i# A new first line'\n"
                   "edit $CHART '/zeta.io.runs/d; /events/a\\    /registry/zeta.io/runs/'\n"
                   "edit $CHART '/leases/i\\    /registry/zeta.io/runs/'\n"
                   "edit $CHART '$a\\  sync-delete-prefix-file.txt: /registry/zeta.io/tasks/'\n"
                   "edit $CHART '/^    .registry.zeta.io.tasks/d'\n"
                   "mv repo/chart repo/moved; CHART=repo/moved/templates/sync-key-cm.yaml\n"
                   "commit; clean zeta --cluster east; grep zeta.io $CHART");
    assert_str(outcome.out, "  sync-delete-prefix-file.txt: /registry/zeta.io/tasks/\n");
    assert_contains(outcome.err, "1 of the product's rules has already left");
}

static void a_line_under_a_new_condition_stays(void **state)
{
    (void)state;
    rollout_start();
    struct outcome outcome = rollout(
        0, "edit $CHART 's|.*alpha.io/covered/|    {{- if .Values.mesh }}\\n&\\n    {{- end }}|'\n"
           "commit; clean alpha --cluster east; grep alpha.io $CHART");
    assert_str(outcome.out, "    /registry/alpha.io/covered/\n");
    assert_contains(outcome.err, "it now stands under a condition [line-stays]");
}

static void a_second_run_checks_the_gate_and_prints_nothing(void **state)
{
    (void)state;
    rollout_start();
    assert_int_equal(rollout(0, "clean zeta --cluster east; cleanup zeta --cluster east").out.len,
                     0);
    rollout(1, "rm east/zeta.yaml; cleanup zeta --cluster east");
}

static void a_branch_leaves_the_work_tree_alone(void **state)
{
    (void)state;
    rollout_start();
    struct outcome outcome = rollout(0, "cleanup zeta --cluster east --branch one\n"
                                        "cleanup zeta --cluster east --branch one\n"
                                        "cleanup alpha --cluster east --rev one --branch two\n"
                                        "git -C repo status --porcelain\n"
                                        "git -C repo checkout -q two\n" SAME_AS_PLANNED);
    assert_int_equal(outcome.out.len, 0);
    rollout(1,
            "git -C repo checkout -q -; cleanup zeta --cluster east --stable-for 9d --branch no");
    rollout(1, "git -C repo rev-parse -q --verify no");
    rollout(2, "cleanup alpha --cluster east --branch one");
}

static void a_plan_from_a_file_needs_the_file(void **state)
{
    (void)state;
    rollout_start();
    rollout(0,
            "mkdir plain; cp east/baseline.yaml plain/b.yaml; cp plain/b.yaml repo/chart; commit\n"
            "syncrules migrate plain/b.yaml --products products.yaml -o out");
    assert_contains(rollout(2, "syncrules cleanup --plan out --product zeta --cluster east").err,
                    "made from the file 'plain/b.yaml'");
    rollout(0,
            "for product in alpha zeta; do\n"
            "    set -- syncrules cleanup --plan out --product $product --cluster east\n"
            "    \"$@\" plain/b.yaml >.patch; git apply <.patch\n"
            "    \"$@\" repo/chart/b.yaml >.patch; git -C repo apply <.patch\n"
            "done\n"
            "cmp plain/b.yaml out/baseline/sync-key-cm.yaml; cmp plain/b.yaml repo/chart/b.yaml");
}

static void the_pull_request_of_such_a_plan_names_the_file(void **state)
{
    (void)state;
    rollout_start();
    rollout(
        0, "cp east/baseline.yaml 'my baseline.yaml'\n"
           "syncrules migrate 'my baseline.yaml' --products products.yaml -o out\n"
           "grep -F 'my baseline.yaml' out/products/zeta/PR.md\n"
           "syncrules cleanup 'my baseline.yaml' --plan out --product zeta --cluster east >.patch\n"
           "git apply .patch; ! grep zeta.io 'my baseline.yaml'");
}

static const char *shuffled_products(struct rng *rng)
{
    const char *names[] = {"argocd",   "auth",       "cert-manager", "cluster-api", "istio",
                           "kube-ovn", "monitoring", "olm",          "rollouts",    "tekton"};
    str_vec order = {0};
    for (size_t left = COUNT_OF(names); left; left--) {
        size_t pick = rng_below(rng, left);
        VEC_PUSH(test_arena, &order, str_of(names[pick]));
        names[pick] = names[left - 1];
    }
    return str_join(test_arena, &order, " ").ptr;
}

static void any_order_ends_as_planned_and_comes_back_whole(void **state)
{
    (void)state;
    rollout_start_example();
    struct rng rng = {4};
    for (int round = 0; round < 2; round++) {
        const char *there = shuffled_products(&rng), *back = shuffled_products(&rng);
        rollout(0, str_printf(test_arena,
                              "for product in %s; do\n"
                              "    clean $product --cluster east --strict\n"
                              "    case $product in *o*) upgrade east; esac\n"
                              "done\n" SAME_AS_PLANNED //
                              "for product in %s; do\n"
                              "    rollback $product --cluster east --format patch >.patch\n"
                              "    git -C repo apply <.patch; commit\n"
                              "done\n"
                              "cmp $CHART \"$TESTDATA\"/example/chart/templates/sync-key-cm.yaml\n"
                              "upgrade east",
                              there, back)
                       .ptr);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(stdout_is_the_patch_alone),
        TEST(every_way_of_saving_survives),
        TEST(an_odd_path_is_quoted),
        TEST(lines_are_found_by_kind_and_text),
        TEST(a_line_under_a_new_condition_stays),
        TEST(a_second_run_checks_the_gate_and_prints_nothing),
        TEST(a_branch_leaves_the_work_tree_alone),
        TEST(a_plan_from_a_file_needs_the_file),
        TEST(the_pull_request_of_such_a_plan_names_the_file),
        TEST(any_order_ends_as_planned_and_comes_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
