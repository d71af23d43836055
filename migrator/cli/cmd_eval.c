#include "base/escape.h"
#include "cli/baseline.h"
#include "cli/load.h"
#include "cli/progress_bar.h"
#include "cli/tally.h"
#include "cli/terminal.h"
#include "cli/verdict_json.h"
#include "input/events.h"

struct evaluation {
    struct decider decider;
    struct stream *stream;
    struct tally tally;
    struct progress_bar bar;
    struct buf line;
    bool json, summary_only, coverage;
};

static void add_json_line(struct buf *out, const struct event *event, const struct verdict *verdict)
{
    buf_puts(out, "{\"event\":\"");
    buf_puts(out, event_name(event->type));
    buf_puts(out, "\",");
    json_add_bytes(out, "key", event->key);
    buf_putc(out, ',');
    json_add_verdict(out, verdict);
    buf_puts(out, "}\n");
}

/* Fields are parted by tabs, which escape_terminal() never leaves in one. */
static void add_text_line(struct buf *out, const struct event *event, const struct verdict *verdict)
{
    struct str fields[] = {str_of(action_name(verdict->action)),
                           str_of(event_name(event->type)),
                           event->key,
                           STR("-"),
                           STR("-"),
                           STR("-")};
    if (verdict->rule) {
        fields[3] = verdict->layer->id;
        fields[4] = str_of(kinds[verdict->rule->kind].data_key);
        fields[5] = verdict->rule->text;
    }
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        escape_terminal(out, fields[i]);
        buf_putc(out, i + 1 < COUNT_OF(fields) ? '\t' : '\n');
    }
}

static void flush_line(struct buf *line)
{
    fwrite(line->ptr, 1, line->len, stdout);
    line->len = 0;
}

/* Whoever watches a live stream sees each verdict before we wait for the next event. */
static void before_read(void *context)
{
    struct evaluation *evaluation = context;
    fflush(stdout);
    progress_bar_draw(&evaluation->bar, evaluation->stream, evaluation->tally.event_count);
}

static int evaluate(struct evaluation *evaluation, struct event_reader *reader)
{
    struct event event;
    int status;
    while ((status = event_read(&event, reader)) > 0) {
        sr_event question = decider_event(&event);
        sr_verdict answer = sr_decide(evaluation->decider.snapshot, &question);
        tally_add(&evaluation->tally, answer);
        if (evaluation->summary_only && !evaluation->coverage)
            continue;
        struct verdict verdict = decider_verdict(&evaluation->decider, answer);
        if (evaluation->summary_only)
            continue;
        (evaluation->json ? add_json_line : add_text_line)(&evaluation->line, &event, &verdict);
        flush_line(&evaluation->line);
        if (ferror(stdout))
            return -1; /* main() reports it */
    }
    return status;
}

static void print_json_summary(struct evaluation *evaluation, const struct coverage *coverage)
{
    struct buf *out = &evaluation->line;
    buf_putc(out, '{');
    tally_add_json(out, &evaluation->tally);
    if (evaluation->coverage) {
        buf_printf(out, ",\"coverage\":{\"rules\":%zu,\"unused\":[", coverage->rule_count);
        for (size_t i = 0; i < coverage->unused.count; i++) {
            buf_puts(out, i ? ",{" : "{");
            json_add_rule(out, &coverage->unused.items[i]);
            buf_putc(out, '}');
        }
        buf_puts(out, "]}");
    }
    buf_puts(out, "}\n");
    flush_line(out);
}

static void report(struct evaluation *evaluation, struct arena *arena)
{
    struct coverage coverage = {0};
    if (evaluation->coverage)
        coverage = decider_coverage(arena, &evaluation->decider);
    if (evaluation->json && evaluation->summary_only) {
        print_json_summary(evaluation, &coverage);
    } else if (evaluation->json) {
        /* stdout has one line for each event, and nothing else. */
        if (evaluation->coverage)
            coverage_print(stderr, arena, &coverage);
    } else {
        if (!evaluation->summary_only && evaluation->tally.event_count)
            putchar('\n');
        tally_print(stdout, arena, &evaluation->tally);
        if (evaluation->coverage) {
            putchar('\n');
            coverage_print(stdout, arena, &coverage);
        }
    }
}

static enum exit_status run_eval(struct invocation *run)
{
    struct evaluation evaluation = {.line = {run->arena},
                                    .json = option_is(run, "format", "json"),
                                    .summary_only = option_given(run, "summary"),
                                    .coverage = option_given(run, "coverage")};
    if (!run->operands.count)
        VEC_PUSH(run->arena, &run->operands, "-");
    enum exit_status status = evaluation.summary_only && !evaluation.coverage
                                  ? decider_open_snapshot_only(&evaluation.decider, run)
                                  : decider_open(&evaluation.decider, run);
    if (status != STATUS_OK)
        return status;
    status = heed_strict(run, status);
    print_diags(run->diags);

    if (stream_open(&evaluation.stream, run->arena, run->operands.items[0], STREAM_NO_LIMIT,
                    run->diags) < 0)
        return STATUS_BAD_INPUT;
    evaluation.stream->before_read = before_read;
    evaluation.stream->context = &evaluation;
    evaluation.tally = tally_create(run->arena, evaluation.decider.snapshot);
    evaluation.bar = progress_bar_create(evaluation.stream, !evaluation.summary_only);
    int result =
        evaluate(&evaluation, event_reader_create(run->arena, evaluation.stream, run->diags));
    progress_bar_clear(&evaluation.bar);
    if (result < 0)
        return STATUS_BAD_INPUT;
    if (!evaluation.tally.event_count)
        diag_warning(run->diags, (struct location){evaluation.stream->file}, "no-events",
                     "the input holds no keys or events");
    report(&evaluation, run->arena);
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
        "syncrules eval keys.txt --snapshot out/snapshot.bin --summary --coverage\n",
    .options = {decider_options, eval_options, coverage_options, reading_options, source_options,
                chart_options},
    .run = run_eval,
};
