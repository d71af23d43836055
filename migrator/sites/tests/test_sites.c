/* migrate, status and check on sites that differ from the chart and from each other. */
#include "support/rollout.h"

#define WEST "rm east/alpha.yaml east/zeta.yaml; cp -R east west\n"
#define MIGRATE "syncrules migrate --repo repo --products products.yaml -o out "
#define BOTH "--cluster east --cluster west"
#define OWN_LINE "edit west/baseline.yaml '/leases/a\\    /registry/alpha.io/tests/'\n"
#define CLEANED "clean zeta --cluster east; upgrade east\n"
#define NEW_LINE "edit $CHART '/events/a\\    /registry/zeta.io/new/'; commit; upgrade east\n"

#define STRANGER(site, ns, rule)                                                        \
    "printf '%s\\n' 'apiVersion: v1' 'kind: ConfigMap' 'metadata:' '  name: rules' "    \
    "'  namespace: " ns "' '  labels: {etcd-sync.cpaas.io/enabled: \"true\"}' 'data:' " \
    "'  ignore-prefix-file.txt: " rule "' >" site "/other.yaml\n"

struct row {
    const char *name, *script;
    int status;
    const char *said, *also_said; /* on stdout or stderr */
};

static const struct row plans[] = {
    {"a site's own line", WEST OWN_LINE MIGRATE BOTH "; cat out/plan.json", 0,
     "\"bypasses-site-line\"",
     "/registry/alpha.io/tests/ (cpaas-system/etcd-sync-ignore-text on the site west, line 18)"},
    {"the same through --with", WEST OWN_LINE MIGRATE "--with east --with west; cat out/plan.json",
     0, "\"bypasses-site-line\"", "layers of 2 sites: east, west"},
    {"and the plan then passes the gates",
     WEST OWN_LINE MIGRATE BOTH
     "; syncrules status east west --plan out\n"
     "for s in east west; do apply $s alpha; apply $s zeta; done; cleanup alpha,zeta " BOTH,
     0, "proved for 2 sites"},
    {"a value that repeats a line of the chart",
     "edit $CHART '$a\\  ignore-kvs-file.txt: /registry/zeta.io/ token'; commit; upgrade "
     "east\n" WEST "edit west/baseline.yaml '/covered/a\\    /registry/zeta.io/'\n" MIGRATE BOTH
     "; cat out/plan.json",
     0, "on the site west"},
    {"a line that a site lacks",
     WEST "edit west/baseline.yaml /runs/d; edit west/baseline.yaml '/own$/d'\n" MIGRATE BOTH
          "; cat out/plan.json",
     0, "\"site-lacks-line\"", "The site west lacks ignore-equal.txt"},
    {"a site's own pre-sync line",
     WEST "edit west/baseline.yaml '$a\\    /registry/last/'\n" MIGRATE BOTH "; cat out/plan.json",
     0, "pre-sync list of the site west at /registry/last/"},
    {"a layer of one site",
     WEST STRANGER("west", "beta", "/registry/alpha.io/x/") MIGRATE BOTH "; cat out/plan.json", 0,
     "beta/rules on the site west"},
    {"one site's line does not meet another's layer",
     WEST OWN_LINE STRANGER("east", "a", "/registry/x/") MIGRATE BOTH "; cat out/plan.json", 0,
     "\"ownLines\": 1"},
    {"what is assumed of sites that were given",
     WEST STRANGER("west", "beta", "/registry/x/") MIGRATE BOTH, 0, "Accepted as-rendered",
     "These sites are still as their dumps show: east, west."},
    {"--assume holds", WEST MIGRATE BOTH " --assume mesh=true", 0},
    {"a site lacks what is assumed",
     WEST "edit west/baseline.yaml /mesh/d\n" MIGRATE BOTH " --assume mesh=true", 2,
     "west: error: --assume takes mesh to be true", "[assumption-contradicted]"},
    {"a site has what is assumed away",
     "edit $CHART /range/,/end/d; commit\n" WEST MIGRATE "--with west --assume mesh=false", 2,
     "has '/registry/secrets/mesh/'"},
    {"no baseline", "rm east/baseline.yaml\n" MIGRATE "--cluster east", 2, "[no-baseline]"},
    {"a baseline elsewhere",
     "edit east/baseline.yaml s/namespace:.cpaas/namespace:\\ kube/\n" MIGRATE "--with east", 2,
     "[baseline-elsewhere]"},
    {"an old dump will do for a plan, but not for its gate",
     "touch -d 2026-01-01T12:00:00Z east/*\n" MIGRATE
     "--cluster east; syncrules status east --plan out",
     1, "Proved", "[old-dump]"},
    {"a time that is none",
     MIGRATE "; apply east alpha; edit east/alpha.yaml s/2026-01-01T/noon/; syncrules status east "
             "--plan out",
     1, "[unreadable-time]"},
};

