/* Products with `ship: helm`, from the plan to the rollback. The chart is plain enough to be read
 * without Helm; scripts/e2e/product-charts.sh holds harder ones to Helm itself. */
#include "support/rollout.h"

#define MIGRATE "syncrules migrate --repo repo --products products.yaml -o out"

/* render FILE [SED]: what Helm would print, with the lines that SED deletes switched off.
 * site NAME [BASELINE-SED [PRODUCTS-SED]]: a site with the chart and both products. */
#define SITES                                                                         \
    "OFF='/if .Values.mesh/,/end/d' RED='s/{{ .Values.tenant }}/red/'\n"              \
    "echo 'tenant: red' >red.yaml\n"                                                  \
    "{ cat products.yaml; echo 'sites: {red: {values: [red.yaml]}}'; } >sites.yaml\n" \
    "RED_SITE='--products sites.yaml --cluster red=red'\n"                            \
    "render() { sed \"$2\" $1 | sed 's/{{ .Values.tenant }}/blue/; /{{/d'; }\n"       \
    "accepted() { sed '/io.weight:/{p; s/weight:.*/status: accepted/p\n"              \
    "    s/status:.*/processed-at: \"2026-01-01T00:00:00Z\"/p\n"                      \
    "    s/processed-at:.*/observed-hash: theirs/}'; }\n"                             \
    "site() {\n"                                                                      \
    "    mkdir -p $1; render $CHART \"$2\" >$1/baseline.yaml\n"                       \
    "    for t in out/products/*/chart/templates/*; do\n"                             \
    "        render $t \"$3\" | accepted >$1/${t##*/}\n"                              \
    "    done\n"                                                                      \
    "}\n"

static const char chart[] = "apiVersion: v1\n"
                            "kind: ConfigMap\n"
                            "metadata:\n"
                            "  name: etcd-sync-ignore-text\n"
                            "  namespace: cpaas-system\n"
                            "data:\n"
                            "  ignore-prefix-file.txt: |\n"
                            "    /registry/events/\n"
                            "    {{- if .Values.mesh }}\n"
                            "    /registry/mesh.io/runs/\n"
                            "    {{- end }}\n"
                            "  sync-prefix-file.txt: |\n"
                            "    /registry/namespaces/\n"
                            "    /registry/configmaps/{{ .Values.tenant }}/\n"
                            "    /registry/secrets/{{ .Values.tenant }}/auth-\n"
                            "    /registry/auth.io/\n"
                            "    /registry/later.io/\n"
                            "    {{- if .Values.mesh }}\n"
                            "    /registry/mesh.io/\n"
                            "    {{- end }}\n"
                            "  ignore-kvs-file.txt: |\n"
                            "    /registry/secrets/ token\n"
                            "    {{- if not .Values.keepReleases }}\n"
                            "    /registry/secrets/ release\n"
                            "    {{- end }}\n";

static void start(const char *options)
{
    test_write("repo/chart/Chart.yaml", STR("apiVersion: v2\nname: sync\nversion: 1.0.0\n"));
    test_write("repo/chart/values.yaml",
               STR("mesh: true\nkeepReleases: false\ntenant: blue\npassword: hunter2\n"));
    test_write("repo/chart/templates/sync-key-cm.yaml", str_of(chart));
    test_write("products.yaml", STR("accept: [kvs-guess, as-rendered]\nproducts:\n"
                                    "  auth: {namespace: auth, ship: helm, match: [/auth]}\n"
                                    "  mesh: {namespace: mesh, ship: helm, groups: [mesh.io]}\n"));
    rollout(0, "git init -q repo; commit");
    shell_expect(0, MIGRATE " %s", options);
}

static struct str output(const char *path)
{
    return test_read(test_path(str_printf(test_arena, "out/%s", path).ptr));
}

static void lines_and_guards_keep_their_conditions_and_values(void **state)
{
    (void)state;
    test_require_helm();
    start("--set mesh=false");
    assert_contains(output("products/auth/chart/templates/auth-rules.yaml"),
                    "  ignore-kvs-file.txt: |\n"
                    "    /registry/secrets/{{ .Values.tenant }}/auth- token\n"
                    "    {{- if not (.Values.keepReleases) }}\n"
                    "    /registry/secrets/{{ .Values.tenant }}/auth- release\n"
                    "    {{- end }}\n");
    assert_contains(output("products/auth/configmap.yaml"), "/registry/secrets/blue/auth- release");
    assert_lacks(output("baseline/sync-key-cm.yaml"), "mesh.io");

    /* The chart has the defaults, and configmap.yaml the values given. */
    assert_contains(output("products/mesh/chart/values.yaml"), "\nmesh: true\n");
    assert_lacks(output("products/mesh/chart/values.yaml"), "tenant");
    assert_contains(output("products/mesh/chart/templates/mesh-rules.yaml"), "/registry/mesh.io/");
    assert_lacks(output("products/mesh/configmap.yaml"), "/registry/mesh.io/");
    assert_contains(output("plan.json"), "the charts of auth, mesh the same values");
    shell_expect(1, "grep -r hunter2 out");
    shell_expect(0, "syncrules check out/products --strict");
}

