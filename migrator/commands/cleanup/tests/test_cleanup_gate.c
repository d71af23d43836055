/* Each way in which cleanup's gate closes, and each near miss at which it must open. */
#include "support/rollout.h"

#define ZETA "cleanup zeta --cluster east"
#define ALPHA "cleanup alpha --cluster east"
#define WEST "cp -R east west\n"
#define BOTH ZETA " --cluster west"

/* A layer that the plan never saw, asked between the baseline and zeta. */
#define STRANGER(data_key, rule)                                                       \
    "printf '%s\\n' 'apiVersion: v1' 'kind: ConfigMap' 'metadata:' '  name: rules' "   \
    "'  namespace: other' '  labels: {etcd-sync.cpaas.io/enabled: \"true\"}' 'data:' " \
    "'  " data_key ": " rule "' >east/other.yaml\n"

#define WRITTEN_AT(time)                                                               \
    "edit east/zeta.yaml '/^metadata:/a\\  managedFields: [{manager: a, time: \"" time \
    "\", fieldsV1: {\"f:data\": {}}}]'\n"

#define META(file, line) "edit east/" file ".yaml '/^metadata:/a\\  " line "'\n"
#define DELETED "deletionTimestamp: \"2026-01-02T00:00:00Z\""
#define RESTORED "creationTimestamp: \"2026-01-02T12:00:00Z\""

#define OUR_HASH                                                       \
    "syncrules compile east -o last --status-dir patches >/dev/null\n" \
    "edit east/zeta.yaml s/theirs/$(grep -o 'sr1:[0-9a-f]*' patches/zeta.*)/\n"

#define BREAK_ALPHA                    \
    "syncrules compile east -o last\n" \
    "edit east/alpha.yaml s/ignore-equal/ignore-same/\n"

struct row {
    const char *name, *script;
    int status;
    const char *said, *unsaid; /* on stderr */
};

