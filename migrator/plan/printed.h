/* Narrowing a line that prints values. A guard must follow the values as the lines do that it is
 * made from, so it is put together from their template text:
 *
 *     the filter      /registry/secrets/ token
 *     a moved line    /registry/secrets/{{ .Values.ns }}/dex.
 *     the guard       /registry/secrets/{{ .Values.ns }}/dex. token */
#pragma once

#include "chart/chart.h"

/* A line, or the start of one. */
struct printed {
    struct str text;       /* for the values given */
    struct str source;     /* the template text; empty if it is literal */
    switch_test_vec tests; /* under which that text is printed */
};

static inline struct printed printed_of(const struct chart_entry *line)
{
    return (struct printed){.text = line->rule.text, .source = line->source, .tests = line->tests};
}

/* Its first len bytes; fewer, where those would end inside what an action prints. */
struct printed printed_cut(struct printed whole, size_t len);

/* What both start with, whatever the values. */
struct printed printed_common(struct printed a, struct printed b);

/* What every key of the line starts with, given that this is `start` for the values given. */
struct printed printed_key_start(const struct chart_entry *line, struct str start);

/* The line for just its keys under prefix; the line itself, where that would not hold for all
 * values or no line can say it. If it takes an action of the prefix, it takes its tests too. */
struct chart_entry printed_narrowed(struct arena *arena, const struct chart_entry *line,
                                    struct printed prefix, struct str kvs_separator);
