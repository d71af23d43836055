/* Advice must work: each test makes the change that a reason names, and plans again. */
#include "base/buf.h"
#include "plan/change.h"
#include "support/shell.h"

#include <jansson.h>

#define HEAD                            \
    "apiVersion: v1\nkind: ConfigMap\n" \
    "metadata: {name: etcd-sync-ignore-text, namespace: cpaas-system}\ndata:\n"

#define CHART "chart/templates/sync-key-cm.yaml"

struct fate {
    uint32_t line;
    struct str rule, product, reason;
    bool moved;
};

typedef VEC(struct fate) fate_vec;

static struct str member(const json_t *object, const char *name)
{
    return str_copy(test_arena, str_of(json_string_value(json_object_get(object, name))));
}

/* Without Helm on PATH, which would take most of the time. */
static fate_vec plan(const char *options)
{
    shell_expect(0,
                 "rm -rf out; PATH='" BIN_DIR "' syncrules migrate " CHART
                 " --products products.yaml -o out %s",
                 options);
    json_t *json = json_load_file(test_path("out/plan.json"), 0, NULL), *entry;
    fate_vec fates = {0};
    size_t i;
    json_array_foreach (json_object_get(json, "entries"), i, entry)
        VEC_PUSH(test_arena, &fates,
                 (struct fate){.line = (uint32_t)json_integer_value(json_object_get(entry, "line")),
                               .rule = member(entry, "rule"),
                               .product = member(entry, "product"),
                               .reason = member(entry, "reason"),
                               .moved = str_is(member(entry, "fate"), "moved")});
    json_decref(json);
    return fates;
}

static struct fate fate_of(fate_vec fates, uint32_t line)
{
    VEC_EACH (const struct fate, fate, &fates)
        if (fate->line == line)
            return *fate;
    test_fail("no entry at line %u", line);
    return (struct fate){0};
}

/* What follows the opening, up to the closing. Empty if there is no such opening. */
static struct str between(struct str text, const char *opening, const char *closing)
{
    size_t start = str_find(text, str_of(opening));
    if (start == STR_NOT_FOUND)
        return STR("");
    text = str_from(text, start + strlen(opening));
    return str_copy(test_arena, str_slice(text, 0, str_find(text, str_of(closing))));
}

/* Does what the words say, to products.yaml, the chart and the options, and then undoes it. */
static void follow(struct fate fate, struct str change, const char *options)
{
    struct str products = test_read(test_path("products.yaml")),
               chart = test_read(test_path(CHART));
    change = str_printf(test_arena, "%.*s. ", STR_ARG(change));
    if (str_contains(change, STR("ship: helm")))
        shell_expect(0, "sed -i 's/^  %s:$/&\\n    ship: helm/' products.yaml", fate.product.ptr);
    struct str claims = between(change, "add ", " to the prefixes");
    if (claims.len)
        shell_expect(0,
                     "awk -v keys='%s' '/^ ? ?[a-z]/ { if (own && !done++) print \"    prefixes: "
                     "[\" keys \"]\"; own = $1 == \"%s:\" }"
                     "own && sub(/prefixes: \\[/, \"&\" keys \", \") { done = 1 } 1' products.yaml "
                     "> new; mv new products.yaml",
                     claims.ptr, fate.product.ptr);
    struct str written = between(change, "write line ", " out");
    if (written.len)
        shell_expect(0, "sed -i '%ss/{{.*}}/x/' " CHART, written.ptr);
    if (str_contains(change, STR("first in the pre-sync list"))) {
        shell_expect(0, "sed -i -e '%ud' -e '/^  pre-sync-prefix-file.txt:/a\\    %s' " CHART,
                     fate.line, fate.rule.ptr);
        fate.line =
            (uint32_t)strtoul(shell_expect(0, "grep -n '^  pre-sync-' " CHART).out.ptr, NULL, 10) +
            1;
    }
    if (str_contains(change, STR("last in the pre-sync list"))) {
        shell_expect(0, "sed -i -e '%ud' -e '$a\\    %s' " CHART, fate.line, fate.rule.ptr);
        fate.line = (uint32_t)strtoul(shell_expect(0, "wc -l <" CHART).out.ptr, NULL, 10);
    }
    if (str_contains(change, STR("--max-guards")))
        options = ""; /* which held the old limit */
    struct fate after = fate_of(
        plan(str_printf(test_arena, "%s %s", options, between(change, "pass ", ". ").ptr).ptr),
        fate.line);
    if (!after.moved)
        test_fail("line %u stays after '%s': %s", fate.line, change.ptr, after.reason.ptr);
    test_write("products.yaml", products);
    test_write(CHART, chart);
}

