/* Who owns what, as inventory guesses it from each kind of clue. */
#include "support/shell.h"

#define HEAD                            \
    "apiVersion: v1\nkind: ConfigMap\n" \
    "metadata:\n  name: etcd-sync-ignore-text\n  namespace: cpaas-system\ndata:\n"
#define SHARED "    /registry/secrets/cpaas-system/"

static struct str text_of(json_t *object, const char *member)
{
    const char *text = json_string_value(json_object_get(object, member));
    return str_of(text ? text : "-");
}

/* "a a - | a@ns": each line's product, then each product's namespace. */
static struct str owners(const char *arguments)
{
    json_t *report =
        test_json(shell_expect(0, "syncrules inventory --format json %s", arguments).out);
    json_t *entries = json_object_get(report, "entries"),
           *products = json_object_get(report, "products");
    struct buf out = {test_arena};
    for (json_int_t line = 0; line < 100; line++)
        for (size_t i = 0; i < json_array_size(entries); i++)
            if (json_integer_value(json_object_get(json_array_get(entries, i), "line")) == line)
                buf_printf(&out, "%s ", text_of(json_array_get(entries, i), "product").ptr);
    buf_putc(&out, '|');
    for (size_t i = 0; i < json_array_size(products); i++)
        buf_printf(&out, " %s@%s", text_of(json_array_get(products, i), "name").ptr,
                   text_of(json_array_get(products, i), "namespace").ptr);
    return buf_str(&out);
}

static void assert_guessed_and_drafted(const char *input, const char *expected)
{
    assert_str(owners(input), expected);
    shell_expect(0, "syncrules inventory %s --draft draft.yaml", input);
    assert_str(owners(str_printf(test_arena, "%s --products draft.yaml", input).ptr), expected);
}

static void headings_in_any_language_and_namespaces_group_lines(void **state)
{
    (void)state;
    test_write(
        "cm.yaml",
        STR(HEAD
            "  ignore-equal.txt: |\n"
            "    # 平台\n    /registry/namespaces/default\n" SHARED "etcd-ca\n"
            "    # ---- 日志 ----\n" SHARED "fluentd-tls\n" SHARED "es-ca\n"
            "    # Резервное копирование\n" SHARED "restic-key\n"
            "    /registry/configmaps/velero/state\n"
            "  ignore-prefix-file.txt: |\n"
            "    # 平台\n    /registry/secrets/kube-system/\n    /registry/secrets/nsx-system/\n"
            "    # 日志：各站点不同\n" SHARED "kibana-\n"
            "    # Резервное копирование\n    /registry/velero.io/backups/\n"
            "    /registry/events/\n"
            "  ignore-kvs-file.txt: |\n"
            "    /registry/secrets/ helm.sh/release.v1\n"
            "    /registry/secrets/ velero.io/restore-name: [a]\n"));
    assert_guessed_and_drafted("cm.yaml",
                               "- - fluentd fluentd velero velero - - fluentd velero - - velero "
                               "| fluentd@cpaas-system velero@velero");
}

static void a_shared_switch_joins_groups(void **state)
{
    (void)state;
    test_write("chart/Chart.yaml", STR("apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n"));
    test_write("chart/values.yaml", STR("storage: true\n"));
    test_write(
        "chart/templates/sync-key-cm.yaml",
        STR(HEAD
            "  ignore-prefix-file.txt: |\n    /registry/keda.sh/\n"
            "    {{- if .Values.storage }}\n    /registry/rook.io/a/\n    /registry/rook.io/b/\n"
            "    /registry/objectbucket.io/\n" SHARED "csi-\n    {{- end }}\n" SHARED "other-\n"));
    assert_guessed_and_drafted("chart",
                               "keda rook rook rook rook - | keda@cpaas-system rook@cpaas-system");
}

static void lines_follow_whoever_committed_them(void **state)
{
    (void)state;
    test_write("chart/Chart.yaml", STR("apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n"));
    test_write(
        "chart/templates/sync-key-cm.yaml",
        STR(HEAD "  ignore-prefix-file.txt: |\n    /registry/events/\n    /registry/leases/\n"));
    shell_expect(
        0, "git init -q; git add -A; git commit -qm first\n"
           "add() { echo \"    /registry/$2\" >> chart/templates/sync-key-cm.yaml\n"
           "        GIT_AUTHOR_NAME=$1 git commit -qam more; }\n"
           "add ann keda.sh/a/; add bo nvidia.com/a/; add ann keda.sh/b/; add bo nvidia.com/b/\n"
           "add ann roles/cpaas-system/scaler-; add bo roles/cpaas-system/driver-");
    assert_contains(owners("chart"), "- - keda nvidia keda nvidia - - |");
    assert_guessed_and_drafted("--repo .", "- - keda nvidia keda nvidia keda nvidia "
                                           "| keda@cpaas-system nvidia@cpaas-system");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(headings_in_any_language_and_namespaces_group_lines),
        TEST(a_shared_switch_joins_groups),
        TEST(lines_follow_whoever_committed_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