static const struct row statuses[] = {
    {"as planned", ZETA " --strict", 0, "3 lines of zeta can leave", "warning"},
    {"the plan's settings, repeated",
     ZETA " -n cpaas-system --baseline cpaas-system/etcd-sync-ignore-text", 0},
    {"another baseline", ZETA " --baseline kube-system/etcd-sync-ignore-text", 2,
     "[plan-mismatch]"},
    {"another separator", ZETA " --kvs-separator =", 2, "[plan-mismatch]"},
    {"not applied", "rm east/zeta.yaml\n" ZETA, 1, "zeta/zeta-rules is not in this cluster"},
    {"unlabelled", "edit east/zeta.yaml '/enabled/s/true/false/'\n" ZETA, 1, "lacks the label"},
    {"no status", "cp out/products/zeta/configmap.yaml east/zeta.yaml\n" ZETA, 1, "has no status"},
    {"marked rejected", "edit east/zeta.yaml s/accepted/rejected/\n" ZETA, 1, "[not-accepted]"},
    {"rejected under an old 'accepted', whatever --previous has",
     "syncrules compile east -o last\nedit east/zeta.yaml s/sync-prefix/sync-start/\n" ZETA
     " --previous last/snapshot.json",
     1, "zeta/zeta-rules is rejected"},
    {"no time", "edit east/zeta.yaml /processed-at/d\n" ZETA " --stable-for 0", 1, "[not-stable]"},
    {"a day by default", "SOURCE_DATE_EPOCH=1767311999\n" ZETA, 1, "take the dumps 1s later"},
    {"a day has passed", "SOURCE_DATE_EPOCH=1767312000\n" ZETA, 0},
    {"too young", ZETA " --stable-for 2d1h30m", 1, "take the dumps 1h30m later"},
    {"just old enough", ZETA " --stable-for 47h58m120s", 0},
    {"from the future", "SOURCE_DATE_EPOCH=1\n" ZETA " --stable-for 0", 1, "[not-stable]"},
    {"our hash, of other data", "edit east/zeta.yaml s/theirs/sr1:00/\n" ZETA, 1, "is stale"},
    {"our hash, of this data", OUR_HASH ZETA, 0},
    {"which outweighs a later write, as of a label",
     OUR_HASH WRITTEN_AT("2026-01-02T23:00:00Z") ZETA, 0},
    {"so does a snapshot, but the day starts again",
     "syncrules compile east -o last\n" WRITTEN_AT("2026-01-02T23:00:00Z") ZETA
     " --previous last/snapshot.json",
     1, "[not-stable]"},
    {"restored from a backup, with its status", OUR_HASH META("zeta", RESTORED) ZETA, 1,
     "came with a backup"},
    {"terminating", META("zeta", DELETED) ZETA, 1, "zeta/zeta-rules is terminating"},
    {"a dump of the first minute", "touch -d 2026-01-01T00:01:00Z east/*\n" ZETA, 1,
     "[not-stable]"},
    {"the same on stdin",
     "for f in east/*; do echo ---; cat $f; done >all; touch -d 2026-01-01T00:01:00Z all\ncleanup "
     "zeta --cluster - <all",
     1, "[not-stable]"},
    {"the same in git",
     "cp -R east repo; GIT_COMMITTER_DATE=2026-01-01T00:01:00Z; export GIT_COMMITTER_DATE; "
     "commit\ncleanup zeta --cluster git:HEAD:east",
     1, "[not-stable]"},
    {"a dump of a day ago that shows a whole day", "touch -d 2026-01-02T00:00:00Z east/*\n" ZETA,
     0},
    {"one of more than a day ago",
     "SOURCE_DATE_EPOCH=1767398401; touch -d 2026-01-02T00:00:00Z east/*\n" ZETA, 1, "[old-dump]"},
    {"which can be meant",
     "SOURCE_DATE_EPOCH=1767398401; touch -d 2026-01-02T00:00:00Z east/*\n" ZETA
     " --accept old-dump",
     0, "[old-dump]"},
    {"another source is newer than its status", "edit east/alpha.yaml s/theirs/sr1:00/\n" ZETA, 1,
     "version in force is unknown"},
    {"the baseline is terminating", META("baseline", DELETED) ZETA, 1, "[terminating]"},
    {"several products", ZETA " --product alpha --product zeta", 0, "7 lines of alpha and zeta"},
    {"of which one is not ready", "rm east/alpha.yaml\n" ZETA " --product alpha", 1,
     "[not-applied]"},
    {"under a namePrefix", "edit east/zeta.yaml 's/name: /&prod-/'\n" ZETA " --strict", 0},
    {"and from a release that left no mark",
     "edit east/zeta.yaml 's/name: /&prod-/; /migrated/d'\n" ZETA " --strict", 0},
    {"written after processing", WRITTEN_AT("2026-01-01T00:00:01Z") ZETA, 1, "[stale-status]"},
    {"written before processing", WRITTEN_AT("2026-01-01T00:00:00Z") ZETA, 0},
    {"no baseline", "rm east/baseline.yaml\n" ZETA, 1, "[no-baseline]"},
    {"an empty dump", "echo '{\"kind\":\"List\",\"items\":[]}' >none\ncleanup zeta --cluster none",
     1, "[no-baseline]"},
    {"another source is rejected", BREAK_ALPHA ZETA, 1, "version in force is unknown"},
    {"and --previous has it", BREAK_ALPHA ZETA " --previous last/snapshot.json", 0, "--previous"},
    {"another is marked rejected", "edit east/alpha.yaml s/accepted/rejected/\n" ZETA, 1,
     "[source-rejected]"},
    {"--previous shows a hazard that the dump hides",
     STRANGER("ignore-prefix-file.txt", "/registry/zeta.io/x") //
     "syncrules compile east -o last\nedit east/other.yaml s/ignore-prefix/wrong/\n" ZETA
     " --previous last/snapshot.json",
     1, "[unsafe-cut]"},
    {"undecided", ZETA " --budget 1", 3, "[undecided]"},
    {"closed and undecided", ZETA " --budget 1 --stable-for 9d", 1},
};

