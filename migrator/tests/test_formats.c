/* What each release wrote for one small baseline still serves the commands that read it. */
#include "support/shell.h"

#define FORMATS "\"$TESTDATA\"/formats"

static void a_guard_is_known_for_one_in_each_version_of_its_annotation(void **state)
{
    (void)state;
    for (int version = 1; version <= 2; version++) {
        shell_expect(0, "cp " FORMATS "/v%d/configmap.yaml rules.yaml", version);
        assert_lacks(shell_expect(0, "syncrules check rules.yaml " FORMATS "/baseline.yaml").err,
                     "[stale-guard]");
        assert_contains(shell_expect(1, "sed s/service-account-token/other/ " FORMATS
                                        "/baseline.yaml > edited.yaml\n"
                                        "syncrules check rules.yaml edited.yaml")
                            .err,
                        "[stale-guard]");
    }
}

static void the_tests_of_version_1_pass(void **state)
{
    (void)state;
    assert_contains(
        shell_expect(0,
                     "cd " FORMATS "\n"
                     "syncrules test v1/tests.yaml --rules v1/configmap.yaml --rules baseline.yaml")
            .out,
        "2 passed, 0 failed");
}

static void a_staging_database_of_each_version_gives_its_plan(void **state)
{
    (void)state;
    for (int version = 2; version <= 3; version++) {
        json_t *report = test_json(
            shell_expect(
                0,
                "cd " FORMATS "\n"
                "syncrules status baseline.yaml v%d/configmap.yaml --plan v%d --format json",
                version, version)
                .out);
        json_t *product = json_array_get(json_object_get(report, "products"), 0);
        assert_string_equal(json_string_value(json_object_get(product, "name")), "argocd");
        assert_string_equal(json_string_value(json_object_get(product, "progress")), "applied");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_guard_is_known_for_one_in_each_version_of_its_annotation),
        TEST(the_tests_of_version_1_pass),
        TEST(a_staging_database_of_each_version_gives_its_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
