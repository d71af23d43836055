#include "evaluate/test_run.h"

struct expectation expectation_of_verdict(const struct verdict *verdict)
{
    struct expectation words = {.action = verdict->action};
    if (verdict->rule) {
        words.source = verdict->layer->id;
        words.data_key = str_of(kinds[verdict->rule->kind].data_key);
        words.rule = verdict->rule->text;
    }
    return words;
}

static bool meets(struct str expected, struct str actual)
{
    return !expected.ptr || str_eq(str_trim(expected), actual);
}

static bool passes(const struct expectation *test, const struct verdict *verdict)
{
    struct expectation actual = expectation_of_verdict(verdict);
    if (test->no_layer && verdict->rule)
        return false;
    return test->action == actual.action && meets(test->source, actual.source) &&
           meets(test->data_key, actual.data_key) && meets(test->rule, actual.rule);
}

struct test_run test_run(struct arena *arena, struct decider *decider, const expectation_vec *tests)
{
    struct test_run run = {0};
    VEC_EACH (const struct expectation, test, tests) {
        struct test_result result = {test, decider_decide(decider, &test->event)};
        result.passed = passes(test, &result.verdict);
        run.failed_count += !result.passed;
        VEC_PUSH(arena, &run.results, result);
    }
    return run;
}
