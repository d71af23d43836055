/* The inventory command on real repositories, with their history. */
#include "base/intern.h"
#include "support/manifests.h"
#include "support/shell.h"

#define FILE_PATH "chart/templates/sync-key-cm.yaml"
#define INVENTORY "syncrules inventory --products \"$TESTDATA/example/products.yaml\" "

/* as AUTHOR DAY commits everything on that day of January 2020. */
#define IN_REPO                                                                   \
    "cd repo; f=" FILE_PATH "\n"                                                  \
    "as() { git add -A; GIT_AUTHOR_NAME=$1 GIT_AUTHOR_DATE=2020-01-$2T12:00:00Z " \
    "GIT_COMMITTER_DATE=2020-01-$2T12:00:00Z git commit -qm change; }\n"

/* Three changes to tekton's rules, one each to the others', and two releases. */
static void make_repo(void)
{
    shell_expect(
        0,
        "git init -q -b main repo; cp -r \"$TESTDATA/example/chart\" repo\n" IN_REPO
        "git config uploadpack.allowFilter true; as first 01\n"
        "sed -i 's|^    /registry/tekton.dev/$|&\\n    /registry/tekton.dev/x/|' $f; as adds 02\n"
        "sed -i 's/^version: .*/version: 5.0.0/' chart/Chart.yaml; as releases 03\n"
        "sed -i '/tekton.dev.x/d' $f; as '删除 \"x\" y' 04\n"
        "sed -i 's/# ---- argocd ----/# Argo CD/' $f; as comments 05\n"
        "echo 'keywords: [dr]' >> chart/Chart.yaml; as describes 06\n");
}

static json_t *inventory(const char *options)
{
    return test_json(shell_expect(0, INVENTORY "--format json %s", options).out);
}

static const char *text_at(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "-";
}

/* "COUNT AUTHOR DAY". */
static struct str activity_at(const json_t *object, const char *name)
{
    const json_t *activity = json_object_get(object, name);
    return str_printf(test_arena, "%lld %s %.10s",
                      json_integer_value(json_object_get(activity, "count")),
                      text_at(activity, "lastAuthor"), text_at(activity, "lastAt"));
}

static struct str changes_of(const json_t *report, const char *name)
{
    const json_t *products = json_object_get(report, "products");
    for (size_t i = 0; i < json_array_size(products); i++)
        if (strcmp(text_at(json_array_get(products, i), "name"), name) == 0)
            return activity_at(json_array_get(products, i), "changes");
    test_fail("no product is named %s", name);
}

static void check_whole_history(const json_t *report)
{
    const json_t *history = json_object_get(report, "history");
    assert_int_equal(json_array_size(json_object_get(report, "entries")), 200);
    assert_string_equal(text_at(history, "state"), "whole");
    assert_str(activity_at(history, "changes"), "4 comments 2020-01-05");
    assert_str(activity_at(history, "releases"), "2 releases 2020-01-03");
    assert_str(changes_of(report, "tekton"), "3 删除 \"x\" y 2020-01-04");
    assert_str(changes_of(report, "argocd"), "1 first 2020-01-01");
}

static void reads_any_repository_and_changes_none(void **state)
{
    (void)state;
    static const char *const whole[] = {
        "--repo repo",     "--repo bare.git --rev main", "--repo \"file://$PWD/bare.git\"",
        "--repo detached", "--repo linked/chart",        "--repo repo --path chart"};
    static const char *const cut[] = {"--repo shallow", "--repo shallow-linked", "--repo blobless",
                                      "--repo treeless"};
    static const char fingerprint[] = "find */ -type f -printf '%p %T@ ' -exec cksum {} \\; | sort";
    make_repo();
    shell_expect(0, "git clone -q --bare repo bare.git; git clone -q repo detached\n"
                    "git -C detached checkout -q --detach; git -C repo worktree add -q ../linked\n"
                    "git clone -q --depth 4 \"file://$PWD/repo\" shallow\n"
                    "git -C shallow worktree add -q ../shallow-linked\n"
                    "git clone -q --filter=blob:none \"file://$PWD/repo\" blobless\n"
                    "git clone -q --filter=tree:0 \"file://$PWD/repo\" treeless\n"
                    "echo uncommitted > repo/" FILE_PATH);
    /* libgit2 1.5 leaks PCRE2's match data when it opens a partial clone. */
    const char *suppressions = test_write("leaks", STR("leak:libpcre2-8.so\n"));
    setenv("LSAN_OPTIONS", str_printf(test_arena, "suppressions=%s", suppressions).ptr, 1);
    struct str before = shell_expect(0, "%s", fingerprint).out;
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        check_whole_history(inventory(whole[i]));
    for (size_t i = 0; i < COUNT_OF(cut); i++)
        assert_string_equal(text_at(json_object_get(inventory(cut[i]), "history"), "state"), "cut");
    /* The oldest commit of a shallow clone did not write what it holds. */
    assert_str(changes_of(inventory("--repo shallow"), "argocd"), "0 - -");
    assert_str(changes_of(inventory("--repo shallow"), "tekton"), "1 删除 \"x\" y 2020-01-04");
    assert_contains(shell_expect(0, INVENTORY "--repo shallow").out, "cut");
    assert_str(changes_of(inventory("--repo repo --rev HEAD~4"), "tekton"), "2 adds 2020-01-02");
    assert_str(shell_expect(0, "%s", fingerprint).out, before.ptr);
}

