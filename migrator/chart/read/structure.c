#include "chart/read/structure.h"

#include "chart/read/data.h"
#include "chart/read/entries.h"
#include "chart/read/unsure_defaults.h"

enum { MAX_FROZEN_COUNT = 20 };

int structure_expand(struct reader *reader, struct outline_input input)
{
    const struct chart_context *context = reader->context;
    input.tree = &reader->tree;
    input.files = &context->files;
    input.answers = reader->is_blind ? NULL : context->answers;
    input.values = reader->is_blind ? NULL : context->values;
    input.release_ns = context->options.release_ns;
    input.assumptions = &context->assumptions;
    if (input.answers)
        template_mark_line_ends(&reader->tree, &input.answers->breaking);
    while (!outline_expand(&reader->outline, reader->arena, &input)) {
        if (input.all_frozen) {
            diag_error(reader->diags, (struct location){reader->text.file}, "too-large",
                       "this template prints too much");
            return diag_fix(reader->diags, "check its ranges, and the lists that they are given");
        }
        input.all_frozen = true;
    }
    return 0;
}

static bool is_in_data(const struct reader *reader, const struct piece *piece)
{
    bool has_end = reader->data_end <= reader_line_count(reader);
    return piece->line >= reader_line(reader, reader->data_line).source_line &&
           (!has_end || piece->line < reader_line(reader, reader->data_end).source_line);
}

/* The proof then covers only what the values given print. */
static void limit_proof(struct chart *chart, struct reader *reader, uint32_t line, struct str why)
{
    chart->rendered = true;
    diag_note(reader->diags, (struct location){reader->text.file, line}, "one-setting",
              "%.*s, so a proof covers the values given, and not every setting", STR_ARG(why));
}

static int report_open_questions(struct chart *chart, struct reader *reader)
{
    bool has_helm = reader->context->answers != NULL;
    const struct piece *last = NULL;
    int status = 0;
    VEC_EACH (const struct open_question, question, &reader->outline.open_questions) {
        const struct piece *piece = question->piece;
        struct location loc = {reader->text.file, piece->line};
        if (piece == last || !is_in_data(reader, piece))
            continue;
        last = piece;
        if (!question->is_missing_value) {
            limit_proof(chart, reader, piece->line,
                        STR("Helm cannot tell what this action gives where it is switched on"));
        } else if (!question->is_reached) {
            diag_note(reader->diags, loc, "missing-value",
                      "this line is off, and is left out: the values do not give its text");
        } else {
            diag_add(reader->diags, has_helm ? SEVERITY_WARNING : SEVERITY_ERROR, loc,
                     "missing-value", "'%.*s' has no value, so Helm prints nothing in its place",
                     STR_ARG(piece->words));
            diag_set_fix(reader->diags, "give the value with --values or --set");
            status = has_helm ? status : -1;
        }
    }
    return status;
}

static bool is_name(const struct outline_line *line)
{
    return str_starts(line->text, STR("name:")) || str_starts(line->text, STR("namespace:"));
}

/* Does the line, which is no label, say which layer the baseline is, or where it stands among the
 * others? An action that prints whole keys may say that under another setting. */
static bool is_identity(const struct outline_line *line)
{
    return is_name(line) || str_contains(line->text, STR(ANNOTATION_WEIGHT)) ||
           (line->action && (!line->head_len || str_starts(line->text, STR("annotations:"))));
}

static bool is_under_free_switch(const struct reader *reader, const struct branch_path *path)
{
    for (; path && path != reader->wrapping; path = path->outer)
        VEC_EACH (const struct switch_test, test, &path->tests)
            if (!reader->outline.switches.list.items[test->switch_index].of_chart.assumed &&
                !path_has_test(reader->wrapping, *test))
                return true;
    return false;
}

typedef VEC(struct hidden_choice) choice_vec;

static void add_identity_choices(choice_vec *choices, struct chart *chart, struct reader *reader,
                                 size_t first_line)
{
    uint32_t labels_indent = UINT32_MAX; /* while we are among the labels */
    for (size_t n = first_line, end = data_document_end(reader, first_line); n < end; n++) {
        n = n == reader->data_line && n > first_line ? reader->data_end : n;
        if (n >= end)
            break;
        struct outline_line line = reader_line(reader, n);
        if ((line.text.len || line.action) && line.indent <= labels_indent)
            labels_indent = str_starts(line.text, STR("labels:")) ? line.indent : UINT32_MAX;
        if (line.indent > labels_indent || !is_identity(&line))
            continue;
        if (is_name(&line) && !chart->rendered && is_under_free_switch(reader, line.path))
            limit_proof(chart, reader, line.source_line,
                        STR("the baseline's name or namespace depends on a condition"));
        if (line.action)
            VEC_PUSH(reader->arena, choices, (struct hidden_choice){line.action, reader->wrapping});
        for (; line.path && line.path != reader->wrapping; line.path = line.path->outer)
            VEC_PUSH(reader->arena, choices,
                     (struct hidden_choice){line.path->block, reader->wrapping});
    }
}

