#include "chart/read/structure.h"

#include "chart/read/data.h"
#include "chart/read/entries.h"

static bool is_in_data(const struct reader *reader, const struct piece *piece)
{
    bool has_end = reader->data_end <= reader_line_count(reader);
    return piece->line >= reader_line(reader, reader->data_line).source_line &&
           (!has_end || piece->line < reader_line(reader, reader->data_end).source_line);
}

static int report_missing_values(struct reader *reader)
{
    bool has_helm = reader->context->answers != NULL;
    const struct piece *last = NULL;
    VEC_EACH (const struct unanswered_piece, question, &reader->outline.open_questions) {
        const struct piece *piece = question->piece;
        if (piece == last || !question->is_missing_value || !is_in_data(reader, piece))
            continue;
        last = piece;
        diag_add(reader->diags, has_helm ? SEVERITY_WARNING : SEVERITY_ERROR,
                 (struct location){reader->text.file, piece->line}, "missing-value",
                 "'%.*s' has no value, so Helm prints nothing in its place", STR_ARG(piece->words));
        diag_set_fix(reader->diags, "give the value with --values or --set");
    }
    return last && !has_helm ? -1 : 0;
}

int structure_read(struct chart *chart, struct configmap *baseline, struct reader *reader)
{
    if (reader_find_baseline(baseline, reader) < 0)
        return -1;
    if (!chart)
        return reader->context->answers ? report_missing_values(reader) : 0;
    struct configmap whole = *baseline;
    if (data_add_branches(&whole, reader) < 0)
        return -1;
    int status = entries_collect(chart, reader, &whole);
    return status < 0 ? status : report_missing_values(reader);
}
