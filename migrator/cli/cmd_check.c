/* syncrules check: validate sources, and lint them. */
#include "cli/annotations.h"
#include "cli/baseline.h"
#include "cli/json_output.h"
#include "cli/junit.h"
#include "cli/load.h"
#include "cli/table.h"
#include "lint/lint.h"

#include <inttypes.h>

static int compare_diags(const void *left, const void *right)
{
    const struct diag *a = left, *b = right;
    int order = str_compare(str_of(a->loc.file), str_of(b->loc.file));
    order = order ? order : COMPARE(a->loc.line, b->loc.line);
    order = order ? order : COMPARE(b->severity, a->severity);
    order = order ? order : COMPARE(a->loc.column, b->loc.column);
    return order ? order : str_compare(a->message, b->message);
}

static void print_sources(struct arena *arena, const source_vec *sources)
{
    struct table table = {arena};
    VEC_EACH (const struct source, source, sources) {
        if (source->status == SOURCE_UNSELECTED)
            continue;
        if (!table.cells.count)
            table_headings(&table, "SOURCE|STATUS|>WEIGHT|MESSAGE");
        table_cell(&table, COLOUR_NONE, "%s", source->id.ptr);
        table_cell(&table, source->status == SOURCE_ACCEPTED ? COLOUR_GREEN : COLOUR_RED, "%s",
                   source_status_name(source->status));
        if (source->weight < 0)
            table_cell(&table, COLOUR_NONE, "%s", "");
        else
            table_number(&table, (uint64_t)source->weight);
        table_cell(&table, COLOUR_NONE, "%.*s", STR_ARG(source->message));
        table_end_row(&table);
    }
    table_print(stdout, &table, 0);
}

static void print_as_text(struct invocation *run, const source_vec *sources)
{
    size_t counts[SOURCE_REJECTED + 1] = {0};
    VEC_EACH (const struct source, source, sources)
        counts[source->status]++;
    size_t errors = diag_count(run->diags, SEVERITY_ERROR);
    size_t warnings = diag_count(run->diags, SEVERITY_WARNING);
    size_t notes = diag_count(run->diags, SEVERITY_NOTE);
    print_diags(run->diags);
    if (!sources->count)
        return;
    print_sources(run->arena, sources);
    print_line(stdout, COLOUR_NONE,
               "%zu accepted, %zu rejected, %zu unselected; %zu %s, %zu %s, %zu %s",
               counts[SOURCE_ACCEPTED], counts[SOURCE_REJECTED], counts[SOURCE_UNSELECTED], errors,
               plural(errors, "error", "errors"), warnings, plural(warnings, "warning", "warnings"),
               notes, plural(notes, "note", "notes"));
}

static void print_as_json(struct invocation *run, const source_vec *sources)
{
    struct buf out = {run->arena};
    json_put(&out, "{\"sources\":[");
    VEC_EACH (const struct source, source, sources) {
        json_put(&out, "{");
        json_put_text(&out, "namespace", source->configmap->ns);
        json_put_text(&out, "name", source->configmap->name);
        json_put_text(&out, "status", str_of(source_status_name(source->status)));
        json_put_text(&out, "message", source->message);
        if (source->weight < 0)
            json_put(&out, "\"weight\":null");
        else
            json_put(&out, "\"weight\":%" PRId64, source->weight);
        json_put_text(&out, "hash", source->hash);
        buf_putc(&out, '}');
    }
    buf_putc(&out, ']');
    json_put_diags(&out, run->diags);
    printf("%s}\n", buf_str(&out).ptr);
}

/* A rejected source appears as its errors. */
static void print_as_junit(struct invocation *run, const source_vec *sources, enum severity failing)
{
    junit_case_vec cases = {0};
    VEC_EACH (const struct source, source, sources)
        if (source->status == SOURCE_ACCEPTED)
            VEC_PUSH(run->arena, &cases,
                     (struct junit_case){str_printf(run->arena, "%s is accepted", source->id.ptr),
                                         source->configmap->loc});
    VEC_EACH (const struct diag, diag, &run->diags->list)
        VEC_PUSH(run->arena, &cases, junit_case_of_diag(run->arena, diag, failing));
    junit_print(stdout, run->arena, "syncrules check", &cases);
}