/* Follows each way that each kept entry of a product is offered; one entry stands for those with
 * the same reason. */
static void follow_all(const char *options)
{
    fate_vec fates = plan(options);
    struct str last = STR("");
    VEC_EACH (const struct fate, fate, &fates) {
        if (fate->moved || !fate->product.len || str_eq(fate->reason, last))
            continue;
        last = fate->reason;
        assert_contains(last, "It moves if you ");
        struct str text = str_printf(test_arena, "%s ", last.ptr),
                   other = between(text, "It also moves if you ", ". ");
        follow(*fate, between(text, "It moves if you ", ". "), options);
        if (other.len)
            follow(*fate, other, options);
    }
}

static void copy_example(void)
{
    shell_expect(0, "'" SOURCE_DIR
                    "/scripts/example-repo.sh' repo && cp -R repo/charts/etcd-sync chart\n"
                    "grep -v ^accept \"$TESTDATA/example/products.yaml\" >products.yaml");
}

static void every_entry_of_the_example_moves_as_advised(void **state)
{
    (void)state;
    copy_example();
    follow_all("");
}

static void an_override_names_the_baseline_line_that_it_must_precede(void **state)
{
    (void)state;
    copy_example();
    fate_vec fates = plan("--assume mesh.enabled=true");
    assert_contains(fate_of(fates, 152).reason, "/registry/secrets/ (baseline line 168)");
    VEC_EACH (const struct fate, fate, &fates)
        if (str_contains(fate->reason, STR("asked before")))
            assert_contains(fate->reason, "(baseline line ");
}

static void write_chart(const char *data)
{
    test_write("chart/Chart.yaml", STR("apiVersion: v2\nname: etcd-sync\nversion: 1.0.0\n"));
    test_write("chart/values.yaml", STR("strict: true\nword: x\n"));
    test_write(CHART, str_printf(test_arena, HEAD "%s", data));
    test_write("products.yaml", STR("products:\n  a:\n    namespace: a\n    prefixes: [/r/a/]\n"));
}

/* Each obstacle hides the next, and the advice must name them all. */
static void the_advice_names_every_step_and_the_lowest_limit(void **state)
{
    (void)state;
    write_chart("  sync-prefix-file.txt: |\n    /r/a/\n"
                "  ignore-kvs-file.txt: |\n    /r/ one\n    /r/ two\n"
                "{{- if .Values.strict }}\n    /r/ three\n{{- end }}\n"
                "    /r/ four\n");
    struct str reason = fate_of(plan("--accept kvs-guess --max-guards 1"), 6).reason;

    assert_contains(reason, "pass --assume strict=true --max-guards 4.");
    follow_all("--accept kvs-guess --max-guards 1");
}

