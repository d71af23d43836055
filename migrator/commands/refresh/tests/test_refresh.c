/* syncrules refresh, and the warning of check that calls for it, as a team meets them. */
#include "support/shell.h"

#define HEAD                            \
    "apiVersion: v1\nkind: ConfigMap\n" \
    "metadata:\n  name: etcd-sync-ignore-text\n  namespace: cpaas-system\ndata:\n"
#define ARGOCD "out/products/argocd/configmap.yaml"
#define REFRESH "syncrules refresh out/products --from old.yaml --to new.yaml"
#define ACCEPT_BOTH "accept: [kvs-guess, as-rendered]\n"
#define TOKENS "  ignore-kvs-file.txt: |\n    /registry/secrets/ token\n"

/* Leaves the cleaned baseline in old.yaml and new.yaml. */
static void migrate(const char *data)
{
    test_write("cm.yaml", str_printf(test_arena, HEAD "%s", data));
    test_write("products.yaml",
               STR("accept: [kvs-guess]\n"
                   "products:\n  argocd: {namespace: argocd, namespaces: [argocd]}\n"
                   "  tekton: {namespace: tekton, namespaces: [tekton], match: [' tekton']}\n"));
    shell_expect(0, "syncrules migrate cm.yaml --products products.yaml -o out\n"
                    "cp out/baseline/sync-key-cm.yaml old.yaml; cp old.yaml new.yaml");
}

static void migrate_argocd(void)
{
    migrate("  sync-prefix-file.txt: |\n    /registry/secrets/argocd/\n"
            "    /registry/secrets/platform/\n" TOKENS);
}

static void append(const char *file, const char *text)
{
    test_write(file, str_printf(test_arena, "%s%s", test_read(test_path(file)).ptr, text));
}

static void assert_action(const char *key, const char *value, const char *action)
{
    struct outcome outcome =
        shell_expect(0,
                     "echo '{\"event\":\"put\",\"key\":\"/registry/%s\",\"value\":\"%s\"}' | "
                     "syncrules eval --rules new.yaml --rules out/products --format json",
                     key, value);
    assert_contains(outcome.out, str_printf(test_arena, "\"action\":\"%s\"", action).ptr);
}

static void a_new_filter_is_reported_patched_and_then_quiet(void **state)
{
    (void)state;
    migrate_argocd();
    assert_str(shell_expect(0, REFRESH).out, "");
    append("new.yaml", "    /registry/secrets/ skip\n");
    assert_contains(shell_expect(1, "syncrules check new.yaml out/products --strict").err,
                    "[bypassed-baseline]");

    shell_expect(0, "cp " ARGOCD " before.yaml");
    struct str patch = shell_expect(1, REFRESH).out;
    assert_contains(patch, "+    /registry/secrets/argocd/ skip\n");
    test_write("patch", patch);
    shell_expect(0, "cmp " ARGOCD " before.yaml; git apply patch; mv " ARGOCD " applied.yaml\n"
                    "cp before.yaml " ARGOCD "; " REFRESH " --write; cmp applied.yaml " ARGOCD);
    assert_action("secrets/argocd/a", "skip", "ignore");
    shell_expect(0, REFRESH "; syncrules check new.yaml out/products --strict");

    shell_expect(0, "syncrules refresh out/products --from new.yaml --to old.yaml --write\n"
                    "cmp before.yaml " ARGOCD);
}

static void check_never_advises_deleting_a_bypassed_line(void **state)
{
    (void)state;
    migrate_argocd();
    append("new.yaml", "    /registry/secrets/argocd/ skip\n"
                       "  ignore-prefix-file.txt: /registry/secrets/argocd/local-\n");
    struct str said = shell_expect(1, "syncrules check new.yaml out/products --strict").err;
    assert_contains(said, "bypasses ignore-prefix-file.txt '/registry/secrets/argocd/local-'");
    assert_contains(said, "bypasses ignore-kvs-file.txt '/registry/secrets/argocd/ skip'");
    assert_lacks(said, "delete");
    shell_expect(0, REFRESH " --write; syncrules check new.yaml out/products --strict");
}