static void without_ship_they_stay_and_say_how_to_move(void **state)
{
    (void)state;
    start("");
    shell_expect(0, "rm -r out; sed -i 's/ship: helm, //' products.yaml; " MIGRATE
                    "; test ! -e out/products/mesh -a ! -e out/products/auth/chart");
    assert_contains(output("plan.json"), "set ship: helm");
}

static void the_branch_holds_the_chart(void **state)
{
    (void)state;
    test_require_helm();
    start("--branches");
    shell_expect(0, "git -C repo checkout -q syncrules/auth\n"
                    "diff -r repo/rules/auth/chart out/products/auth/chart\n"
                    "test ! -e repo/rules/auth/kustomization.yaml");
}

static void each_site_has_its_own_values(void **state)
{
    (void)state;
    start("");
    rollout(0, SITES
            "site on; site off \"$OFF\" \"$OFF\"; site red \"$RED\" \"$RED\"\n"
            "syncrules status --cluster on --cluster off $RED_SITE --plan out --repo repo 2>said\n"
            "test ! -s said");
    assert_contains(rollout(3, "cleanup auth --cluster red").err, "[values-unknown]");
    rollout(0, SITES "for p in mesh auth; do clean $p --cluster on --cluster off $RED_SITE; done\n"
                     "cmp $CHART out/baseline/sync-key-cm.yaml");
}

static void other_values_are_found(void **state)
{
    (void)state;
    start("");
    struct str status =
        rollout(1, SITES "site odd '' \"$OFF\"; syncrules status odd --plan out").err;
    assert_contains(status, "lacks '/registry/mesh.io/");
    assert_contains(rollout(1, "cleanup mesh --cluster odd").err, "[values-differ]");
    assert_contains(rollout(1, SITES "site red \"$RED\"; cleanup auth $RED_SITE").err,
                    "lacks '/registry/secrets/red/auth-'");
    /* In a dump this looks like a clean-up. Only git shows that there was none. */
    rollout(0, SITES "site odd \"$OFF\"");
    assert_contains(rollout(3, "syncrules status odd --plan out").err, "[values-unchecked]");
    rollout(0, "syncrules status odd --plan out --accept values-unchecked");
    assert_contains(rollout(1, "syncrules status odd --plan out --repo repo").err,
                    "[values-differ]");
    assert_contains(rollout(1, "cleanup mesh --cluster odd").err, "[values-differ]");
    /* As for cleanup, a chart that etcd-sync would reject is a finding. */
    rollout(0, "edit $CHART '$a\\  sync-regexp-file.txt: \"(\"'; commit");
    rollout(1, "syncrules status odd --plan out --repo repo");
}

static void the_gate_proves_settings_that_no_site_has(void **state)
{
    (void)state;
    start("");
    rollout(0, SITES "site on\n"
                     "edit $CHART 's,^    /registry/namespaces/,&\\n    {{- if .Values.all }}\\n   "
                     " /registry/\\n    {{- end }},'\n"
                     "commit");
    assert_contains(rollout(1, "cleanup mesh --cluster on").err, "all is true");
}

static void a_line_under_another_condition_stays(void **state)
{
    (void)state;
    start("");
    rollout(0, SITES "site on; edit $CHART 's/if .Values.mesh/if .Values.tenant/'; commit");
    struct outcome result = rollout(0, "cleanup mesh --cluster on || true");
    assert_contains(result.err, "[line-stays]");
    assert_lacks(result.out, "mesh.io");
}

static void rollback_puts_the_conditions_back(void **state)
{
    (void)state;
    start("");
    rollout(0, SITES
            "cp $CHART original; site on; clean mesh --cluster on; clean auth --cluster on\n"
            "site on; site off \"$OFF\" \"$OFF\"\n"
            "for p in auth mesh; do rollback $p --cluster on --cluster off | sh; commit; done\n"
            "cmp original $CHART");
    struct outcome last = rollout(0, SITES "site on; site off \"$OFF\" \"$OFF\"\n"
                                           "rollback mesh --cluster on --cluster off");
    assert_contains(last.out, "helm uninstall");
    assert_lacks(last.out, "kubectl -n");
}

static void rollback_takes_each_site_with_its_own_values(void **state)
{
    (void)state;
    start("");
    rollout(0, SITES "site red \"$RED\" \"$RED\"\n"
                     "for p in mesh auth; do clean $p $RED_SITE; done\n"
                     "site red \"$RED\" \"$RED\"\n"
                     "for p in mesh auth; do rollback $p $RED_SITE; done");
}