/* The chart is so long that only a few trials can be made. */
static void a_claim_does_not_ask_for_another_entrys_limit(void **state)
{
    (void)state;
    struct buf data = {test_arena};
    buf_puts(&data, "  ignore-kvs-file.txt: |\n    /s/t/ foo\n");
    for (int i = 0; i < 12; i++)
        buf_printf(&data, "    /r/ w%dx\n", i);
    buf_puts(&data, "  sync-equal-file.txt: /s/t/k\n  sync-prefix-file.txt: /r/a/\n"
                    "  ignore-equal.txt: |\n");
    for (int i = 0; i < 12000; i++)
        buf_printf(&data, "    /p/%d\n", i);
    write_chart(buf_str(&data).ptr);
    shell_expect(0, "echo '    match: [foo]' >>products.yaml");
    assert_contains(fate_of(plan("--accept kvs-guess"), 6).reason,
                    "if you add /s/t/k to the prefixes of a in products.yaml. Claim");
}

static void a_condition_inside_a_line_is_not_lost_in_a_copy(void **state)
{
    (void)state;
    write_chart("  sync-prefix-file.txt: |\n    /r/a/\n  ignore-kvs-file.txt: |\n"
                "    /r/ {{ if .Values.strict }}one{{ else }}two{{ end }}\n");
    assert_contains(fate_of(plan(""), 6).reason, "pass --assume strict=true");
    follow_all("");
    shell_expect(0, "sed -i 's/^  a:$/&\\n    ship: helm/' products.yaml");
    assert_true(fate_of(plan(""), 6).moved);
}

static void a_test_that_is_off_is_never_just_assumed(void **state)
{
    (void)state;
    struct migration migration = {0};
    struct change change = {0};
    VEC_PUSH(test_arena, &migration.products, (struct product){STR("a")});
    const struct chart_switch switches[] = {
        {.name = STR("mesh.enabled"), .test = STR(".Values.mesh.enabled")},
        {.name = STR("gt .Values.n 1"), .test = STR("gt .Values.n 1")},
        {.name = STR("include \"ha\" .")},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        VEC_PUSH(test_arena, &migration.switches, switches[i]);
        change_assume(&change, test_arena, &migration, (struct switch_test){i, true});
    }
    struct str words = phrase_text(test_arena, change_phrase(test_arena, &migration, &change));
    assert_contains(words, "give values under which gt .Values.n 1 is true");
    assert_contains(words, "replace the test include \"ha\" . in the chart by a value");
    assert_true(str_ends(words, STR("--assume mesh.enabled=true --assume 'gt .Values.n 1=true'")));
    assert_lacks(words, "under which mesh.enabled");
}

static void advice_that_would_not_work_is_not_given(void **state)
{
    (void)state;
    write_chart("  ignore-prefix-file.txt: |\n{{- if .Values.strict }}\n    /r/a/\n{{- end }}\n  "
                "sync-prefix-file.txt: |\n    /r/\n");
    test_write("other.yaml",
               STR("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: z\n  namespace: z\n"
                   "  labels: {etcd-sync.cpaas.io/enabled: \"true\"}\n"
                   "data:\n  sync-prefix-file.txt: /r/a/b\n"));
    test_write("products.yaml", STR("products:\n  a:\n    namespace: zz\n    prefixes: [/r/a/]\n"));
    shell_expect(0, "sed -i 's/^metadata: {/&annotations: {etcd-sync.cpaas.io\\/weight: "
                    "\"9223372036854775807\"}, /' " CHART);
    struct str reason = fate_of(plan("--with other.yaml"), 7).reason;
    assert_contains(reason, "It stays even if you pass --assume strict=true");
    assert_lacks(reason, "It moves if");
    assert_false(fate_of(plan("--with other.yaml --assume strict=true"), 7).moved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_entry_of_the_example_moves_as_advised),
        TEST(an_override_names_the_baseline_line_that_it_must_precede),
        TEST(the_advice_names_every_step_and_the_lowest_limit),
        TEST(a_claim_does_not_ask_for_another_entrys_limit),
        TEST(a_condition_inside_a_line_is_not_lost_in_a_copy),
        TEST(a_test_that_is_off_is_never_just_assumed),
        TEST(advice_that_would_not_work_is_not_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
