#include "commands/test/print.h"

#include "cli/coverage.h"
#include "cli/json_report.h"
#include "cli/junit.h"
#include "cli/terminal.h"

static struct str describe(struct arena *arena, const struct expectation *words)
{
    struct buf text = {arena};
    buf_puts(&text, action_name(words->action));
    if (words->rule.len)
        buf_printf(&text, " by '%.*s'", STR_ARG(words->rule));
    if (words->data_key.len)
        buf_printf(&text, " in %.*s", STR_ARG(words->data_key));
    if (words->source.len)
        buf_printf(&text, " from %.*s", STR_ARG(words->source));
    if (words->no_layer)
        buf_puts(&text, ", with no layer concluding");
    return buf_str(&text);
}

static struct str describe_verdict(struct arena *arena, const struct verdict *verdict)
{
    if (verdict->action == ACTION_UNKNOWN)
        return STR("unknown: it depends on the value, so give the case one");
    if (!verdict->rule)
        return STR("ignore, since no layer concludes");
    struct expectation words = expectation_of_verdict(verdict);
    struct str text = describe(arena, &words);
    if (!verdict->rule->loc.file)
        return text;
    return str_printf(arena, "%s (%s)", text.ptr, location_text(arena, verdict->rule->loc).ptr);
}

void print_tests_text(struct arena *arena, const struct test_report *report)
{
    VEC_EACH (const struct test_result, result, &report->run.results) {
        if (result->passed)
            continue;
        print_text(stdout, COLOUR_RED, "FAIL");
        print_line(stdout, COLOUR_NONE, " %s: %.*s", location_text(arena, result->test->loc).ptr,
                   STR_ARG(result->test->name));
        print_line(stdout, COLOUR_NONE, "  expected: %s", describe(arena, result->test).ptr);
        print_line(stdout, COLOUR_NONE, "  got:      %s",
                   describe_verdict(arena, &result->verdict).ptr);
    }
    if (report->run.results.count)
        print_line(stdout, report->run.failed_count ? COLOUR_RED : COLOUR_GREEN,
                   "%zu passed, %zu failed", report->run.results.count - report->run.failed_count,
                   report->run.failed_count);
    if (report->has_coverage)
        print_coverage(stdout, arena, &report->coverage);
}

static json_t *result_json(const struct test_result *result)
{
    const struct expectation *test = result->test;
    json_t *json =
        json_put_all(JSON_PACK("{so}", "name", json_text(test->name)), json_location(test->loc));
    json_put(json, "passed", json_boolean(result->passed));
    json_put(json, "event", json_string(event_name(test->event.type)));
    json_put_bytes(json, "key", test->event.key);
    json_put(json, "expected",
             JSON_PACK("{ss so so so}", "action", action_name(test->action), "source",
                       json_text_if_known(test->source), "dataKey",
                       json_text_if_known(test->data_key), "rule", json_text_if_known(test->rule)));
    json_put(json, "actual", json_verdict(&result->verdict));
    return json;
}

void print_tests_json(struct diags *diags, const struct test_report *report)
{
    const struct test_run *run = &report->run;
    json_t *tests = JSON_PACK("[]");
    VEC_EACH (const struct test_result, result, &run->results)
        json_add(tests, result_json(result));
    json_t *json =
        JSON_PACK("{so so so}", "passed", json_count(run->results.count - run->failed_count),
                  "failed", json_count(run->failed_count), "tests", tests);
    if (report->has_coverage)
        json_put(json, "coverage", json_coverage(&report->coverage, true));
    json_put(json, "diagnostics", json_diags(diags));
    print_json(diags->arena, json);
}

void print_tests_junit(struct diags *diags, const struct test_report *report)
{
    struct arena *arena = diags->arena;
    junit_case_vec cases = {0};
    VEC_EACH (const struct test_result, result, &report->run.results) {
        struct junit_case test = {
            .name = result->test->name, .loc = result->test->loc, .failed = !result->passed};
        if (test.failed)
            test.message =
                str_printf(arena, "expected %s; got %s", describe(arena, result->test).ptr,
                           describe_verdict(arena, &result->verdict).ptr);
        VEC_PUSH(arena, &cases, test);
    }
    /* Or a run that could not start would look like one without failures. */
    VEC_EACH (const struct diag, diag, &diags->list)
        if (diag->severity == SEVERITY_ERROR)
            VEC_PUSH(arena, &cases, junit_case_of_diag(arena, diag, SEVERITY_ERROR));
    junit_print(stdout, arena, "syncrules test", &cases);
    if (report->has_coverage)
        print_coverage(stderr, arena, &report->coverage);
}
