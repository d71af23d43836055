/* The way back: what rollback calls safe, what it holds back, and where the lines return to. */
#include "support/rollout.h"

#define CLEANED "cp $CHART original; clean zeta --cluster east; upgrade east\n"
#define RESTORE "rollback zeta --cluster east --format patch >.patch; git -C repo apply <.patch\n"
/* A stranger that may be asked between alpha and the baseline. */
#define BETA_REJECTED "sed 's/zeta/beta/; s/accepted/rejected/' east/zeta.yaml >west/beta.yaml\n"
#define DELETE "kubectl -n zeta delete configmap zeta-rules --ignore-not-found\n"

/* The kubectl commands that the script would run. */
static struct str due(struct outcome outcome)
{
    test_write("back.sh", outcome.out);
    return shell_expect(
               0, "kubectl() { printf \"%%s\\n\" \"kubectl $*\"; }; git() { :; }; . ./back.sh")
        .out;
}

static void before_a_clean_up_each_way_is_open(void **state)
{
    (void)state;
    rollout_start();
    assert_str(due(rollout(0, "rollback zeta --cluster east")), DELETE);
    assert_str(due(rollout(0, "rollback zeta --cluster east --way unlabel")),
               "kubectl -n zeta label configmap zeta-rules etcd-sync.cpaas.io/enabled-\n");
    assert_contains(due(rollout(0, "rollback zeta --cluster east --way restore")),
                    "\"path\":\"/data\",\"value\":{}}]");
}

static void after_a_clean_up_the_lines_come_back_first(void **state)
{
    (void)state;
    rollout_start();
    struct outcome first = rollout(0, CLEANED "cp -R east west; rollback zeta --cluster east");
    assert_str(due(first), "");
    assert_contains(first.out, "#   " DELETE);
    rollout(0, "sh back.sh; commit; cmp $CHART original");

    assert_str(due(rollout(0, "rollback zeta --cluster east")), "");
    struct outcome half = rollout(0, "upgrade east; rollback zeta --cluster east --cluster west");
    assert_str(due(half), "");
    assert_contains(half.out, "NOT YET: the live baseline of west lacks 3 of the rules");
    assert_str(due(rollout(0, "upgrade west; rollback zeta --cluster east --cluster west")),
               DELETE);
}

static void what_is_not_known_is_not_safe(void **state)
{
    (void)state;
    static const struct {
        int status;
        const char *script, *said;
    } rows[] = {
        {0, "rollback zeta", "no --cluster was given"},
        {0, "syncrules rollback --plan out --product zeta --cluster west", "no chart was given"},
        {1, "rm west/baseline.yaml; rollback zeta --cluster west", "shows no accepted baseline"},
        {1, BETA_REJECTED "rollback alpha --cluster west", "is rejected"},
        {1, "edit west/zeta.yaml s/theirs/sr1:0/; rollback zeta --cluster west",
         "is newer than its status"},
        {1,
         "edit west/baseline.yaml '/^metadata/a\\  annotations: {etcd-sync.cpaas.io/status: "
         "accepted, etcd-sync.cpaas.io/observed-hash: \"sr1:0\"}'; rollback zeta --cluster west",
         "is newer than its status"},
        {0, "clean zeta --cluster west; rollback zeta --cluster west", "the chart lacks the rules"},
    };
    rollout_start();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome outcome =
            rollout(rows[i].status,
                    str_printf(test_arena, "rm -rf west; cp -R east west\n%s", rows[i].script).ptr);
        assert_contains(outcome.out, rows[i].said);
        assert_str(due(outcome), "");
        if (rows[i].status)
            assert_lacks(outcome.out, "Proved");
    }
    assert_str(due(rollout(3, "rollback alpha --cluster east --budget 1")), "");
}

static void an_unknown_layer_blocks_only_where_it_can_matter(void **state)
{
    (void)state;
    rollout_start();
    assert_str(due(rollout(0, "cp -R east west\n" BETA_REJECTED "rollback zeta --cluster west")),
               DELETE);
    assert_contains(due(rollout(0, "rollback alpha --cluster west --accept unknown-layer")),
                    "delete configmap alpha-rules");
}

static void a_broken_configmap_goes_only_once_its_version_is_known(void **state)
{
    (void)state;
    rollout_start();
    assert_str(due(rollout(1, "syncrules compile east -o last >/dev/null\n"
                              "edit east/zeta.yaml s/sync-prefix/sync-start/\n"
                              "rollback zeta --cluster east")),
               "");
    assert_str(due(rollout(0, "rollback zeta --cluster east --previous last/snapshot.json")),
               DELETE);
}

