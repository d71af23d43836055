#include "support/manifests.h"
#include "support/shell.h"

/* mark FILE applies the status patch that compile writes for the one source in it. */
#define FUNCTIONS                                                                  \
    MANIFEST_FUNCTIONS                                                             \
    "annotate() { sed \"s|\\\"annotations\\\":{|&$1,|\"; }\n"                      \
    "mark() { rm -rf p; syncrules compile $1 -o o --status-dir p --skip-rejected " \
    "--accept no-baseline >/dev/null 2>&1\n"                                       \
    "annotate \"$(grep cpaas.io/ p/* | tr -d '\\n')\" < $1; }\n"                   \
    "baseline() { cm cpaas-system/etcd-sync-ignore-text sync-prefix-file.txt /a > b; mark b; }\n"

static const char *member(json_t *report, const char *list, size_t index, const char *name)
{
    json_t *item = json_array_get(json_object_get(report, list), index);
    const char *text = json_string_value(json_object_get(item, name));
    return text ? text : "";
}

static void layers_are_listed_in_order(void **state)
{
    (void)state;
    struct outcome got = shell_expect(
        0, FUNCTIONS
        "export SOURCE_DATE_EPOCH=1767225600\n"
        "{ baseline; cm z/late sync-prefix-file.txt /z > s; mark s\n"
        "cm z/first sync-prefix-file.txt /y 10 > s; mark s; } | syncrules status - --strict");
    assert_contains(got.out, "    1  z/first                                            10      1  "
                             "accepted  2026-01-01T00:00:00Z\n"
                             "    2  cpaas-system/etcd-sync-ignore-text (baseline)       0      1  "
                             "accepted  2026-01-01T00:00:00Z\n"
                             "    3  z/late ");
}

static void each_symptom_has_its_cause_and_next_command(void **state)
{
    (void)state;
    static const struct {
        const char *script, *options;
        int status;
        const char *code, *cause, *command;
    } rows[] = {
        {"cm z/a typo x > s; mark s", "", 1, "rejected", "unknown data key",
         "kubectl -n z edit configmap a"},
        {"cm z/a typo x > s; mark s", "--previous old/snapshot.json", 0, "rejected",
         "unknown data key", "edit"},
        {"sed s/accepted/rejected/ good", "", 1, "rejected", "the status says", "edit"},
        {"cm z/a ignore-prefix-file.txt /a/b > s; mark s", "", 0, "layer-order",
         "cpaas-system/etcd-sync-ignore-text comes first", "syncrules explain /a/b --rules dump"},
        {"cm z/a sync-prefix-file.txt /z", "", 0, "no-status", "RBAC",
         "kubectl -n cpaas-system logs deploy/etcd-sync"},
        {"cm z/a sync-prefix-file.txt /z", "--strict", 1, "no-status", "watcher", "logs"},
        {"true", "--previous old/snapshot.json", 0, "still-in-effect", "was deleted",
         "kubectl get"},
        {"sed s,/z,/y, good", "", 0, "stale", "the data has changed", "logs"},
        {"sed 's,/weight\":\"0,/weight\":\"3,' good", "", 0, "stale", "was 0 and is now 3", "logs"},
        {"sed 's/\"uid\"/\"deletionTimestamp\":\"2026-01-01T00:00:00Z\",&/' good", "", 0,
         "terminating", "finalizers", "get configmap a"},
        {"sed 's/\"uid\"/\"creationTimestamp\":\"9000-01-01T00:00:00Z\",&/' good", "", 0, "stale",
         "a backup", "logs"},
        {"sed 's/accepted/rejected/; s,\"labels\":{,&\"argocd.argoproj.io/instance\":\"a\"\\,,' "
         "good",
         "", 1, "rejected", "the status says", "get configmap a"},
        {"sed s/true/no/ good", "", 0, "stale", "the label was removed", "kubectl get"},
        {"sed 's,/z,/y,; s/sr1://' good", "--strict", 0, "", "", ""},
        {"sed 's/sr1://; s/\"uid\"/\"managedFields\":[{\"time\":\"9000-01-01T00:00:00Z\","
         "\"fieldsV1\":{\"f:data\":{}}}],&/' good",
         "", 0, "stale", "written at 9000-01-01", "logs"},
        {"cat good", "--baseline no/such", 0, "no-baseline", "label selector", "kubectl get"},
    };
    shell_expect(0, FUNCTIONS "cm z/a sync-prefix-file.txt /z > s; mark s > good; baseline > base\n"
                              "syncrules compile good base -o old");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *report = test_json(shell_expect(rows[i].status,
                                                FUNCTIONS "{ cat base; %s; } > dump\n"
                                                          "syncrules status dump --format json %s",
                                                rows[i].script, rows[i].options)
                                       .out);
        assert_int_equal(json_array_size(json_object_get(report, "diagnoses")), *rows[i].code != 0);
        assert_string_equal(member(report, "diagnoses", 0, "code"), rows[i].code);
        assert_contains(str_of(member(report, "diagnoses", 0, "cause")), rows[i].cause);
        assert_contains(str_of(member(report, "diagnoses", 0, "command")), rows[i].command);
    }
}