static int forget_suppressions(void **state)
{
    unsetenv("LSAN_OPTIONS");
    return test_teardown(state);
}

static void follows_a_rename(void **state)
{
    (void)state;
    make_repo();
    shell_expect(0, IN_REPO "git mv chart moved; as moves 07");
    check_whole_history(inventory("--repo repo"));
    shell_expect(0,
                 IN_REPO "cd moved/templates; git mv sync-key-cm.yaml rules.yaml\n"
                         "sed -i 's|kubeovn.io/ips/|kubeovn.io/vips/|' rules.yaml; as renames 08");
    json_t *report = inventory("--repo repo --path moved/templates/rules.yaml");
    assert_str(changes_of(report, "kube-ovn"), "2 renames 2020-01-08");
    assert_str(changes_of(report, "argocd"), "1 first 2020-01-01");
}

static void credits_authors_and_not_merges(void **state)
{
    (void)state;
    make_repo();
    shell_expect(0, IN_REPO "git checkout -qb side; sed -i '/kubeovn.io.ips/d' $f; as side 07\n"
                            "git checkout -q main; sed -i '/argocd-redis/d' $f; as main 08\n"
                            "git merge -q --no-commit side; as merges 09");
    json_t *report = inventory("--repo repo");
    assert_str(changes_of(report, "kube-ovn"), "2 side 2020-01-07");
    assert_str(changes_of(report, "argocd"), "2 main 2020-01-08");
    assert_str(activity_at(json_object_get(report, "history"), "changes"), "6 main 2020-01-08");
}

static void passes_over_broken_versions(void **state)
{
    (void)state;
    make_repo();
    shell_expect(
        0, IN_REPO
        "cp $f ../good; printf '{{ if [\\377\\n' >> $f; as breaks 07; cp ../good $f; as mends 08");
    assert_str(changes_of(inventory("--repo repo"), "argocd"), "1 first 2020-01-01");
}

static void counts_tags_where_the_version_stands_still(void **state)
{
    (void)state;
    make_repo();
    shell_expect(0, IN_REPO "git tag v1 HEAD~5; git tag -am two v2 HEAD~4; git tag latest HEAD~4");
    const json_t *history = json_object_get(inventory("--repo repo --rev v2"), "history");
    assert_true(json_is_true(json_object_get(history, "releasesAreTags")));
    assert_str(activity_at(history, "releases"), "2 adds 2020-01-02");
    check_whole_history(inventory("--repo repo"));
}

static void groups_a_cluster_dump(void **state)
{
    (void)state;
    json_t *report = inventory("- < \"$TESTDATA/cases/tool-output/cm-baseline-live.yaml\"");
    const json_t *entries = json_object_get(report, "entries");
    struct intern owned = {test_arena};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (strcmp(text_at(entry, "owner"), "product") == 0)
            intern_add(
                &owned,
                str_printf(test_arena, "%s %s", text_at(entry, "dataKey"), text_at(entry, "rule")),
                NULL);
    }
    assert_int_equal(json_array_size(entries), 192);
    assert_int_equal(owned.keys.count, 99);
    assert_string_equal(text_at(json_object_get(report, "history"), "state"), "none");
}

static void drafts_products_but_never_over_a_file(void **state)
{
    (void)state;
    struct outcome guessed = shell_expect(0, "syncrules inventory \"$TESTDATA/example/chart\"");
    assert_contains(guessed.out, "is guessed");
    assert_contains(guessed.out,
                    "/registry/tekton.dev/taskruns/  [if devops.enabled and not devops.keepRuns]");
    shell_expect(0, "syncrules inventory \"$TESTDATA/example/chart\" --draft p.yaml");
    struct outcome drafted =
        shell_expect(0, "syncrules inventory \"$TESTDATA/example/chart\" --products p.yaml");
    assert_true(str_starts(guessed.out, drafted.out));

    test_write("p.yaml", STR("mine"));
    assert_contains(
        shell_expect(2, "syncrules inventory \"$TESTDATA/example/chart\" --draft p.yaml").err,
        "never replaces");
    assert_str(test_read(test_path("p.yaml")), "mine");
}