static const struct row proofs[] = {
    {"the other is not applied yet", "rm east/alpha.yaml\n" ZETA " --strict", 0},
    {"the other is cleaned in git alone", "clean alpha --cluster east\n" ZETA " --strict", 0},
    {"and a site lacks it", WEST "clean alpha --cluster east\nrm west/alpha.yaml\n" BOTH, 1,
     "west: error: this site cannot take the clean-ups"},
    {"or has never loaded it",
     WEST "clean alpha --cluster east\ncp out/products/alpha/configmap.yaml west/alpha.yaml\n" BOTH,
     1, "[site-behind]"},
    {"a clean-up that is not committed", ALPHA " >.patch; git -C repo apply <.patch\n" ZETA, 1,
     "[uncommitted]"},
    {"unless that is meant",
     ALPHA " >.patch; git -C repo apply <.patch\n" ZETA " --accept uncommitted", 0},
    {"a chart that would be rejected", "edit $CHART s/ignore-equal/ignore-same/\ncommit\n" ZETA, 1,
     "ignore-same"},
    {"sites at different stages",
     WEST "clean alpha --cluster east\nupgrade east\n" BOTH " --strict", 0, "2 sites"},
    {"the other was deleted after its clean-up",
     "clean alpha --cluster east\nupgrade east\nrm east/alpha.yaml\n" ZETA, 1, "[retired]"},
    {"on purpose",
     "clean alpha --cluster east\nupgrade east\nrm east/alpha.yaml\n" ZETA " --accept retired", 0},
    {"a site would lose rules with a terminating ConfigMap",
     "clean alpha --cluster east\n" META("alpha", DELETED) ZETA, 1, "[site-behind]"},
    {"which does no harm while the chart has them", META("alpha", DELETED) ZETA, 0,
     "[terminating]"},
    {"a stranger that is out of the way",
     STRANGER("ignore-prefix-file.txt", "/registry/pods/") ZETA, 0, "[no-status]"},
    {"a stranger that the cut lets decide",
     STRANGER("ignore-prefix-file.txt", "/registry/zeta.io/x") ZETA, 1,
     "cleaning up zeta would change replication: a put of \"/registry/zeta.io/x"},
    {"a stranger that reorders the pre-sync list",
     STRANGER("pre-sync-prefix-file.txt", "/registry/pods/") ZETA, 1, "pre-sync list changes"},
    {"a stranger that breaks a later step",
     STRANGER("ignore-prefix-file.txt", "/registry/zeta.io/x") ALPHA, 1, "[plan-outdated]"},
    {"the team added a rule",
     "edit east/zeta.yaml '/sync-prefix-file.txt: /{/pre-/!a\\    /registry/new.io/\n}'\n" ZETA, 0,
     "[drifted]"},
    {"the team dropped a rule that did nothing", "edit east/alpha.yaml /covered/d\n" ALPHA, 0,
     "[drifted]"},
    {"the team dropped a rule that the cut needs", "edit east/zeta.yaml /runs/d\n" ZETA, 1,
     "[unsafe-cut]"},
    {"the cut would take the last copy", "edit east/alpha.yaml '/own$/d'\n" ALPHA, 1,
     "[lost-rule]"},
    {"it was dropped from the chart too",
     "edit east/alpha.yaml '/own$/d'\nedit $CHART '/own$/d'\ncommit\n" ALPHA, 0, "[already-gone]"},
    {"a new line in git that would win",
     "edit $CHART '/^    .registry.secrets.$/a\\    /registry/zeta.io/runs/kept/'\ncommit\n" ZETA,
     1, "[unsafe-cut]"},
    {"the same under a switch that is off everywhere",
     "edit $CHART '/^    .registry.secrets.$/a\\    {{- if .Values.keep }}\\n"
     "    /registry/zeta.io/runs/kept/\\n    {{- end }}'\ncommit\n" ZETA,
     1, "keep is true"},
    {"the same under another reading",
     "edit $CHART '$a\\  sync-glob-file.txt: /registry/*runs*'\ncommit\n" ZETA, 1,
     "glob-crosses-slash"},
};