static void a_new_sync_line_gets_a_lift_and_a_twin(void **state)
{
    (void)state;
    migrate("  ignore-prefix-file.txt: /registry/secrets/tekton/\n"
            "  ignore-kvs-file.txt: /registry/secrets/ tekton.dev/signed\n");
    test_write("new.yaml", STR(HEAD "  sync-prefix-file.txt: /registry/secrets/\n"));
    shell_expect(1, "syncrules check new.yaml out/products --strict");
    shell_expect(0, REFRESH " --write; syncrules check new.yaml out/products --strict");
    assert_action("secrets/tekton/a", "v", "ignore");
    assert_action("secrets/other/a", "tekton.dev/signed", "ignore");
    assert_action("secrets/other/a", "v", "sync");
    struct str manifest = test_read(test_path("out/products/tekton/configmap.yaml"));
    assert_contains(manifest, "name: tekton-override");
    assert_lacks(manifest, "sync-prefix-file.txt");
}

static void own_lines_comments_and_overrides_are_kept(void **state)
{
    (void)state;
    migrate("  sync-prefix-file.txt: /registry/secrets/argocd/\n"
            "  ignore-prefix-file.txt: /registry/configmaps/\n" TOKENS);
    append(ARGOCD,
           "  # We need this one.\n  sync-glob-file.txt: /registry/configmaps/argocd/* # ours\n");
    append("new.yaml", "    /registry/ skip\n");
    assert_contains(shell_expect(0, REFRESH " --write").err, "[override-kept]");
    assert_contains(
        test_read(test_path(ARGOCD)),
        "  # We need this one.\n  sync-glob-file.txt: /registry/configmaps/argocd/* # ours\n");
    assert_action("configmaps/argocd/cm", "v", "sync");
    assert_action("secrets/argocd/a", "skip", "ignore");

    const char *check = "syncrules check new.yaml out/products";
    assert_contains(shell_expect(1, "%s", check).err, "[bypassed-baseline]");
    shell_expect(0, "sed -i '/syncrules.migrated/a\\    syncrules/known: bypassed-baseline "
                    "ignore-prefix-file.txt /registry/configmaps/' " ARGOCD);
    assert_lacks(shell_expect(0, "%s", check).err, "[bypassed-baseline]");
}

static void a_guard_that_its_team_took_out_stays_out(void **state)
{
    (void)state;
    migrate_argocd();
    shell_expect(0, "sed -i '/ token/d; /ignore-kvs-file.txt: /d' " ARGOCD);
    append("new.yaml", "    /registry/secrets/ skip\n");
    shell_expect(0, REFRESH " --write");
    assert_action("secrets/argocd/a", "token", "sync");
    assert_action("secrets/argocd/a", "skip", "ignore");
}

static void the_edit_of_another_team_is_followed(void **state)
{
    (void)state;
    migrate("  sync-prefix-file.txt: |\n    /registry/secrets/argocd/\n"
            "  ignore-prefix-file.txt: |\n    /registry/secrets/tekton/\n");
    shell_expect(0, "cp out/products/tekton/configmap.yaml before.yaml");
    append("out/products/tekton/configmap.yaml", "    /registry/secrets/argocd/ci-\n");
    const char *command = "syncrules refresh out/products --from before.yaml "
                          "--to out/products/tekton/configmap.yaml --write";
    assert_contains(shell_expect(2, "%s", command).err, "[no-baseline]");
    shell_expect(0, "%s --with new.yaml", command);
    assert_action("secrets/argocd/ci-a", "v", "ignore");
}

static void a_file_keeps_the_way_that_it_was_saved(void **state)
{
    (void)state;
    migrate_argocd();
    append("new.yaml",
           "    /registry/secrets/ skip\n  ignore-equal.txt: /registry/secrets/argocd/x\n");
    shell_expect(0, "cp -r out/products plain; cp -r out/products dos\n"
                    "sed -i 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' dos/argocd/configmap.yaml\n"
                    "for each in plain dos; do\n"
                    "  syncrules refresh $each --from old.yaml --to new.yaml --write\ndone\n"
                    "sed 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' plain/argocd/configmap.yaml | "
                    "cmp - dos/argocd/configmap.yaml");
    test_write(
        ARGOCD,
        STR("{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"metadata\": {\n"
            "  \"name\": \"argocd-rules\", \"namespace\": \"argocd\",\n"
            "  \"labels\": {\"etcd-sync.cpaas.io/enabled\": \"true\"}, \"annotations\": {\n"
            "    \"syncrules/guards\": \"ignore-kvs-file.txt /registry/secrets/argocd/ token\\n"
            "copies cpaas-system/etcd-sync-ignore-text /registry/secrets/ token\\n\"}},\n"
            " \"data\": {\"sync-prefix-file.txt\": \"/registry/secrets/argocd/\",\n"
            "  \"ignore-kvs-file.txt\": \"/registry/secrets/argocd/ token\"}}\n"));
    shell_expect(0, REFRESH
                 " --write; syncrules diff plain out/products --with new.yaml --reading all");
    test_json(test_read(test_path(ARGOCD)));
}

