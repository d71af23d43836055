/* What the real binary leaves behind: OUT, after faults too, and branches. */
#include "support/shell.h"

#define MIGRATE "syncrules migrate --repo repo --products products.yaml"
#define CHECKSUMS "find out -type f | sort | xargs cksum; ls -A | grep '^\\.out' || true"

static int make_repo(void **state)
{
    (void)state;
    test_write("repo/chart/templates/sync-key-cm.yaml",
               STR("apiVersion: v1\nkind: ConfigMap\n"
                   "metadata: {name: etcd-sync-ignore-text, namespace: kube-system}\n"
                   "data:\n"
                   "  ignore-prefix-file.txt: |\n    /registry/secrets/tekton/\n"
                   "  sync-prefix-file.txt: |\n    /registry/secrets/\n    /registry/argo.io/\n"));
    test_write("products.yaml",
               STR("products:\n"
                   "  argo: {namespace: argo, groups: [argo.io], repo: argo, path: deploy/dr}\n"
                   "  tekton: {namespace: tekton, namespaces: [tekton]}\n"));
    shell_expect(0, "for name in repo argo; do\n"
                    "    git init -q -b main $name; git -C $name add -A\n"
                    "    git -C $name commit -q --allow-empty -m first\n"
                    "done");
    return 0;
}

#define REPO_TEST(function) cmocka_unit_test_setup_teardown(function, make_repo, test_teardown)

static void branches_hold_the_manifests_of_out(void **state)
{
    (void)state;
    assert_contains(shell_expect(0, MIGRATE " -o out --branches").out,
                    "syncrules/tekton in repo: created");
    shell_expect(0, "for file in configmap.yaml kustomization.yaml tests.yaml; do\n"
                    "    git -C repo show syncrules/tekton:rules/tekton/$file |\n"
                    "        cmp - out/products/tekton/$file\n"
                    "    git -C argo show syncrules/argo:deploy/dr/$file |\n"
                    "        cmp - out/products/argo/$file\n"
                    "done");
    assert_str(shell_expect(0, "git -C repo status --short; git -C repo branch\n"
                               "git -C repo log -1 --format=%%an syncrules/tekton")
                   .out,
               "* main\n  syncrules/tekton\ntester\n");
    assert_contains(shell_expect(0, MIGRATE " -o out --branches").out, "already up to date");
}

static void a_taken_branch_name_stops_everything(void **state)
{
    (void)state;
    shell_expect(0, "git -C repo branch syncrules/tekton/old");
    assert_contains(shell_expect(2, MIGRATE " -o out --branches").err, "[branch-exists]");
    assert_str(shell_expect(0, "test ! -e out; git -C argo branch").out, "* main\n");
}

static void a_commit_needs_no_configured_author(void **state)
{
    (void)state;
    struct outcome outcome = shell_expect(
        0, "unset GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL\n"
           "git -C argo config user.name 'Argo team'\n" MIGRATE " -o out --branches > /dev/null\n"
           "git -C argo log -1 --format=%%an syncrules/argo");
    assert_str(outcome.out, "Argo team\n");
    shell_expect(0, "git -C repo fsck --strict");
}

/* Runs every command of tekton's PR.md, against a cluster that accepted its ConfigMaps long ago. */
static void assert_pull_request_runs(const char *baseline)
{
    struct outcome outcome = shell_expect(
        0,
        "{ cat %s; echo ---; cat out/products/tekton/configmap.yaml; } |\n"
        "    sed '/^  annotations:/a\\    etcd-sync.cpaas.io/status: accepted\\n"
        "    etcd-sync.cpaas.io/processed-at: \"2020-01-01T00:00:00Z\"' > live\n"
        "cp %s dump; mkdir rules; cp -R out/products/tekton rules\n"
        "kubectl() { case $1$2 in\n"
        "    getcm) cat dump;; kustomize*) cat $2/configmap.yaml;; apply-k) cp live dump;;\n"
        "esac; }\n"
        "sed -n '/^```sh$/,/^```$/p' out/products/tekton/PR.md | grep -v '^```' > commands\n"
        ". ./commands; cmp live dump",
        baseline, baseline);
    assert_contains(outcome.out, "tekton/tekton-override");
    assert_lacks(outcome.err, "error");
}

static void a_pull_request_runs_word_for_word(void **state)
{
    (void)state;
    shell_expect(0, MIGRATE " -o out");
    assert_pull_request_runs("repo/chart/templates/sync-key-cm.yaml");
}

static void so_does_one_for_a_plain_file(void **state)
{
    (void)state;
    shell_expect(0, "cp repo/chart/templates/sync-key-cm.yaml plain.yaml\n"
                    "syncrules migrate plain.yaml --products products.yaml -o out");
    assert_pull_request_runs("plain.yaml");
}

static void the_bytes_do_not_depend_on_where_it_runs(void **state)
{
    (void)state;
    shell_expect(0, MIGRATE " -o out; mkdir elsewhere; cp -R repo products.yaml elsewhere\n"
                            "cd elsewhere; TZ=Asia/Shanghai " MIGRATE
                            " -o other; diff -r ../out other");
}

static void a_full_disk_keeps_the_old_output(void **state)
{
    (void)state;
    struct str before = shell_expect(0, MIGRATE " -o out > /dev/null; " CHECKSUMS).out;
    struct outcome outcome = shell_expect(2, "ulimit -f 8; " MIGRATE " -o out --only argo");
    assert_contains(outcome.err, "[write-failed]");
    assert_str(outcome.out, "");
    assert_str(shell_expect(0, CHECKSUMS).out, before.ptr);
}

static void a_closed_pipe_fails_with_the_output_whole(void **state)
{
    (void)state;
    struct str whole = shell_expect(0, MIGRATE " -o out > /dev/null; " CHECKSUMS "; rm -r out").out;
    shell_expect(2, "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; " MIGRATE " -o out >&4");
    assert_str(shell_expect(0, CHECKSUMS).out, whole.ptr);
}

static void the_summary_says_when_one_product_is_written(void **state)
{
    (void)state;
    assert_contains(shell_expect(0, MIGRATE " -o out --only argo").out, "Only argo is written");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REPO_TEST(branches_hold_the_manifests_of_out),
        REPO_TEST(a_taken_branch_name_stops_everything),
        REPO_TEST(a_commit_needs_no_configured_author),
        REPO_TEST(a_pull_request_runs_word_for_word),
        REPO_TEST(so_does_one_for_a_plain_file),
        REPO_TEST(the_bytes_do_not_depend_on_where_it_runs),
        REPO_TEST(a_full_disk_keeps_the_old_output),
        REPO_TEST(a_closed_pipe_fails_with_the_output_whole),
        REPO_TEST(the_summary_says_when_one_product_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
