/* Lists that operators fill. What migrate says of "any content" is held to diff, on single lines.
 */
#include "support/shell.h"

#define MIGRATE "syncrules migrate chart --products products.yaml --strict -o out"

/* The baseline has `data`, and then the list `extra` in a data key of its own or in the last. */
static void write_chart(const char *data, const char *product)
{
    test_write("chart/Chart.yaml", STR("apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n"));
    test_write("chart/templates/sync-key-cm.yaml",
               str_printf(test_arena,
                          "apiVersion: v1\nkind: ConfigMap\nmetadata:\n"
                          "  name: etcd-sync-ignore-text\n  namespace: cpaas-system\ndata:\n%s"
                          "    {{- range .Values.extra }}\n    {{ . }}\n    {{- end }}\n",
                          data));
    test_write("products.yaml",
               str_printf(test_arena, "products: {p: {prefixes: [/p/], %s}}", product));
}

/* Does an operator's line act as it did before the move? */
static bool line_still_acts(const char *line)
{
    return shell("rm -rf repo && cp -r chart repo && cd repo && git init -q && git add . && git "
                 "commit -qm old\n"
                 "cp ../out/baseline/sync-key-cm.yaml templates/ && git commit -qam new\n"
                 "set -- --set 'extra={%s}'\n"
                 "syncrules compile chart:HEAD:. ../out/products \"$@\" -o ../end || exit 9\n"
                 "syncrules diff chart:HEAD~:. ../end/snapshot.json \"$@\" --reading all",
                 line)
               .status == 0;
}

#define SYNC "  sync-prefix-file.txt: |\n    /p/\n"
#define IGNORE "  ignore-prefix-file.txt: |\n    /p/\n"
#define BEFORE_BASELINE "namespace: aaa"
#define AFTER_BASELINE "namespace: zzz"

static void a_warning_means_that_some_line_is_bypassed(void **state)
{
    (void)state;
    static const struct {
        const char *data, *product, *line;
        const char *advice; /* NULL: any content is proved */
    } rows[] = {
        {SYNC "  ignore-equal.txt: |\n", BEFORE_BASELINE, "/p/a", "'name: rules-p'"},
        {SYNC "  ignore-equal.txt: |\n", "namespace: cpaas-system, name: rules-p", "/p/a", NULL},
        {SYNC "  ignore-prefix-file.txt: |\n", BEFORE_BASELINE, "/p/a", "'name: rules-p'"},
        {SYNC "  ignore-prefix-file.txt: |\n", AFTER_BASELINE, "/p/a", NULL},
        {SYNC "  ignore-kvs-file.txt: |\n", AFTER_BASELINE, "/p/ x", "no name helps p"},
        {SYNC "  sync-delete-ignore.txt: |\n", BEFORE_BASELINE, "/p/", "no name helps p"},
        {IGNORE "  sync-prefix-file.txt: |\n", AFTER_BASELINE, "/", "'name: aa-p'"},
        {IGNORE "  sync-prefix-file.txt: |\n", "namespace: cpaas-system, name: aa-p", "/", NULL},
        {IGNORE "  sync-glob-file.txt: |\n", AFTER_BASELINE, "/p/*", "'name: aa-p'"},
        {IGNORE "  sync-equal-file.txt: |\n", BEFORE_BASELINE, "/p/a", "'name: rules-p'"},
        {IGNORE "  sync-equal-file.txt: |\n", AFTER_BASELINE, "/p/a", NULL},
        {"  sync-equal-file.txt: /p/a\n  ignore-prefix-file.txt: |\n", BEFORE_BASELINE, "/p/",
         NULL},
        {"  pre-sync-prefix-file.txt: |\n    /p/\n", BEFORE_BASELINE, "/q/", NULL},
        {"  pre-sync-prefix-file.txt: |\n    /p/\n", AFTER_BASELINE, "/q/", "no name helps p"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        shell_expect(0, "rm -rf out");
        write_chart(rows[i].data, rows[i].product);
        struct outcome result = shell_expect(rows[i].advice ? 1 : 0, MIGRATE);
        if (rows[i].advice) {
            assert_contains(result.err, "add to extra would no longer act");
            assert_contains(result.err, "key: ");
            assert_contains(result.err, rows[i].advice);
        } else {
            assert_contains(result.out, "Any content of the list extra");
        }
        if (line_still_acts(rows[i].line) != !rows[i].advice)
            test_fail("row %zu: diff disagrees", i);
    }
}

static void a_list_of_other_keys_is_no_concern(void **state)
{
    (void)state;
    write_chart(SYNC "  ignore-equal.txt: |\n", BEFORE_BASELINE);
    shell_expect(0, "sed -i 's,{{ . }},/q/{{ . }},' chart/templates/sync-key-cm.yaml && " MIGRATE);
}

static void a_list_of_data_keys_may_feed_any(void **state)
{
    (void)state;
    write_chart(SYNC, BEFORE_BASELINE);
    struct outcome result = shell_expect(
        1, "sed -i 's,^    {{ . }},  {{ . }}: /p/a,' chart/templates/sync-key-cm.yaml && " MIGRATE);
    assert_contains(result.err, "add to extra would no longer act");
}

static void a_layer_in_another_template_is_asked_for(void **state)
{
    (void)state;
    write_chart(SYNC "  ignore-equal.txt: |\n", AFTER_BASELINE);
    test_write("chart/templates/other.yaml",
               STR("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: a\n"
                   "  labels: {etcd-sync.cpaas.io/enabled: \"true\"}\ndata: {sync-prefix-file.txt: "
                   "/q/}\n"));
    assert_contains(shell_expect(1, MIGRATE).err, "layer-unseen");
    shell_expect(0, MIGRATE " --with chart/templates/other.yaml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_warning_means_that_some_line_is_bypassed),
        TEST(a_list_of_other_keys_is_no_concern),
        TEST(a_list_of_data_keys_may_feed_any),
        TEST(a_layer_in_another_template_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