static void a_manifest_of_version_1_without_guards_is_recognised(void **state)
{
    (void)state;
    migrate(
        "  sync-prefix-file.txt: /registry/secrets/argocd/\n  sync-equal-file.txt: /registry/a\n");
    shell_expect(0, "sed -i /syncrules/d " ARGOCD);
    append("new.yaml", TOKENS);
    shell_expect(0, REFRESH " --write");
    assert_action("secrets/argocd/a", "token", "ignore");
    shell_expect(0, "sed -i '/syncrules/d; /^      /d; 1d' " ARGOCD);
    assert_contains(shell_expect(2, REFRESH).err, "no layer that `migrate` wrote");
}

static void assert_refused(int status, const char *options, const char *reason)
{
    shell_expect(0, "cp " ARGOCD " before.yaml");
    struct outcome outcome =
        shell_expect(status, "syncrules refresh --from old.yaml --write %s", options);
    assert_contains(outcome.err, reason);
    assert_lacks(outcome.err, "Proved");
    assert_str(outcome.out, "");
    shell_expect(0, "cmp before.yaml " ARGOCD);
}

static void without_a_proof_nothing_is_written(void **state)
{
    (void)state;
    migrate_argocd();
    append("new.yaml", "    /registry/secrets/ skip\n");
    assert_refused(3, "out/products --to new.yaml --budget 1", "[budget-exhausted]");
    assert_refused(1, "- --to new.yaml < " ARGOCD, "own file as a SOURCE");

    test_write("chart/Chart.yaml", STR("apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n"));
    test_write("chart/values.yaml", STR("strict: false\n"));
    test_write("chart/templates/sync-key-cm.yaml", test_read(test_path("old.yaml")));
    append("chart/templates/sync-key-cm.yaml",
           "    {{- if .Values.strict }}\n    /registry/secrets/ skip\n    {{- end }}\n");
    assert_refused(1, "out/products --to chart", "that line is conditional");
    shell_expect(
        0,
        "syncrules refresh out/products --from old.yaml --to chart --assume strict=true --write");
    assert_action("secrets/argocd/a", "skip", "ignore");
}

static void a_product_s_chart_takes_conditions_and_values(void **state)
{
    (void)state;
    test_require_helm();
    test_write("old/Chart.yaml", STR("apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n"));
    test_write("old/values.yaml",
               STR("gitops: {enabled: true, strict: true}\nlabel: skip\nall: false\n"));
    test_write("old/templates/sync-key-cm.yaml",
               STR(HEAD "  ignore-prefix-file.txt: |\n    /registry/secrets/tekton/\n"
                        "  sync-prefix-file.txt: |\n    /registry/roles/\n"
                        "    {{- if .Values.gitops.enabled }}\n    /registry/secrets/argocd/\n    "
                        "{{- end }}\n"));
    test_write("products.yaml",
               STR(ACCEPT_BOTH
                   "products:\n  argocd: {namespace: argocd, namespaces: [argocd], ship: helm}\n"
                   "  tekton: {namespace: tekton, namespaces: [tekton], ship: helm}\n"));
    shell_expect(
        0,
        "syncrules migrate old --products products.yaml -o out\n"
        "cp out/baseline/sync-key-cm.yaml old/templates; cp -r old new; cp -r out/products first\n"
        "echo '# mine' >> out/products/argocd/chart/values.yaml");
    append("new/templates/sync-key-cm.yaml",
           "    {{- if .Values.all }}\n    /registry/secrets/\n    {{- end }}\n"
           "  ignore-kvs-file.txt: |\n    {{- if .Values.gitops.strict }}\n"
           "    /registry/secrets/ {{ .Values.label }}\n    {{- end }}\n");
    const char *command = "syncrules refresh out/products --from old --to new";
    test_write("patch", shell_expect(1, "%s", command).out);
    shell_expect(0, "git apply patch; %s", command);
    assert_contains(test_read(test_path("out/products/argocd/chart/templates/argocd-rules.yaml")),
                    "    {{- if .Values.gitops.strict }}\n    /registry/secrets/argocd/ {{ "
                    ".Values.label }}\n    {{- end }}\n");
    struct str values = test_read(test_path("out/products/argocd/chart/values.yaml"));
    assert_contains(values, "label: \"skip\"\n");
    assert_contains(values, "  strict: true\n");
    assert_contains(values, "# mine\n");
    assert_contains(test_read(test_path(ARGOCD)), "    /registry/secrets/argocd/ skip\n");
    assert_contains(
        test_read(test_path("out/products/tekton/chart/templates/tekton-override.yaml")),
        "    /registry/secrets/tekton/\n");
    assert_contains(test_read(test_path("out/products/tekton/configmap.yaml")),
                    "name: tekton-override");

    shell_expect(0, "syncrules refresh out/products/argocd --from new --to old --write\n"
                    "diff -r first/argocd/chart/templates out/products/argocd/chart/templates\n"
                    "cmp first/argocd/configmap.yaml " ARGOCD);
    shell_expect(0, "syncrules refresh first/argocd/chart --from old --to new --write\n"
                    "grep -q Values.label first/argocd/chart/templates/argocd-rules.yaml");
}