static void names_what_is_wrong(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"", "--rev nowhere", "nowhere"},
        {"", "--path charts", "no-such-path"},
        {"", "--values absent.yaml", "absent.yaml"},
        {"", "--set 'a[=1'", "--set cannot read"},
        {"", "--namespace A_", "as a namespace"},
        {"", "--rev HEAD " FILE_PATH, "a FILE is given too"},
        {"cp -r chart copy; as x 07", "", "several-chart-files"},
        {"git rm -qr copy $f; as x 08", "", "no-chart-file"},
        {"git checkout -q HEAD~2 chart; echo 'a: [' >> chart/values.yaml; as x 09", "",
         "HEAD:chart/values.yaml:"},
    };
    make_repo();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome =
            shell_expect(2, IN_REPO "%s\n" INVENTORY "%s", cases[i][0], cases[i][1]);
        assert_contains(outcome.err, cases[i][2]);
        assert_str(outcome.out, "");
    }
    shell_expect(1, "sed 's/ignore-equal.txt/ignore.txt/' "
                    "\"$TESTDATA/cases/tool-output/cm-baseline-live.yaml\" | " INVENTORY "-");
}

static void other_commands_read_the_chart_from_git(void **state)
{
    (void)state;
    make_repo();
    struct outcome outcome = shell_expect(
        0, "cd repo; syncrules explain /registry/kubevirt.io/virtualmachineinstances/a/b "
           "--rules chart:HEAD:chart --set virtualization.enabled=true");
    assert_contains(outcome.out, "HEAD:" FILE_PATH ":157");
}

/* A script stands in front of Helm here, to show what it is given. */
static void hands_helm_the_revision_and_the_values(void **state)
{
    (void)state;
    test_require_helm();
    test_write("bin/helm", STR("#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$HOME/arguments\"\n"
                               "[ -f \"$HOME/fail\" ] && echo 'Error: no luck' >&2 && exit 1\n"
                               "PATH=${PATH#*:} exec helm \"$@\"\n"));
    test_write("repo/chart/Chart.yaml", STR("apiVersion: v2\nname: sync\nversion: 1.0.0\n"));
    test_write("repo/" FILE_PATH,
               STR("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: cm}\ndata:\n"
                   "  ignore-equal.txt: |\n    /plain\n    /{{ upper .Values.a }}\n"));
    static const char run[] =
        "PATH=\"$PWD/bin:$PATH\" TMPDIR=\"$PWD/tmp\" " INVENTORY "--repo repo --set 'a=$(b) c'";
    shell_expect(0, "chmod +x bin/helm; mkdir tmp; git init -q repo\n" IN_REPO "as x 01; rm $f");
    assert_contains(shell_expect(0, "%s", run).out, "6  /plain\n       7  /$(B) C");
    assert_contains(test_read(test_path("arguments")), "\n--namespace=cpaas-system\n");
    assert_contains(shell_expect(2, "touch fail; %s", run).err, "helm template failed: no luck");
    shell_expect(0, "rmdir tmp");
}

static void refuses_a_baseline_option_that_names_another(void **state)
{
    (void)state;
    static const char *const commands[] = {"inventory", "compile chart:HEAD:chart -o ../out"};
    make_repo();
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *run =
            str_printf(test_arena,
                       "cd repo; syncrules %s --baseline kube-system/etcd-sync-ignore-text",
                       commands[i])
                .ptr;
        assert_contains(shell_expect(2, "%s", run).err, "but this is cpaas-system/");
        assert_lacks(shell_expect(0, "%s -n kube-system", run).err, "[baseline-mismatch]");
    }
}

static void marks_entries_that_another_layer_has_too(void **state)
{
    (void)state;
    shell_expect(0, MANIFEST_FUNCTIONS
                 "cm ns/base sync-prefix-file.txt /a > base\n"
                 "{ cm x/same sync-prefix-file.txt /a; cm x/other ignore-equal.txt /a; } > live\n"
                 "cm x/bad typo /a > bad");
    assert_contains(shell_expect(0, INVENTORY "base --with live").out, "/a  [also in x/same]\n");
    json_t *entry = json_array_get(json_object_get(inventory("base --with live"), "entries"), 0);
    json_t *copies = json_object_get(entry, "alsoIn");
    assert_int_equal(json_array_size(copies), 1);
    assert_string_equal(text_at(json_array_get(copies, 0), "source"), "x/same");
    shell_expect(1, INVENTORY "base --with bad");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(reads_any_repository_and_changes_none, forget_suppressions),
        TEST(follows_a_rename),
        TEST(credits_authors_and_not_merges),
        TEST(passes_over_broken_versions),
        TEST(counts_tags_where_the_version_stands_still),
        TEST(groups_a_cluster_dump),
        TEST(drafts_products_but_never_over_a_file),
        TEST(names_what_is_wrong),
        TEST(other_commands_read_the_chart_from_git),
        TEST(hands_helm_the_revision_and_the_values),
        TEST(refuses_a_baseline_option_that_names_another),
        TEST(marks_entries_that_another_layer_has_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
