#include "cli/baseline.h"
#include "cli/diff_keys.h"
#include "cli/diff_report.h"
#include "cli/load.h"
#include "cli/proof_options.h"

static const struct option options[] = {
    {"with", "SOURCE", "layers that stand on both sides, such as the baseline", .repeatable = true},
    {"reading", "NAMES",
     "other readings to switch on, comma-separated; 'all' proves all 16 combinations"},
    {"keys", "DUMP", "count the real keys that each change touches"},
    {"format", "text|json|markdown", "how to print the result"},
    {0},
};

static enum exit_status worse(enum exit_status a, enum exit_status b)
{
    return a > b ? a : b;
}

static bool same_separator(const struct loaded *a, const struct loaded *b)
{
    return !a->set.layers.count || !b->set.layers.count ||
           str_eq(a->kvs_separator, b->kvs_separator);
}

/* Reads all three inputs even after an error, so that one run reports everything. */
static enum exit_status load_sides(struct loaded sides[SIDE_COUNT], struct invocation *run)
{
    struct loaded shared = {0};
    argument_vec with = option_values(run, "with");
    enum exit_status status = with.count ? load_sources(&shared, run, &with) : STATUS_OK;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        argument_vec one = {&run->operands.items[side], 1};
        status = worse(status, load_sources_or_none(&sides[side], run, &one));
    }
    if (status != STATUS_OK)
        return status;

    if (!same_separator(&sides[BEFORE], &sides[AFTER]) ||
        !same_separator(&shared, &sides[BEFORE]) || !same_separator(&shared, &sides[AFTER])) {
        diag_error(
            run->diags, NO_LOCATION, "separator-mismatch",
            "a snapshot.json has another kvs separator than the other sources are read with");
        diag_fix(run->diags, "name the snapshot's with --kvs-separator");
        return STATUS_BAD_INPUT;
    }
    if (!sides[BEFORE].set.layers.count && !sides[AFTER].set.layers.count) {
        diag_error(run->diags, NO_LOCATION, "no-sources", "neither %s nor %s holds a source",
                   run->operands.items[BEFORE], run->operands.items[AFTER]);
        diag_fix(run->diags, "check the paths, and the label " LABEL_ENABLED ": \"true\"");
        return STATUS_BAD_INPUT;
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (!sides[side].set.layers.count)
            diag_warning(run->diags, NO_LOCATION, "no-sources",
                         "%s holds no source, so it counts as no rules", run->operands.items[side]);
        sides[side].set = ruleset_merge(run->arena, &shared.set, &sides[side].set);
    }
    return STATUS_OK;
}

static int choose_reading(unsigned *reading, const struct loaded sides[SIDE_COUNT],
                          struct invocation *run)
{
    *reading = option_is(run, "reading", "all") ? EVERY_READING : sides[AFTER].reading;
    if (option_given(run, "reading") || sides[BEFORE].reading == sides[AFTER].reading)
        return 0;
    diag_error(run->diags, NO_LOCATION, "reading-conflict",
               "the sides were compiled under the readings %s and %s",
               reading_text(run->arena, sides[BEFORE].reading).ptr,
               reading_text(run->arena, sides[AFTER].reading).ptr);
    return diag_fix(run->diags, "say with --reading under which to compare their rules");
}

static void add_remarks(const struct diff *diff, struct diags *diags)
{
    if (diff->silence_differs) {
        diag_note(diags, NO_LOCATION, "no-baseline",
                  "the baseline is not among the layers, so an ignore and no match count as "
                  "different, and the order against other layers is not checked");
        diag_fix(diags, "add --with BASELINE to compare what is really replicated");
    }
    size_t count = diff->open_prefixes.count;
    if (count) {
        diag_warning(diags, NO_LOCATION, "budget-exhausted",
                     "the budget ran out on %zu %s, first on keys under '%.*s'", count,
                     plural(count, "question", "questions"), STR_ARG(diff->open_prefixes.items[0]));
        diag_fix(diags, "simplify the patterns there, or raise --budget");
    }
}

static enum exit_status run_diff(struct invocation *run)
{
    uint64_t budget;
    struct loaded sides[SIDE_COUNT];
    if (load_budget(&budget, run) < 0)
        return STATUS_BAD_INPUT;
    enum exit_status status = load_sides(sides, run);
    if (status != STATUS_OK)
        return status;
    struct diff_report report = {0};
    if (choose_reading(&report.reading, sides, run) < 0)
        return STATUS_BAD_INPUT;

    struct diff diff = diff_rulesets(run->arena, &sides[BEFORE].set, &sides[AFTER].set,
                                     report.reading, budget, run->diags);
    report.diff = &diff;
    const char *dump = option_value(run, "keys");
    if (dump && count_touched_keys(&report.touched, run, &diff, sides, dump) < 0)
        return STATUS_BAD_INPUT;
    add_remarks(&diff, run->diags);

    if (option_is(run, "format", "json"))
        print_diff_json(run->arena, &report);
    else if (option_is(run, "format", "markdown"))
        print_diff_markdown(run->arena, &report);
    else
        print_diff_text(run->arena, &report);
    if (diff.result == PROOF_UNDECIDED)
        return STATUS_UNDECIDED;
    return diff.result == PROOF_SAME ? STATUS_OK : STATUS_FINDING;
}

const struct command cmd_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "prove two rule sets the same, or show how they differ",
    .description =
        "Decides whether two sources act alike on every byte string as key, every value and both "
        "events, and have the same pre-sync list. If they do not, it lists each pair of rules that "
        "disagree once, with a key that shows it.\n\n"
        "The status is 0 for the same, 1 for different, and 3 if the budget ran out first.",
    .examples = "# What does this pull request change?\n"
                "syncrules diff git:main:rules rules --with baseline.yaml\n"
                "# The same as a comment, with the number of real keys touched\n"
                "syncrules diff git:main:rules rules --with baseline.yaml --keys keys.txt --format "
                "markdown\n"
                "# Two releases of the chart, under every reading\n"
                "syncrules diff chart:v4.1.0:chart chart:v4.2.0:chart --reading all\n",
    .options = {options, proof_options, source_options, chart_options},
    .run = run_diff,
};
