#include "commands/migrate/plan_json.h"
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

static void a_reason_has_its_code_and_arguments(void **state)
{
    (void)state;
    struct migration *migration = sample_migration();
    migration->entries.items[0].reason =
        PHRASE(test_arena, "out-of-budget", TEXT_ARGUMENT("prefix", STR("/a/")));
    json_t *plan = test_json(emit_plan_json(test_arena, migration));
    assert_includes(
        json_array_get(json_object_get(plan, "entries"), 0),
        test_json(
            STR("{\"reasonCode\": \"out-of-budget\", \"reasonArguments\": {\"prefix\": \"/a/\"}, "
                "\"reason\": \"The proof ran out of budget on keys under '/a/'; simplify the rules "
                "there, or raise --budget.\"}")),
        "entry");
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
        TEST(still_writes_all_of_version_1),
        TEST(a_reason_has_its_code_and_arguments),
        TEST(an_unproved_plan_says_unknown),
        TEST(bad_bytes_give_valid_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
