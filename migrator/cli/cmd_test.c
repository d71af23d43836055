/* syncrules test: hold the rules to expected verdicts. */
#include "cli/baseline.h"
#include "cli/decider.h"
#include "cli/expectation.h"
#include "cli/json_output.h"
#include "cli/junit.h"
#include "cli/load.h"
#include "cli/terminal.h"
#include "cli/verdict_json.h"

struct result {
    const struct expectation *test;
    struct verdict verdict;
    bool passed;
};

struct results {
    VEC(struct result) list;
    size_t failed_count;
    bool has_coverage;
    struct coverage coverage;
};

/* A verdict in the terms of a case. */
static struct expectation in_words(const struct verdict *verdict)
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
    struct expectation actual = in_words(verdict);
    if (test->no_layer && verdict->rule)
        return false;
    return test->action == actual.action && meets(test->source, actual.source) &&
           meets(test->data_key, actual.data_key) && meets(test->rule, actual.rule);
}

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
    struct expectation words = in_words(verdict);
    struct str text = describe(arena, &words);
    if (!verdict->rule->loc.file)
        return text;
    return str_printf(arena, "%s (%s)", text.ptr, location_text(arena, verdict->rule->loc).ptr);
}

static void print_as_text(struct arena *arena, const struct results *results)
{
    VEC_EACH (const struct result, result, &results->list) {
        if (result->passed)
            continue;
        print_text(stdout, COLOUR_RED, "FAIL");
        print_line(stdout, COLOUR_NONE, " %s: %.*s", location_text(arena, result->test->loc).ptr,
                   STR_ARG(result->test->name));
        print_line(stdout, COLOUR_NONE, "  expected: %s", describe(arena, result->test).ptr);
        print_line(stdout, COLOUR_NONE, "  got:      %s",
                   describe_verdict(arena, &result->verdict).ptr);
    }
    if (results->list.count)
        print_line(stdout, results->failed_count ? COLOUR_RED : COLOUR_GREEN,
                   "%zu passed, %zu failed", results->list.count - results->failed_count,
                   results->failed_count);
    if (results->has_coverage)
        coverage_print(stdout, arena, &results->coverage);
}

static void put_result(struct buf *out, const struct result *result)
{
    const struct expectation *test = result->test;
    json_put(out, "{");
    json_put_text(out, "name", test->name);
    json_put_location(out, test->loc);
    json_put(out, "\"passed\":%s,\"event\":\"%s\",", result->passed ? "true" : "false",
             event_name(test->event.type));
    json_add_bytes(out, "key", test->event.key);
    json_put(out, "\"expected\":{\"action\":\"%s\"", action_name(test->action));
    json_put_text(out, "source", test->source);
    json_put_text(out, "dataKey", test->data_key);
    json_put_text(out, "rule", test->rule);
    buf_puts(out, "},\"actual\":{");
    json_add_verdict(out, &result->verdict);
    buf_puts(out, "}}");
}

static void put_coverage(struct buf *out, const struct coverage *coverage)
{
    json_put(out, "\"coverage\":{\"rules\":%zu,\"unused\":[", coverage->rule_count);
    VEC_EACH (const struct verdict, unused, &coverage->unused) {
        json_put(out, "{");
        json_add_rule(out, unused);
        json_put_location(out, unused->rule->loc);
        buf_putc(out, '}');
    }
    buf_puts(out, "]}");
}

static void print_as_json(struct invocation *run, const struct results *results)
{
    struct buf out = {run->arena};
    json_put(&out, "{\"passed\":%zu,\"failed\":%zu,\"tests\":[",
             results->list.count - results->failed_count, results->failed_count);
    VEC_EACH (const struct result, result, &results->list)
        put_result(&out, result);
    buf_putc(&out, ']');
    if (results->has_coverage)
        put_coverage(&out, &results->coverage);
    json_put_diags(&out, run->diags);
    printf("%s}\n", buf_str(&out).ptr);
}