/* A free switch of the chart that the choice may follow, and that its path does not hold as
 * it is. */
static const struct chart_switch *switch_behind(const struct chart *chart,
                                                const struct switch_table *table,
                                                const struct hidden_choice *choice,
                                                const struct usage *used)
{
    VEC_EACH (const struct chart_switch, each, &chart->switches) {
        size_t index = intern_find(&table->names, each->name);
        if (index != INTERN_ABSENT && !each->assumed && !each->any_of.count &&
            !path_has_test(choice->path, (struct switch_test){index, each->value}) &&
            switches_share_value(table, index, used, choice->is_in_range))
            return each;
    }
    return NULL;
}

/* A named template, say, may test a switch too, and we see only what it prints for one setting. */
static void report_hidden_choices(struct chart *chart, struct reader *reader, size_t first_line)
{
    const struct chart_context *context = reader->context;
    choice_vec choices = {0};
    VEC_EACH (const struct hidden_choice, choice, &reader->outline.hidden_choices)
        if (is_in_data(reader, choice->piece))
            VEC_PUSH(reader->arena, &choices, *choice);
    add_identity_choices(&choices, chart, reader, first_line);
    for (size_t i = 0; i < choices.count && !chart->rendered; i++) {
        const struct piece *piece = choices.items[i].piece;
        struct usage used = usage_create(reader->arena, &context->files);
        if (piece->type == PIECE_PRINT || piece->type == PIECE_RANGE)
            usage_add_expr(&used, piece->expr);
        else
            usage_add_test(&used, piece->expr);
        if (piece->is_whole_block)
            usage_add_pieces(&used, &piece->body);
        context_add_run_texts(&used, context);
        const struct chart_switch *found =
            switch_behind(chart, &reader->outline.switches, &choices.items[i], &used);
        if (used.asks_cluster && piece->type < PIECE_IF)
            limit_proof(chart, reader, piece->line,
                        STR("what this action gives depends on the cluster"));
        else if (found)
            limit_proof(chart, reader, piece->line,
                        str_printf(reader->arena, "what this action gives follows the switch %.*s",
                                   STR_ARG(found->name)));
    }
}

static int attempt(struct chart *chart, struct configmap *baseline, struct reader *reader)
{
    reader->irregular.what = STR("");
    if (reader_find_baseline(baseline, reader) < 0)
        return -1;
    struct configmap whole = *baseline;
    if (data_add_branches(&whole, reader) < 0)
        return -1;
    size_t variant = data_find_variant(reader, baseline);
    bool has_twin = variant && data_kind_of_line(reader_line(reader, variant).text) != KIND_COUNT;
    if (variant)
        limit_proof(chart, reader, reader_line(reader, variant).source_line,
                    has_twin ? STR("another setting prints this version of the baseline")
                             : STR("the baseline's weight depends on a condition"));
    if (has_twin)
        reader->wrapping = NULL;
    int status = entries_collect(chart, reader, &whole);
    VEC_EACH (struct chart_entry, entry, &chart->entries)
        entry->portable &= !variant || entry->pin == PIN_NONE;
    return status;
}

int structure_read(struct chart *chart, struct configmap *baseline, struct reader *reader)
{
    struct diags *diags = reader->diags, found;
    struct outline_input input = {0};
    const struct chart start = *chart;
    int status;
    do {
        found = (struct diags){reader->arena};
        reader->diags = &found;
        *chart = start;
        status = input.frozen.count || input.all_frozen ? structure_expand(reader, input) : 0;
        if (status == 0)
            status = attempt(chart, baseline, reader);
        reader->diags = diags;
        if (!reader->irregular.what.len || input.all_frozen)
            break;
        limit_proof(chart, reader, reader->irregular.line, reader->irregular.what);
        input.all_frozen = !reader->irregular.block || input.frozen.count == MAX_FROZEN_COUNT;
        VEC_PUSH(reader->arena, &input.frozen, reader->irregular.block);
    } while (true);
    diags_append(diags, &found);
    if (reader->irregular.what.len)
        return context_refuse(reader->context, diags,
                              (struct location){reader->text.file, reader->irregular.line}, "%s",
                              reader->irregular.what.ptr);
    if (status < 0 || report_open_questions(chart, reader) < 0)
        return status < 0 ? status : -1;
    chart->rendered |= reader->outline.skipped_branch;
    unsure_defaults_check(chart, reader);
    report_hidden_choices(chart, reader, baseline->loc.line);
    return 0;
}