static const struct row rounds[] = {
    {"on a source that etcd-sync rejected",
     "edit east/zeta.yaml s/accepted/rejected/\n" MIGRATE "--cluster east --skip-rejected", 1,
     "nothing that replaces it can be proved"},
    {"on one that is newer than its status",
     "edit east/zeta.yaml s/theirs/sr1:0/\n" MIGRATE "--with east", 1, "[unknown-layer]"},
    {"on one that we reject, whose version is known",
     CLEANED NEW_LINE
     "syncrules compile east -o last; edit east/zeta.yaml s/sync-prefix/wrong/\n" MIGRATE
     "--cluster east --previous last/snapshot.json; cat out/products/zeta/configmap.yaml",
     0, "    /registry/zeta.io/\n"},
    {"beside a bystander that is skipped",
     STRANGER("east", "b", "/x") "edit east/other.yaml s/ignore-prefix/wrong/\n" MIGRATE
                                 "--cluster east --skip-rejected; cat out/plan.json",
     0, "What is in force of b/rules is unknown"},
    {"on one that is terminating",
     CLEANED NEW_LINE
     "edit east/zeta.yaml '/^metadata:/a\\  deletionTimestamp: \"2026-01-02T00:00:00Z\"'\n" MIGRATE
     "--cluster east",
     1, "[not-proved]"},
    {"on a renamed one",
     CLEANED NEW_LINE "edit east/zeta.yaml 's/name: /&prod-/'; rm -r out\n" MIGRATE
                      "--cluster east; cat out/products/zeta/configmap.yaml",
     0, "[renamed]", "    /registry/zeta.io/runs/\n"},
    {"with a site that is a round behind",
     "cp -R east west; rm west/zeta.yaml\n" CLEANED NEW_LINE MIGRATE BOTH, 0},
    {"with one that has lost the last round",
     CLEANED NEW_LINE "cp -R east west; rm west/zeta.yaml\n" MIGRATE "--with east --with west", 1,
     "west: error: the plan is not proved"},
    {"with sites whose teams disagree",
     "cp -R east west; echo '  sync-equal-file.txt: /new' >>west/zeta.yaml\n" MIGRATE BOTH, 1,
     "east: error: the plan is not proved for this site"},
};

#define STATUS "syncrules status --plan out "
#define BETA(status)                                            \
    "rm east/alpha.yaml; sed 's/zeta/beta/; s/accepted/" status \
    "/' east/zeta.yaml >east/beta.yaml\n"
#define REPEAT "edit east/baseline.yaml '/leases/a\\    /registry/zeta.io/runs/'\n"

static const struct row applies[] = {
    {"two sites", WEST "apply east zeta\n" STATUS "east west", 0,
     "PRODUCT  east                               west\n"
     "alpha    not applied, proved safe to apply  not applied, proved safe to apply\n"
     "zeta     accepted                           not applied, proved safe to apply\n"},
    {"a line that the plan never saw", WEST OWN_LINE STATUS BOTH, 1, "not applied, UNSAFE to apply",
     "west: error: applying alpha here would change replication: a put of "
     "\"/registry/alpha.io/tests/x\" turns from ignore"},
    {"which is no matter for another product", WEST OWN_LINE STATUS BOTH " --product zeta", 0},
    {"in JSON", WEST OWN_LINE STATUS BOTH " --format json", 1,
     "\"apply\":{\"result\":\"different\"", "\"site\":\"west\""},
    {"one that was applied without asking", "cp -R east west\n" OWN_LINE STATUS BOTH, 1,
     "west: error: with the ConfigMaps of alpha", "[already-changed]"},
    {"and that is meant", "cp -R east west\n" OWN_LINE STATUS BOTH " --accept already-changed", 0},
    {"over an edit",
     "echo '  sync-equal-file.txt: /new' >>east/zeta.yaml\n" STATUS "east --product zeta", 1,
     "[unsafe-apply]"},
    {"over a rejected source",
     "edit east/zeta.yaml s/accepted/rejected/\n" STATUS "east --product zeta --skip-rejected", 1,
     "[unknown-layer]"},
    {"beside one that cannot matter",
     "rm east/alpha.yaml; edit east/zeta.yaml s/accepted/rejected/\n" STATUS "east --skip-rejected",
     0, "proved safe to apply"},
    {"beside one that may be asked before the baseline",
     BETA("rejected") STATUS "east --skip-rejected", 1, "applying is UNPROVED"},
    {"without the baseline", "rm east/alpha.yaml east/baseline.yaml\n" STATUS "east", 1,
     "shows no accepted baseline"},
    {"out of budget", WEST STATUS "east --budget 1", 3, "[undecided]"},
    {"renamed", "edit east/zeta.yaml 's/name: /&prod-/'\n" STATUS "east", 0, "zeta     accepted"},
    {"into another place in the order",
     "edit east/zeta.yaml 's/namespace: zeta/namespace: a/'\n"
     "edit east/baseline.yaml '/leases/a\\    /registry/zeta.io/x/'\n! cleanup zeta --cluster "
     "east\n" STATUS "east",
     1, "under this site's names", "[unsafe-rename]"},
    {"an edit after the clean-up", CLEANED "edit east/zeta.yaml /runs/d\n" STATUS "east", 0,
     "zeta     cleaned up", "zeta: zeta/zeta-rules lacks"},
    {"values that repeat a moved line", CLEANED REPEAT STATUS "east", 0, "zeta     cleaned up",
     "zeta: the baseline repeats 1 of its rules"},
    {"unless that line then decides",
     CLEANED REPEAT
     "edit east/zeta.yaml '/runs/d; /ignore-prefix/d; s,zeta.io/$,&a/,'\n"
     "edit east/baseline.yaml '/covered/d; s,^    /registry/secrets/$,    /registry/,'\n" STATUS
     "east",
     1, "zeta     drifted"},
    {"or no list could have printed it",
     CLEANED "edit east/baseline.yaml '/covered/a\\    /registry/zeta.io/'\n" STATUS "east", 1,
     "2 of its 3 rules have left"},
    {"beside a status that we do not know", BETA("failed") STATUS "east", 1,
     "has the status 'failed'", "[unknown-layer]"},
    {"a hot-fix, with no chart at hand",
     "edit east/baseline.yaml '/events/a\\    /registry/pods/'\n" STATUS "east", 1, "[hot-fix]"},
    {"a retired product", CLEANED "rm east/zeta.yaml\n" STATUS "east", 1, "zeta     retired",
     "[retired]"},
    {"on purpose", CLEANED "rm east/zeta.yaml\n" STATUS "east --accept retired", 0},
    {"which must not come back unseen", CLEANED "rm east/zeta.yaml\n" STATUS "east --product zeta",
     1, "[unsafe-apply]"},
    {"--product without a plan", "syncrules status east --product zeta", 2, "needs --plan"},
};

