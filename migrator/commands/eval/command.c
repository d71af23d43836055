#include "cli/coverage.h"
#include "cli/json_report.h"
#include "cli/progress_bar.h"
#include "cli/shared_options.h"
#include "cli/terminal.h"
#include "commands/eval/event_line.h"
#include "commands/eval/summary.h"
#include "evaluate/evaluation.h"

struct display {
    struct evaluation evaluation;
    struct stream *stream;
    struct progress_bar bar;
    struct buf line;
    bool json, summary_only, coverage;
};

/* Whoever watches a live stream sees each verdict before we wait for the next event. */
static void before_read(void *context)
{
    struct display *display = context;
    fflush(stdout);
    progress_bar_draw(&display->bar, display->stream, display->evaluation.tally.event_count);
}

static bool print_verdict(void *context, const struct event *event, const struct verdict *verdict)
{
    struct display *display = context;
    display->line.len = 0;
    (display->json ? event_line_json : event_line_text)(&display->line, event, verdict);
    print_bytes(buf_str(&display->line));
    return !ferror(stdout); /* main() reports it */
}

static void print_summary(struct arena *arena, const struct display *display)
{
    const struct tally *tally = &display->evaluation.tally;
    struct coverage coverage = {0};
    if (display->coverage)
        coverage = decider_coverage(arena, display->evaluation.decider);
    if (display->json && display->summary_only) {
        json_t *json = json_tally(arena, tally);
        if (display->coverage)
            json_put(json, "coverage", json_coverage(&coverage, false));
        print_json(arena, json);
    } else if (display->json) {
        /* stdout has one line for each event, and nothing else. */
        if (display->coverage)
            print_coverage(stderr, arena, &coverage);
    } else {
        if (!display->summary_only && tally->event_count)
            putchar('\n');
        print_tally(arena, tally, display->evaluation.decider->opaque);
        if (display->coverage) {
            putchar('\n');
            print_coverage(stdout, arena, &coverage);
        }
    }
}

static enum exit_status run_eval(struct invocation *run)
{
    struct display display = {.line = {run->arena},
                              .json = option_is(run, "format", "json"),
                              .summary_only = option_given(run, "summary"),
                              .coverage = option_given(run, "coverage")};
    if (!run->operands.count)
        VEC_PUSH(run->arena, &run->operands, "-");
    struct decider_request request = decider_request_of(run);
    request.numbers_suffice = display.summary_only && !display.coverage;
    struct decider decider;
    enum exit_status status = decider_open(&decider, run->arena, &request, run->diags);
    if (status != STATUS_OK)
        return status;
    status = heed_diags(run, status);
    print_diags(run->diags);

    if (stream_open(&display.stream, run->arena, run->operands.items[0], STREAM_NO_LIMIT,
                    run->diags) < 0)
        return STATUS_BAD_INPUT;
    display.stream->before_read = before_read;
    display.stream->context = &display;
    display.bar = progress_bar_create(display.stream, !display.summary_only);
    display.evaluation =
        (struct evaluation){.decider = &decider,
                            .on_verdict = display.summary_only ? NULL : print_verdict,
                            .context = &display};
    int result = evaluation_run(&display.evaluation, run->arena, display.stream, run->diags);
    progress_bar_clear(&display.bar);
    if (result < 0)
        return STATUS_BAD_INPUT;
    print_summary(run->arena, &display);
    return status;
}

static const struct option eval_options[] = {
    {"format", "text|json", "json gives one object a line (default text)"},
    {"summary", NULL, "print only the counts by layer and action"},
    {0},
};

const struct command cmd_eval = {
    .name = "eval",
    .operands = "[EVENTS]",
    .max_operands = 1,
    .summary = "decide many keys, or a whole etcd dump",
    .description =
        "EVENTS (default: stdin) is a list of keys, the output of 'etcdctl get --keys-only', "
        "'get -w json' or 'watch -w json', or lines of "
        "{\"event\":\"put|delete\",\"key\":...,\"value\":...}. It is streamed, and its values are "
        "never printed.\n\n"
        "Each event gives one line: action, event, key, and the deciding layer, data key and rule, "
        "parted by tabs. A PUT that comes without its value is 'unknown' if the value would "
        "decide.",
    .examples =
        "# What would be replicated from this cluster?\n"
        "etcdctl get /registry/ --prefix -w json | syncrules eval --rules rules/ --summary\n"
        "# Which rules decide none of these keys?\n"
        "syncrules eval keys.txt --snapshot snapshot/snapshot.bin --summary --coverage\n",
    .options = {decider_options, eval_options, coverage_options, reading_options, source_options,
                chart_options},
    .run = run_eval,
};
