#include "rules/source.h"
#include "support/testing.h"

static void add(member_vec *members, const char *key, const char *value)
{
    VEC_PUSH(test_arena, members, (struct member){str_of(key), str_of(value)});
}

static struct configmap *configmap(const char *ns, const char *name, const char *label)
{
    struct configmap *result = ARENA_NEW(test_arena, struct configmap);
    *result = (struct configmap){str_of(ns), str_of(name)};
    if (label)
        add(&result->labels, LABEL_ENABLED, label);
    return result;
}

static struct source judge(const struct configmap *judged, const char *baseline_id)
{
    struct source source;
    source_judge(&source, test_arena, judged, &(struct source_options){str_of(baseline_id)},
                 test_diags);
    return source;
}

static void the_label_or_the_baselines_name_selects(void **state)
{
    (void)state;
    assert_int_equal(judge(configmap("a", "b", "true"), NULL).status, SOURCE_ACCEPTED);
    assert_int_equal(judge(configmap("a", "b", "True"), NULL).status, SOURCE_UNSELECTED);
    assert_true(judge(configmap(BASELINE_NAMESPACE, BASELINE_NAME, NULL), NULL).layer->is_baseline);
    assert_true(judge(configmap("a", "b", "false"), "a/b").layer->is_baseline);
    assert_str(test_diags_text(), "");

    assert_null(judge(configmap("kube-system", BASELINE_NAME, NULL), NULL).layer);
    assert_contains(test_diags_text(), "--baseline kube-system/" BASELINE_NAME);
}

static void a_weight_is_decimal_digits(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t weight;
    } rows[] = {{"010", 10},
                {"9223372036854775807", INT64_MAX},
                {"9223372036854775808", -1},
                {"", -1},
                {"+5", -1},
                {" 5", -1},
                {"1.0", -1},
                {"-0", -1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct configmap *weighted = configmap("a", "b", "true");
        add(&weighted->annotations, ANNOTATION_WEIGHT, rows[i].text);
        struct source source = judge(weighted, NULL);
        assert_int_equal(source.weight, rows[i].weight);
        assert_int_equal(source.status, rows[i].weight < 0 ? SOURCE_REJECTED : SOURCE_ACCEPTED);
    }
}

static void a_source_is_rejected_whole_with_every_cause(void **state)
{
    (void)state;
    struct configmap *broken = configmap("a", "b", "true");
    add(&broken->data, "sync-prefix.txt", "/a");
    add(&broken->data, "sync-regexp-file.txt", "(\nok\n[");
    add(&broken->data, "sync-kvs-file.txt", "/no-separator");
    struct source source = judge(broken, NULL);
    assert_null(source.layer);
    assert_int_equal(diag_count(test_diags, SEVERITY_ERROR), 4);
    assert_contains(source.message, "unknown data key 'sync-prefix.txt'");
    assert_contains(source.message, "(and 3 more)");
}

static void the_hash_takes_keys_in_byte_order(void **state)
{
    (void)state;
    struct configmap *hashed = configmap("a", "b", "true");
    add(&hashed->data, "sync-prefix-file.txt", "/a\n");
    add(&hashed->data, "ignore-equal.txt", "");
    /* printf 'ignore-equal.txt\0\0sync-prefix-file.txt\0/a\n\0' | sha256sum */
    assert_str(judge(hashed, NULL).hash,
               "sr1:9aad3367d609f4cdb862e78ba3ce75e9edccad95f8991a056e52e7611206c423");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_label_or_the_baselines_name_selects),
        TEST(a_weight_is_decimal_digits),
        TEST(a_source_is_rejected_whole_with_every_cause),
        TEST(the_hash_takes_keys_in_byte_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
