#include "emit/product_branches.h"
#include "support/sample_migration.h"
#include "support/shell.h"

/* All that a user would miss, apart from our own branches. */
#define STATE                                                     \
    "cd chart; cksum .git/index .git/HEAD README staged; ls -A; " \
    "git for-each-ref | grep -v heads/syncrules/"

static void make_repo(const char *name, const char *more)
{
    shell_expect(0,
                 "git init -q -b main %s; cd %s; echo one > README; %s\n"
                 "git add -A; git commit -qm first",
                 name, name, more);
}

static int make_branches(branch_vec *branches, const struct migration *migration, const char *repo)
{
    struct branch_defaults defaults = {test_path(repo), "HEAD"};
    *branches = (branch_vec){0};
    if (product_branches(branches, test_arena, migration, NULL, &defaults, test_diags) < 0)
        return -1;
    return branches_create(branches, test_diags);
}

static void assert_outcomes(const branch_vec *branches, enum branch_outcome argocd,
                            enum branch_outcome tekton)
{
    require(branches->count == 2);
    assert_int_equal(branches->items[0].outcome, argocd);
    assert_int_equal(branches->items[1].outcome, tekton);
}

static void each_product_gets_a_branch_and_nothing_else_changes(void **state)
{
    (void)state;
    branch_vec branches;
    make_repo("chart", "");
    shell_expect(0, "cd chart; echo edit >> README; touch staged; git add staged");
    struct str before = shell_expect(0, STATE).out;
    assert_ok(make_branches(&branches, sample_migration(), "chart"));
    assert_outcomes(&branches, BRANCH_NEW, BRANCH_NEW);
    assert_str(shell_expect(0, STATE).out, before.ptr);
    assert_str(shell_expect(0, "cd chart; git fsck --strict; git diff --name-status main "
                               "syncrules/argocd; git log --format=%%s syncrules/argocd")
                   .out,
               "A\trules/argocd/configmap.yaml\nA\trules/argocd/kustomization.yaml\n"
               "A\trules/argocd/tests.yaml\nAdd the etcd-sync rules of argocd\nfirst\n");
}

static void a_rerun_moves_nothing(void **state)
{
    (void)state;
    branch_vec branches;
    make_repo("chart", "");
    assert_ok(make_branches(&branches, sample_migration(), "chart"));
    struct str before = shell_expect(0, "cd chart; git merge -q syncrules/tekton\n"
                                        "git branch -q -d syncrules/tekton; git for-each-ref")
                            .out;
    assert_ok(make_branches(&branches, sample_migration(), "chart"));
    assert_outcomes(&branches, BRANCH_UP_TO_DATE, BRANCH_NEEDLESS);
    assert_str(shell_expect(0, "git -C chart for-each-ref").out, before.ptr);
}

static void one_obstacle_stops_every_branch(void **state)
{
    (void)state;
    static const struct {
        const char *files, *branch, *path, *message;
    } cases[] = {
        {"", "syncrules/tekton", "", "exists, with other content"},
        {"", "syncrules", "", "beside the branch 'syncrules'"},
        {"", "syncrules/tekton/old", "", "beside the branch 'syncrules/tekton/old'"},
        {"", "other", "README/sub", "'README' is not a folder"},
        {"mkdir real; ln -s real link", "other", "link", "link"},
        {"", "other", "a/../b", "cannot hold the path"},
        {"", "other", ".GIT/hooks", "cannot hold the path"},
        {"mkdir app; echo 'kind: ConfigMap' > app/configmap.yaml", "other", "app",
         "holds no etcd-sync rules"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        branch_vec branches;
        const char *repo = str_printf(test_arena, "repo%zu", i).ptr;
        make_repo(repo, cases[i].files);
        struct str before =
            shell_expect(0, "cd %s; git branch %s; find .git | sort", repo, cases[i].branch).out;
        struct migration *migration = sample_migration();
        migration->products.items[1].path = str_of(cases[i].path);
        test_diags->list.count = 0;
        assert_int_equal(make_branches(&branches, migration, repo), -1);
        assert_contains(test_diags_text(), cases[i].message);
        assert_str(shell_expect(0, "cd %s; find .git | sort", repo).out, before.ptr);
    }
}

static void a_product_can_have_its_own_repository_and_kustomization(void **state)
{
    (void)state;
    branch_vec branches;
    make_repo("chart", "");
    make_repo("tekton", "mkdir deploy; echo 'resources: [app.yaml]' > deploy/kustomization.yaml");
    struct migration *migration = sample_migration();
    migration->products.items[1].repo = str_of(test_path("tekton"));
    migration->products.items[1].path = STR("./deploy/");
    assert_ok(make_branches(&branches, migration, "chart"));
    assert_contains(test_diags_text(), "'deploy/kustomization.yaml' exists already");
    assert_str(shell_expect(0, "git -C tekton diff --name-only main syncrules/tekton\n"
                               "git -C chart branch --list 'syncrules/*'")
                   .out,
               "deploy/configmap.yaml\ndeploy/tests.yaml\n  syncrules/argocd\n");
}

static void unusual_repositories_work(void **state)
{
    (void)state;
    static const char *const clones[] = {"bare", "shallow", "linked"};
    make_repo("chart", "git add -A; git commit -qm zero; echo two > README");
    shell_expect(0, "git clone -q --bare chart bare; git clone -q --depth 1 \"file://$PWD/chart\" "
                    "shallow; git -C chart worktree add -q --detach ../linked");
    for (size_t i = 0; i < COUNT_OF(clones); i++) {
        branch_vec branches;
        assert_ok(make_branches(&branches, sample_migration(), clones[i]));
        shell_expect(0, "cd %s; git fsck; git show syncrules/tekton:rules/tekton/configmap.yaml",
                     clones[i]);
    }
}

static void an_unproved_plan_gets_no_branch(void **state)
{
    (void)state;
    branch_vec branches;
    make_repo("chart", "");
    struct migration *migration = sample_migration();
    migration->proved = false;
    assert_ok(make_branches(&branches, migration, "chart"));
    assert_str(shell_expect(0, "git -C chart branch").out, "* main\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_product_gets_a_branch_and_nothing_else_changes),
        TEST(a_rerun_moves_nothing),
        TEST(one_obstacle_stops_every_branch),
        TEST(a_product_can_have_its_own_repository_and_kustomization),
        TEST(unusual_repositories_work),
        TEST(an_unproved_plan_gets_no_branch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