static void the_way_back_goes_through_the_owner(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"/^  annotations:/a\\    meta.helm.sh/release-name: z", "the Helm release z"},
        {"/^  annotations:/a\\    argocd.argoproj.io/tracking-id: app:/ConfigMap:zeta/zeta-rules",
         "the Argo CD application app"},
        {"/^  labels:/a\\    kustomize.toolkit.fluxcd.io/name: apps",
         "the Flux Kustomization apps"},
        {"/^metadata:/a\\  managedFields: [{manager: argocd-controller}]",
         "the Argo CD application"},
    };
    rollout_start();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome outcome =
            rollout(0, str_printf(test_arena,
                                  "rm -rf west; cp -R east west; edit west/zeta.yaml '%s'\n"
                                  "rollback zeta --cluster east --cluster west",
                                  rows[i][0])
                           .ptr);
        assert_contains(
            outcome.out,
            str_printf(test_arena, "DO THIS NOW: zeta/zeta-rules belongs to %s", rows[i][1]).ptr);
        assert_lacks(outcome.out, "kubectl -n");
    }
    struct outcome edited = rollout(1, "echo '  sync-equal-file.txt: /new' >>west/zeta.yaml\n"
                                       "rollback zeta --cluster west");
    assert_contains(edited.out, "Revert the edits of zeta/zeta-rules through the Argo CD");
    assert_lacks(edited.out, "kubectl replace");
}

static void each_site_has_its_own_name_for_it(void **state)
{
    (void)state;
    rollout_start();
    assert_str(due(rollout(0, "cp -R east west; edit west/zeta.yaml 's/name: /&prod-/'\n"
                              "rollback zeta --cluster east --cluster west")),
               DELETE "kubectl -n zeta delete configmap prod-zeta-rules --ignore-not-found\n");
}

static void a_later_rule_is_not_lost_in_silence(void **state)
{
    (void)state;
    rollout_start();
    struct outcome outcome = rollout(1, "echo '  sync-equal-file.txt: /new' >>east/zeta.yaml\n"
                                        "rollback zeta --cluster east");
    assert_str(due(outcome), "");
    assert_contains(outcome.out, "NOT SAFE, replication depends on it: on east, a put of \"/new\" "
                                 "turns from sync, by sync-equal-file.txt /new (zeta/zeta-rules), "
                                 "to ignore, by no rule, when zeta/zeta-rules is taken back");
    assert_contains(outcome.out, "kubectl replace -k out/products/zeta");
}

static void a_deletion_that_came_too_early_is_named(void **state)
{
    (void)state;
    rollout_start();
    struct outcome outcome =
        rollout(1, CLEANED "rm east/zeta.yaml\nrollback zeta --cluster east --format patch");
    assert_int_equal(outcome.out.len, 0);
    assert_contains(outcome.err, "[rules-lost]");
    assert_contains(outcome.err, "turns from ignore, by no rule, to sync");
}

static void a_site_that_cannot_take_the_chart_stops_it(void **state)
{
    (void)state;
    rollout_start();
    struct outcome outcome =
        rollout(1, "cp -R east west; rm west/alpha.yaml; clean alpha --cluster east\n" CLEANED
                   "rollback zeta --cluster west --format patch");
    assert_int_equal(outcome.out.len, 0);
    assert_contains(outcome.err, "restoring the baseline would change replication: on west");
}

static void an_earlier_round_is_kept(void **state)
{
    (void)state;
    rollout_start();
    rollout(0, CLEANED "edit $CHART '/events/a\\    /registry/zeta.io/it'\\''s \"new\"/'\n"
                       "commit; upgrade east\n"
                       "syncrules migrate --repo repo --products products.yaml --with east -o out");
    assert_contains(rollout(1, "cleanup zeta --cluster east").err, "as an earlier round left it");
    rollout(0, "cp east/zeta.yaml earlier.yaml; apply east zeta; cleanup zeta --cluster east");

    assert_str(due(rollout(1, "rollback zeta --cluster east --way delete")), "");
    struct str command = due(rollout(0, "rollback zeta --cluster east"));
    json_t *patch = test_json(str_from(command, str_find(command, STR("[{"))));
    json_t *data = json_object_get(json_array_get(patch, 1), "value");
    assert_int_equal(json_object_size(data), 3);
    assert_string_equal(json_string_value(json_object_get(data, "ignore-prefix-file.txt")),
                        "/registry/zeta.io/runs/\n");
}

static void lines_return_among_later_edits(void **state)
{
    (void)state;
    static const char *const edits[] = {
        "1i# A new first line",
        "/events/a\\    /registry/pods/",
        "s/# platform/# the platform team/",
        "s|^    /registry/alpha.io/covered/|    {{- if .Values.mesh }}\\n&\\n    {{- end }}|",
        "s/$/\\r/",
    };
    rollout_start();
    rollout(0, CLEANED "git -C repo tag cleaned");
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        rollout(0,
                str_printf(test_arena,
                           "git -C repo reset -q --hard cleaned; edit $CHART '%s'; commit\n" RESTORE
                           "sed '%s' original | diff - $CHART",
                           edits[i], edits[i])
                    .ptr);
}