static void print_as_junit(struct invocation *run, const struct results *results)
{
    struct arena *arena = run->arena;
    junit_case_vec cases = {0};
    VEC_EACH (const struct result, result, &results->list) {
        struct junit_case test = {result->test->name, result->test->loc, .failed = !result->passed};
        if (test.failed)
            test.message =
                str_printf(arena, "expected %s; got %s", describe(arena, result->test).ptr,
                           describe_verdict(arena, &result->verdict).ptr);
        VEC_PUSH(arena, &cases, test);
    }
    /* Or a run that could not start would look like one without failures. */
    VEC_EACH (const struct diag, diag, &run->diags->list)
        if (diag->severity == SEVERITY_ERROR)
            VEC_PUSH(arena, &cases, junit_case_of_diag(arena, diag, SEVERITY_ERROR));
    junit_print(stdout, arena, "syncrules test", &cases);
    if (results->has_coverage)
        coverage_print(stderr, arena, &results->coverage);
}

/* A file without cases is a finding even among others: it has probably lost them. */
static enum exit_status read_files(expectation_vec *tests, struct invocation *run)
{
    enum exit_status status = STATUS_OK;
    VEC_EACH (const char *, path, &run->operands) {
        size_t count_before = tests->count;
        if (expectations_read(tests, run->arena, *path, run->diags)) {
            status = STATUS_BAD_INPUT;
        } else if (tests->count == count_before) {
            diag_error(run->diags, (struct location){*path}, "no-tests",
                       "the file has no test cases");
            diag_fix(run->diags, "list cases under 'tests:', each with a key and an action");
            status = status == STATUS_OK ? STATUS_FINDING : status;
        }
    }
    return status;
}

static enum exit_status run_cases(struct results *results, struct invocation *run)
{
    expectation_vec tests = {0};
    struct decider decider;
    enum exit_status read = read_files(&tests, run), opened = decider_open(&decider, run);
    if (read == STATUS_BAD_INPUT)
        return read;
    if (opened != STATUS_OK)
        return opened;
    VEC_EACH (const struct expectation, test, &tests) {
        struct result result = {test, decider_decide(&decider, &test->event)};
        result.passed = passes(test, &result.verdict);
        results->failed_count += !result.passed;
        VEC_PUSH(run->arena, &results->list, result);
    }
    results->has_coverage = option_given(run, "coverage");
    if (results->has_coverage)
        results->coverage = decider_coverage(run->arena, &decider);
    return results->failed_count ? STATUS_FINDING : read;
}

static enum exit_status run_test(struct invocation *run)
{
    struct results results = {0};
    enum exit_status status = run_cases(&results, run);
    if (option_is(run, "format", "json"))
        print_as_json(run, &results);
    else if (option_is(run, "format", "junit"))
        print_as_junit(run, &results);
    else
        print_as_text(run->arena, &results);
    return status;
}

static const struct option options[] = {
    {"format", "text|json|junit", "the form of the report (default: text)"},
    {0},
};

const struct command cmd_test = {
    .name = "test",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "run expected verdicts",
    .description = "Each FILE is YAML with a list named 'tests'. A case has a key (or keyBase64) "
                   "and an action: "
                   "sync, delete or ignore. It may have a name, an event (put, the default, or "
                   "delete), a value "
                   "(or valueBase64), and the source, dataKey and rule that must decide it.\n\n"
                   "A failed case ends it with status 1, and so does a file without cases.",
    .examples = "# Run a team's cases against its rules and the baseline\n"
                "syncrules test tests.yaml --rules rules --rules baseline.yaml\n"
                "# Also list the rules that no case reaches\n"
                "syncrules test tests.yaml --rules rules --coverage\n",
    .options = {decider_options, coverage_options, options, source_options, reading_options,
                chart_options},
    .run = run_test,
};
