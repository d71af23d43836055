#include "emit/plan_json.h"
#include "support/sample_migration.h"
#include "support/shell.h"

#define SAMPLE TESTDATA "/formats/v1/plan.json"

/* Later builds may add members, but must keep each that version 1 had. */
static void assert_includes(json_t *actual, json_t *expected, const char *name)
{
    const char *key;
    size_t i;
    json_t *part;
    if (json_is_object(expected)) {
        json_object_foreach (expected, key, part)
            assert_includes(json_object_get(actual, key), part, key);
    } else if (json_is_array(expected) && json_array_size(actual) == json_array_size(expected)) {
        json_array_foreach (expected, i, part)
            assert_includes(json_array_get(actual, i), part, name);
    } else if (!json_equal(actual, expected)) {
        test_fail("'%s' differs from the version-1 sample", name);
    }
}

static void still_writes_all_of_version_1(void **state)
{
    (void)state;
    assert_includes(test_json(emit_plan_json(test_arena, sample_migration())),
                    test_json(test_read(SAMPLE)), "plan");
}

static void reads_the_moved_and_carried_rules_of_version_1(void **state)
{
    (void)state;
    static const char *const expected[] = {
        "argocd argocd/argocd-rules sync-prefix-file.txt /registry/secrets/argocd/",
        "argocd argocd/argocd-override ignore-prefix-file.txt /registry/secrets/argocd/redis",
        "argocd argocd/argocd-rules pre-sync-prefix-file.txt /registry/m/",
        "argocd argocd/argocd-rules pre-sync-prefix-file.txt /registry/a/",
        "tekton tekton-pipelines/tekton-rules sync-prefix-file.txt /registry/tekton.dev/",
        "argocd argocd/argocd-rules pre-sync-prefix-file.txt /registry/z-from-round-one/",
    };
    placed_rule_vec rules = {0};
    assert_ok(plan_json_read(&rules, test_arena, SAMPLE, test_diags));
    require(rules.count == COUNT_OF(expected));
    for (size_t i = 0; i < rules.count; i++) {
        const struct placed_rule *rule = &rules.items[i];
        assert_str(str_printf(test_arena, "%s %s %s %s", rule->product.ptr, rule->configmap.ptr,
                              kinds[rule->kind].data_key, rule->text.ptr),
                   expected[i]);
    }
}

static void refuses_newer_and_damaged_plans(void **state)
{
    (void)state;
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"{\"version\": 2}", "has version 2"},
        {"", "[damaged-plan]"},
        {"{\"version\": 1}", "[damaged-plan]"},
        {"{\"entries\": [], \"products\": []}", "[damaged-plan]"},
        {"{\"version\": 1, \"entries\": [{}], \"products\": []}", "[damaged-plan]"},
        {"{\"version\": 1, \"entries\": [{\"fate\": \"moved\"}], \"products\": []}",
         "[damaged-plan]"},
        {"{\"version\": 1, \"entries\": [], \"products\": [7]}", "[damaged-plan]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        placed_rule_vec rules = {0};
        test_diags->list.count = 0;
        const char *path = test_write("plan.json", str_of(cases[i].text));
        assert_int_equal(plan_json_read(&rules, test_arena, path, test_diags), -1);
        assert_contains(test_diags_text(), cases[i].message);
    }
}

static void an_unproved_plan_says_unknown(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    migration->proved = false;
    json_t *proof = json_object_get(test_json(emit_plan_json(test_arena, migration)), "proof");
    assert_string_equal(json_string_value(json_object_get(proof, "result")), "unknown");
}

static void bad_bytes_give_valid_json(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    sample_fill_with(migration, STR("\"\\\n\0\xff"));
    struct str text = emit_plan_json(test_arena, migration);
    test_json(text);
    assert_contains(text, "\"keyBase64\": \"IlwKAP8=\"");
    assert_contains(text, "\"lastAuthor\": \"\\\"\\\\\\n\\u0000\ufffd\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(still_writes_all_of_version_1),   TEST(reads_the_moved_and_carried_rules_of_version_1),
        TEST(refuses_newer_and_damaged_plans), TEST(an_unproved_plan_says_unknown),
        TEST(bad_bytes_give_valid_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