static void a_new_default_or_list_is_not_passed_over(void **state)
{
    (void)state;
    test_require_helm();
    test_write("old/Chart.yaml", STR("apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n"));
    test_write("old/values.yaml", STR("gitops: {name: a}\n"));
    test_write("old/templates/sync-key-cm.yaml",
               STR(HEAD "  sync-prefix-file.txt: |\n    /registry/roles/\n    "
                        "/registry/secrets/argocd/{{ .Values.gitops.name }}\n"));
    test_write("products.yaml",
               STR(ACCEPT_BOTH
                   "products: {argocd: {namespace: argocd, namespaces: [argocd], ship: helm}}"));
    shell_expect(0, "syncrules migrate old --products products.yaml -o out\n"
                    "cp out/baseline/sync-key-cm.yaml old/templates; cp -r old new");
    const char *command = "syncrules refresh out/products --from old --to new";
    test_write("new/values.yaml", STR("gitops: {name: b}\n"));
    assert_contains(shell_expect(1, "%s", command).err, "changes the value 'gitops.name'");
    shell_expect(0, "cp new/values.yaml out/products/argocd/chart; %s", command);
    append("new/templates/sync-key-cm.yaml",
           "  ignore-equal.txt: |\n    {{- range .Values.extra }}\n    {{ . }}\n    {{- end }}\n");
    shell_expect(0, "%s", command);
    shell_expect(0, "rm products.yaml; sed -i 's/accepted: .*/accepted: kvs-guess/' "
                    "out/products/argocd/configmap.yaml "
                    "out/products/argocd/chart/templates/*");
    assert_contains(shell_expect(1, "%s", command).err, "may print any line");
}

static void a_stand_in_gives_way_once_its_value_is_printed(void **state)
{
    (void)state;
    test_require_helm();
    test_write("old/Chart.yaml", STR("apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n"));
    test_write("old/values.yaml", STR("gitops: {label: skip, password: hunter2}\n"));
    test_write(
        "old/templates/sync-key-cm.yaml",
        STR(HEAD "  sync-prefix-file.txt: |\n    /registry/roles/\n"
                 "    {{- if .Values.gitops }}\n    /registry/secrets/argocd/\n    {{- end }}\n"));
    test_write("products.yaml",
               STR(ACCEPT_BOTH
                   "products: {argocd: {namespace: argocd, namespaces: [argocd], ship: helm}}"));
    shell_expect(0, "syncrules migrate old --products products.yaml -o out\n"
                    "cp out/baseline/sync-key-cm.yaml old/templates; cp -r old new");
    append("new/templates/sync-key-cm.yaml",
           "  ignore-kvs-file.txt: |\n    /registry/secrets/ {{ .Values.gitops.label }}\n");
    shell_expect(0, "syncrules refresh out/products --from old --to new --write");
    assert_contains(test_read(test_path("out/products/argocd/chart/values.yaml")),
                    "gitops:\n  label: \"skip\"\n  password: \"(not empty)\"\n");
    assert_contains(test_read(test_path(ARGOCD)), "    /registry/secrets/argocd/ skip\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_new_filter_is_reported_patched_and_then_quiet),
        TEST(check_never_advises_deleting_a_bypassed_line),
        TEST(a_new_sync_line_gets_a_lift_and_a_twin),
        TEST(own_lines_comments_and_overrides_are_kept),
        TEST(a_guard_that_its_team_took_out_stays_out),
        TEST(the_edit_of_another_team_is_followed),
        TEST(a_file_keeps_the_way_that_it_was_saved),
        TEST(a_manifest_of_version_1_without_guards_is_recognised),
        TEST(without_a_proof_nothing_is_written),
        TEST(a_product_s_chart_takes_conditions_and_values),
        TEST(a_new_default_or_list_is_not_passed_over),
        TEST(a_stand_in_gives_way_once_its_value_is_printed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
