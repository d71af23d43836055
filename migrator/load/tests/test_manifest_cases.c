/* Manifests as people write them: each folder of testdata/cases/manifests, through the binary. */
#include "support/shell.h"

#include <glob.h>

static const char *text_of(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    require(text);
    return text;
}

static void check_accepted(const char *folder, const json_t *events)
{
    struct outcome check = shell_expect(0, "syncrules check '%sinput.yaml' --format json", folder);
    const json_t *sources = json_object_get(test_json(check.out), "sources");
    require(json_array_size(sources) && json_array_size(events));
    for (size_t i = 0; i < json_array_size(sources); i++)
        assert_string_equal(text_of(json_array_get(sources, i), "status"), "accepted");

    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        test_write("event.jsonl", str_printf(test_arena, "{\"event\":\"%s\",\"key\":\"%s\"}\n",
                                             text_of(event, "event"), text_of(event, "key")));
        struct outcome eval = shell_expect(
            0, "syncrules eval event.jsonl --rules '%sinput.yaml' --format json", folder);
        if (strcmp(text_of(test_json(eval.out), "action"), text_of(event, "action")) != 0)
            test_fail("%s: %.*s", folder, STR_ARG(eval.out));
    }
}

static void check_refused(const char *folder, const json_t *mentions)
{
    static const char *const commands[] = {"check", "eval /dev/null --rules"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        /* From inside, so that the folder's name cannot supply the words. */
        struct outcome outcome = shell("cd '%s'; syncrules %s input.yaml", folder, commands[i]);
        require(outcome.status == 1 || outcome.status == 2);
        assert_contains(outcome.err, "input.yaml:");
        for (size_t j = 0; j < json_array_size(mentions); j++)
            assert_contains(outcome.err, json_string_value(json_array_get(mentions, j)));
    }
}

static void every_case_has_its_expected_outcome(void **state)
{
    (void)state;
    glob_t folders;
    require(glob(TESTDATA "/cases/manifests/*/", 0, NULL, &folders) == 0);
    for (size_t i = 0; i < folders.gl_pathc; i++) {
        const char *folder = folders.gl_pathv[i];
        const json_t *expect =
            test_json(test_read(str_printf(test_arena, "%sexpect.json", folder).ptr));
        if (strcmp(text_of(expect, "outcome"), "accepted") == 0)
            check_accepted(folder, json_object_get(expect, "events"));
        else
            check_refused(folder, json_object_get(expect, "mentions"));
    }
    globfree(&folders);
}

static void legal_slips_fail_a_strict_check(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"folded-scalar-joins-rules", "[joined-lines]"},
        {"inline-hash-is-text", "[trailing-remark]"},
        {"toyaml-stray-pipe", "matches every key"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_contains(
            shell_expect(1, "syncrules check --strict \"$TESTDATA/cases/manifests/%s/input.yaml\"",
                         rows[i][0])
                .err,
            rows[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_case_has_its_expected_outcome),
        TEST(legal_slips_fail_a_strict_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