static void a_product_goes_through_the_plan(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"base", "not applied", "z/p-rules is not in the cluster"},
        {"base out/products", "applied", "has no status yet"},
        {"base marked", "accepted", "still in the baseline"},
        {"marked", "accepted", "cannot be seen"},
        {"cleaned marked", "cleaned up", ""},
        {"cleaned more", "cleaned up", "has '/x'"},
        {"cleaned", "retired", "z/p-rules is not in the cluster"},
        {"half", "drifted", "1 of its 2 rules has left the baseline, and z/p-rules is not"},
        {"half marked", "drifted", "1 of its 2 rules has left"},
        {"base fewer", "drifted", "lacks '/p/2'"},
        {"base more", "drifted", "has '/x'"},
        {"base heavier", "drifted", "has weight 7, not the plan's 0"},
    };
    test_write("products.yaml", STR("products:\n  p:\n    namespace: z\n    prefixes: [/p/]\n"));
    test_write(
        "base",
        STR("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: base, namespace: kube-system}\n"
            "data:\n  sync-prefix-file.txt: |\n    /a\n    /p/1\n    /p/2\n"));
    shell_expect(0, FUNCTIONS
                 "syncrules migrate base --products products.yaml -o out\n"
                 "cp out/baseline/* cleaned; grep -v /p/1 base > half\n"
                 "cm z/p-rules sync-prefix-file.txt '/p/2\\\\n/p/1' > s; mark s > marked\n"
                 "cm z/p-rules sync-prefix-file.txt /p/1 > fewer; sed 's,/p/1,&\\\\n/x,' s > more\n"
                 "sed 's/\"0\"/\"7\"/' s > heavier");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *report =
            test_json(shell_expect(!strcmp(rows[i][1], "drifted") || !strcmp(rows[i][1], "retired"),
                                   "syncrules status %s --plan out --format json", rows[i][0])
                          .out);
        assert_string_equal(member(report, "products", 0, "progress"), rows[i][1]);
        assert_contains(str_of(member(report, "products", 0, "detail")), rows[i][2]);
    }
    assert_contains(shell_expect(0, "syncrules status cleaned marked --plan out").out,
                    "p        cleaned up\n");
    shell_expect(0, "syncrules status cleaned --plan out --accept retired");
    assert_contains(shell_expect(2, "syncrules status base --plan absent").err,
                    "give the whole folder");
}

static void a_baseline_elsewhere_is_not_taken_for_a_leftover(void **state)
{
    (void)state;
    struct outcome got = shell_expect(
        2, FUNCTIONS "cm kube-system/etcd-sync-ignore-text sync-prefix-file.txt /a > b\n"
                     "cm z/a sync-prefix-file.txt /z > s\n"
                     "{ mark b | sed s/true/no/; mark s; } >dump; syncrules status dump");
    assert_contains(got.err, "--baseline kube-system/etcd-sync-ignore-text");
    got = shell_expect(0, "syncrules status dump --accept baseline-elsewhere");
    assert_contains(got.out, "[no-baseline]");
    assert_lacks(got.out, "delete it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(layers_are_listed_in_order),
        TEST(each_symptom_has_its_cause_and_next_command),
        TEST(a_product_goes_through_the_plan),
        TEST(a_baseline_elsewhere_is_not_taken_for_a_leftover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