static void list_codes(struct arena *arena)
{
    struct table table = {arena};
    table_headings(&table, "CODE|SEVERITY|FINDING");
    for (const struct lint_info *lint = lints; lint < lints + LINT_COUNT; lint++) {
        table_cell(&table, COLOUR_NONE, "%s", lint->code);
        table_cell(&table, COLOUR_NONE, "%s", severity_name(lint->severity));
        table_cell(&table, COLOUR_NONE, "%s", lint->summary);
        table_end_row(&table);
    }
    table_print(stdout, &table, 0);
}

static enum exit_status load_and_lint(struct loaded *loaded, struct invocation *run)
{
    struct lint_input input = {&loaded->sources, &loaded->set};
    argument_vec disabled = option_values(run, "disable");
    VEC_EACH (const char *, codes, &disabled)
        if (lint_disable(&input, str_of(*codes), run->diags))
            return STATUS_BAD_INPUT;

    /* What could be read is linted even so: a misspelt label explains "no source". */
    enum exit_status status = load_sources(loaded, run, &run->operands);
    input.kvs_separator = loaded->kvs_separator;
    input.reading = loaded->reading;
    return lint_run(&input, run->diags) ? STATUS_BAD_INPUT : status;
}

static enum exit_status run_check(struct invocation *run)
{
    if (option_given(run, "list-codes")) {
        list_codes(run->arena);
        return STATUS_OK;
    }
    if (!run->operands.count) {
        diag_error(run->diags, NO_LOCATION, "usage", "check needs SOURCE...");
        diag_fix(run->diags, "see 'syncrules check --help'");
        return STATUS_BAD_INPUT;
    }
    struct loaded loaded = {0};
    enum exit_status status = load_and_lint(&loaded, run);
    enum severity failing = option_given(run, "strict") ? SEVERITY_WARNING : SEVERITY_ERROR;
    VEC_EACH (const struct diag, diag, &run->diags->list)
        if (status == STATUS_OK && diag->severity >= failing)
            status = STATUS_FINDING;
    VEC_SORT(&run->diags->list, compare_diags);

    if (option_is(run, "format", "json")) {
        print_as_json(run, &loaded.sources);
    } else if (option_is(run, "format", "junit")) {
        print_as_junit(run, &loaded.sources, failing);
    } else if (option_is(run, "format", "sarif")) {
        print_sarif(run->diags, status != STATUS_BAD_INPUT);
    } else if (option_is(run, "format", "github")) {
        print_github_annotations(run->diags);
        /* The runner reads stderr for commands too, and would obey a "##[...]" in a rule. */
        run->diags->list.count = 0;
    } else {
        print_as_text(run, &loaded.sources);
    }
    return status;
}

static const struct option options[] = {
    {"format", "text|json|junit|sarif|github", "the form of the report (default: text)"},
    {"disable", "CODE,...", "switch these lints off", .repeatable = true},
    {"list-codes", NULL, "list the lints, and check nothing"},
    {0},
};

const struct command cmd_check = {
    .name = "check",
    .operands = "SOURCE...",
    .max_operands = ANY_NUMBER,
    .summary = "validate rule ConfigMaps, and lint them",
    .description =
        "Says which sources etcd-sync would accept, and reports every cause of a rejection. Then "
        "it looks for rules that are valid but probably wrong. Give it the baseline as well, so "
        "that it sees your rules among the others.\n\n"
        "Errors end it with status 1, warnings only with --strict, and notes never.",
    .examples = "# Check a team's rules beside the baseline\n"
                "syncrules check rules baseline.yaml\n"
                "# Fail a GitHub Actions job on any warning, with annotations\n"
                "syncrules check rules --strict --format github\n"
                "# Check what is in the cluster\n"
                "kubectl get configmaps -A -o yaml | syncrules check - --disable open-prefix\n",
    .options = {options, source_options, reading_options, chart_options},
    .run = run_check,
};