static void a_printed_default_that_changed_keeps_its_line(void **state)
{
    (void)state;
    start("");
    rollout(0, SITES "site on; edit repo/chart/values.yaml s/blue/green/; commit");
    struct outcome result = rollout(1, "cleanup auth --cluster on --strict");
    assert_contains(result.err, "prints '/registry/secrets/green/auth-' now, but "
                                "'/registry/secrets/blue/auth-' in the chart of auth");
    assert_lacks(result.err, "already-gone");
}

static void rollback_names_a_default_that_was_tidied_away(void **state)
{
    (void)state;
    start("");
    rollout(0, SITES "site on; clean mesh --cluster on; clean auth --cluster on; site on\n"
                     "edit repo/chart/values.yaml '/^mesh/d; s/blue/green/'; commit");
    assert_contains(rollout(1, "rollback mesh").err,
                    "the default of mesh has changed since the plan");
    rollout(0, "rollback mesh --accept default-changed");
    assert_contains(rollout(2, "rollback auth").err, "put the defaults that the lines used back");
}

static void rollback_tells_other_values_from_an_edit(void **state)
{
    (void)state;
    start("");
    struct outcome result = rollout(1, SITES "site red \"$RED\"; rollback auth $RED_SITE");
    assert_contains(result.out, "was rendered with other values than the baseline");
    assert_lacks(result.out, "edited");
    assert_contains(result.err, "so that both have the same values");
}

static void a_later_round_does_not_rewrite_a_default(void **state)
{
    (void)state;
    start("");
    rollout(0, SITES "site on; clean mesh --cluster on; site off \"$OFF\" \"$OFF\"\n"
                     "edit repo/chart/values.yaml 's/^mesh: true/mesh: false/'; commit\n"
                     "edit products.yaml 's/mesh.io/mesh.io, later.io/'");
    assert_contains(rollout(2, MIGRATE " --cluster off --accept lines-unseen").err,
                    "default of .Values.mesh in");
    assert_contains(rollout(2, MIGRATE " --cluster off --set mesh=true --accept lines-unseen").err,
                    "[default-changed]");
    assert_contains(output("products/mesh/chart/values.yaml"), "\nmesh: true\n");
    rollout(0, "edit out/products/mesh/chart/values.yaml 's/^mesh: true/mesh: false/'\n" MIGRATE
               " --cluster off --accept lines-unseen");
    assert_contains(output("products/mesh/chart/values.yaml"), "\nmesh: false\n");
}

static void a_later_round_keeps_the_earlier_conditions(void **state)
{
    (void)state;
    start("");
    rollout(0, SITES "site on; clean mesh --cluster on; site off \"$OFF\" \"$OFF\"\n"
                     "edit repo/chart/values.yaml /^mesh/d; commit\n"
                     "edit products.yaml 's/mesh.io/mesh.io, later.io/'");
    assert_contains(
        rollout(2, "syncrules migrate --repo repo --products products.yaml -o new --cluster off")
            .err,
        "would lose the conditions");
    assert_contains(rollout(1, MIGRATE " --cluster off").err, "[lines-unseen]");
    rollout(0, MIGRATE " --cluster off --accept lines-unseen");
    assert_contains(output("products/mesh/chart/templates/mesh-rules.yaml"),
                    "    {{- if .Values.mesh }}\n    /registry/mesh.io/\n    {{- end }}\n"
                    "    /registry/later.io/\n");
    assert_contains(output("products/mesh/chart/values.yaml"), "\nmesh: true\n");
    assert_contains(rollout(0, "syncrules status off --plan out --format json").out,
                    "earlier round");
    rollout(0,
            SITES "site on; site off \"$OFF\" \"$OFF\"; cleanup mesh --cluster on --cluster off");
    assert_contains(
        rollout(2, "sed -i 's/ship: helm, //' products.yaml; " MIGRATE " --cluster on").err,
        "keep 'ship: helm'");
}

static void a_later_round_brings_no_deleted_line_back(void **state)
{
    (void)state;
    start("");
    rollout(0,
            SITES "site on; clean mesh --cluster on; site on '' /runs/d\n" MIGRATE " --cluster on");
    struct str template = output("products/mesh/chart/templates/mesh-rules.yaml");
    assert_contains(template, "{{- if .Values.mesh }}\n    /registry/mesh.io/\n");
    assert_lacks(template, "runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lines_and_guards_keep_their_conditions_and_values),
        TEST(without_ship_they_stay_and_say_how_to_move),
        TEST(the_branch_holds_the_chart),
        TEST(each_site_has_its_own_values),
        TEST(other_values_are_found),
        TEST(the_gate_proves_settings_that_no_site_has),
        TEST(a_line_under_another_condition_stays),
        TEST(rollback_puts_the_conditions_back),
        TEST(rollback_takes_each_site_with_its_own_values),
        TEST(a_printed_default_that_changed_keeps_its_line),
        TEST(rollback_names_a_default_that_was_tidied_away),
        TEST(rollback_tells_other_values_from_an_edit),
        TEST(a_later_round_brings_no_deleted_line_back),
        TEST(a_later_round_does_not_rewrite_a_default),
        TEST(a_later_round_keeps_the_earlier_conditions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