static void lines_return_to_a_file_that_was_reshaped(void **state)
{
    (void)state;
    static const char *const edits[] = {
        "/ignore-equal/d",
        "s/ignore-equal.txt: |/ignore-equal.txt: \"\"/",
        "s/^    /      /",
    };
    rollout_start();
    rollout(0, "git -C repo tag original; clean alpha --cluster east; git -C repo tag cleaned");
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        rollout(0, str_printf(
                       test_arena,
                       "git -C repo reset -q --hard cleaned; edit $CHART '%s'; commit\n"
                       "rollback alpha --format patch >.patch; git -C repo apply <.patch\n"
                       "commit; cd repo\n"
                       "syncrules diff chart:original:chart chart:HEAD:chart --accept as-rendered",
                       edits[i])
                       .ptr);
}

static void a_chart_that_needs_helm_comes_back_too(void **state)
{
    (void)state;
    rollout_start_with("upgrade east; edit $CHART 's|/registry/namespaces/|{{ lower \"&\" }}|'",
                       "--rendered east/baseline.yaml");
    rollout(0, "cp $CHART original; cp -R east west\n"
               "clean zeta --cluster east --rendered east/baseline.yaml\n"
               "edit east/baseline.yaml /zeta/d\n"
               "rollback zeta --cluster east --rendered east/baseline.yaml --branch back\n"
               "git -C repo checkout -q back; cmp $CHART original");
}

static void a_dump_in_json_comes_back_too(void **state)
{
    (void)state;
    rollout_start();
    test_write("dump.json",
               STR("{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"name\":"
                   "\"etcd-sync-ignore-text\",\"namespace\":\"cpaas-system\"},\"data\":{"
                   "\"sync-prefix-file.txt\":\"/registry/zeta.io/\\n/registry/secrets/\\n\"}}"));
    rollout(0, "syncrules migrate dump.json --products products.yaml -o fresh; rm -r out east/*\n"
               "mv fresh out; cp dump.json east/baseline.json; cp dump.json original.json\n"
               "apply east zeta; set -- --plan out --product zeta --cluster east dump.json\n"
               "for change in '' s/secrets/pods/; do\n"
               "    syncrules cleanup \"$@\" >.patch; git apply .patch\n"
               "    sed -i \"$change\" dump.json original.json\n"
               "    syncrules rollback \"$@\" ${change:+--accept hot-fix} >back.sh\n"
               "    sh back.sh; cmp dump.json original.json\n"
               "done");
}

static void a_hot_fix_is_named_before_the_upgrade(void **state)
{
    (void)state;
    rollout_start();
    struct outcome outcome =
        rollout(1, CLEANED "edit east/baseline.yaml /events/d; rollback zeta --cluster east");
    assert_contains(outcome.err, "[hot-fix]");
    assert_str(due(outcome), "");
    assert_contains(rollout(0, "rollback zeta --cluster east --accept hot-fix").out, "diff --git");
}

static void json_says_what_is_ready(void **state)
{
    (void)state;
    rollout_start();
    json_t *report =
        test_json(rollout(0, CLEANED "rollback zeta --cluster east --format json").out);
    json_t *restore = json_object_get(report, "restore"), *ways = json_object_get(report, "ways");
    assert_int_equal(json_array_size(json_object_get(restore, "rules")), 3);
    assert_int_equal(json_array_size(ways), 3);
    assert_true(json_is_false(json_object_get(json_array_get(ways, 0), "ready")));

    test_write("back.patch", str_of(json_string_value(json_object_get(restore, "patch"))));
    report = test_json(rollout(0, "git -C repo apply <back.patch; commit; upgrade east\n"
                                  "rollback zeta --cluster east --format json")
                           .out);
    ways = json_object_get(report, "ways");
    assert_true(json_is_true(json_object_get(json_array_get(ways, 0), "ready")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(before_a_clean_up_each_way_is_open),
        TEST(after_a_clean_up_the_lines_come_back_first),
        TEST(what_is_not_known_is_not_safe),
        TEST(an_unknown_layer_blocks_only_where_it_can_matter),
        TEST(a_broken_configmap_goes_only_once_its_version_is_known),
        TEST(the_way_back_goes_through_the_owner),
        TEST(each_site_has_its_own_name_for_it),
        TEST(a_later_rule_is_not_lost_in_silence),
        TEST(a_deletion_that_came_too_early_is_named),
        TEST(a_site_that_cannot_take_the_chart_stops_it),
        TEST(an_earlier_round_is_kept),
        TEST(lines_return_among_later_edits),
        TEST(lines_return_to_a_file_that_was_reshaped),
        TEST(a_chart_that_needs_helm_comes_back_too),
        TEST(a_dump_in_json_comes_back_too),
        TEST(a_hot_fix_is_named_before_the_upgrade),
        TEST(json_says_what_is_ready),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