#define MINE "mkdir -p mine; cp out/products/zeta/configmap.yaml mine/zeta.yaml\n"

static const struct row checks[] = {
    {"an edit replaces the live version",
     MINE "edit east/zeta.yaml s/sync-prefix/wrong/\n"
          "syncrules check mine --with east >said 2>&1; ! grep ^east/ said",
     0},
    {"and is linted among the others",
     MINE "echo '  sync-equal-file.txt: /registry/events/a/b' >>mine/zeta.yaml\n"
          "syncrules check mine --with east --strict",
     1, "mine/zeta.yaml", "/registry/events/"},
    {"what it does to them counts",
     STRANGER("mine", "a", "/registry/zeta.io/") "syncrules check mine --with east --strict", 1,
     "east/zeta.yaml"},
    {"diff says when the rules that it compares may not be in force",
     MINE "edit east/zeta.yaml s/accepted/rejected/\nsyncrules diff east/zeta.yaml mine", 3,
     "zeta/zeta-rules is rejected by its status", "[unknown-layer]"},
    {"and can take them as written",
     MINE "edit east/zeta.yaml s/accepted/rejected/\nsyncrules diff east/zeta.yaml mine --accept "
          "unknown-layer",
     0},
    {"what is in force there must be known",
     MINE "edit east/alpha.yaml s/sync-prefix/wrong/\nsyncrules check mine --with east", 1,
     "east/alpha.yaml"},
};

static void run_rows(const struct row *rows, size_t count)
{
    rollout_start();
    shell_expect(0, "mkdir .start; cp -R repo east out .start");
    for (const struct row *row = rows; row < rows + count; row++) {
        struct outcome outcome = rollout(
            row->status, str_printf(test_arena,
                                    "# %s\nrm -rf repo east west out mine; cp -R .start/* .\n"
                                    "mkdir mine\n{\n%s\n} 2>&1",
                                    row->name, row->script)
                             .ptr);
        if (!str_contains(outcome.out, str_of(row->said)) ||
            !str_contains(outcome.out, str_of(row->also_said)))
            test_fail("%s:\n%s", row->name, outcome.out.ptr);
    }
}

static void a_plan_holds_on_every_site(void **state)
{
    (void)state;
    run_rows(plans, COUNT_OF(plans));
}

static void a_later_round_builds_only_on_what_is_known(void **state)
{
    (void)state;
    run_rows(rounds, COUNT_OF(rounds));
}

static void status_gates_the_apply(void **state)
{
    (void)state;
    run_rows(applies, COUNT_OF(applies));
}

static void an_edit_is_checked_among_a_sites_layers(void **state)
{
    (void)state;
    run_rows(checks, COUNT_OF(checks));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_plan_holds_on_every_site),
        TEST(a_later_round_builds_only_on_what_is_known),
        TEST(status_gates_the_apply),
        TEST(an_edit_is_checked_among_a_sites_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