static const struct row hot_fixes[] = {
    {"a line added", "edit east/baseline.yaml '/events/a\\    /registry/pods/'\n" ZETA, 1,
     "has '/registry/pods/' in ignore-prefix-file.txt, and git has not: Helm 3's next upgrade "
     "drops this fix, and Helm 4's fails"},
    {"a data key added", "echo '  sync-equal-file.txt: /x' >>east/baseline.yaml\n" ZETA, 0,
     "[added-data-key]"},
    {"a line that may go",
     "edit east/baseline.yaml '/events/a\\    /registry/pods/'\n" ZETA " --accept hot-fix", 0,
     "[hot-fix]"},
    {"a line removed", "edit east/baseline.yaml /events/d\n" ZETA, 1, "lacks '/registry/events/'"},
    {"a line that the cut would let win",
     "edit east/baseline.yaml '/^    .registry.secrets.$/a\\    "
     "/registry/zeta.io/runs/kept/'\n" ZETA,
     1, "[unsafe-cut]"},
    {"pre-sync lines swapped", "edit east/baseline.yaml '/namespaces.$/{h;d}; /tasks/G'\n" ZETA, 1,
     "in another order"},
    {"a switch set otherwise", "edit east/baseline.yaml /mesh/d\n" ZETA " --strict", 0, NULL,
     "hot-fix"},
    {"the site's own values",
     "edit east/baseline.yaml '/leases/a\\    /registry/pods/'\n" ZETA " --strict", 0, NULL,
     "hot-fix"},
    {"a commit that is not released",
     "edit $CHART '/events/a\\    /registry/pods/'\ncommit\n" ZETA " --strict", 0,
     "[not-released]"},
};

static const struct row mistakes[] = {
    {"no cluster", "cleanup zeta", 2, "needs --cluster"},
    {"no such dump", "cleanup zeta --cluster nowhere", 2, "nowhere"},
    {"no such product", "cleanup zetta --cluster east", 2, "did you mean 'zeta'"},
    {"no unit", ZETA " --stable-for 24", 2, "--stable-for"},
    {"no number", ZETA " --stable-for 1hm", 2, "--stable-for"},
    {"too long", ZETA " --stable-for 9223372036854775807d", 2, "--stable-for"},
    {"snapshots and sites do not pair", ZETA " --previous a --previous b", 2, "2 --previous"},
    {"git and a file", ZETA " $CHART", 2, "a FILE is given too"},
};

static void run_rows(const struct row *rows, size_t count)
{
    rollout_start();
    shell_expect(0, "mkdir .start; cp -R repo east .start");
    for (const struct row *row = rows; row < rows + count; row++) {
        struct outcome outcome = rollout(
            row->status,
            str_printf(test_arena, "# %s\nrm -rf repo east west; cp -R .start/* .\n{\n%s\n}",
                       row->name, row->script)
                .ptr);
        bool has_patch = str_contains(outcome.out, STR("diff --git"));
        if (has_patch != (row->status == 0) ||
            (row->said && !str_contains(outcome.err, str_of(row->said))) ||
            (row->unsaid && str_contains(outcome.err, str_of(row->unsaid))))
            test_fail("%s:\n%s%s", row->name, outcome.out.ptr, outcome.err.ptr);
    }
}

static void the_status_must_be_a_steady_accepted(void **state)
{
    (void)state;
    run_rows(statuses, COUNT_OF(statuses));
}

static void the_proof_is_fresh(void **state)
{
    (void)state;
    run_rows(proofs, COUNT_OF(proofs));
}

static void the_live_baseline_is_held_to_git(void **state)
{
    (void)state;
    run_rows(hot_fixes, COUNT_OF(hot_fixes));
}

static void mistakes_are_not_a_closed_gate(void **state)
{
    (void)state;
    run_rows(mistakes, COUNT_OF(mistakes));
}

static void one_run_gives_every_reason(void **state)
{
    (void)state;
    rollout_start();
    struct outcome outcome =
        rollout(1, WEST "rm west/zeta.yaml west/baseline.yaml\n" //
                STRANGER("ignore-prefix-file.txt", "/registry/zeta.io/x") BOTH " --stable-for 3d");
    assert_int_equal(outcome.out.len, 0);
    assert_contains(outcome.err, "[not-stable]");
    assert_contains(outcome.err, "east: error: with the chart, cleaning up zeta");
    assert_contains(outcome.err, "west: error: zeta/zeta-rules is not in this cluster");
    assert_contains(outcome.err, "west: error: no live baseline");
}

static void nested_switches_are_no_hot_fix(void **state)
{
    (void)state;
    rollout_start_example();
    rollout(0, "edit east/baseline.yaml '/tekton.dev.taskruns.$/d; "
               "1,/sync-prefix-file/{/pipelineruns/d}'\n"
               "cleanup argocd --cluster east --strict");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_status_must_be_a_steady_accepted), TEST(the_proof_is_fresh),
        TEST(the_live_baseline_is_held_to_git),     TEST(mistakes_are_not_a_closed_gate),
        TEST(one_run_gives_every_reason),           TEST(nested_switches_are_no_hot_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
