/* One version of the chart file, on its way to a struct chart.
 *
 *     text -> template_parse -> outline_expand -> data_find -> entries_collect
 *
 * From the outline on, lines are numbered as the outline's. A plain manifest is its own outline. */
#pragma once

#include "chart/chart.h"
#include "render/context.h"

struct reader {
    struct arena *arena;
    struct diags *diags;
    struct chart_context *context;
    struct text text;
    index_vec line_starts;
    bool is_template;
    struct template_tree tree;
    struct outline outline;

    size_t data_line, data_end;         /* "data:", and the first line after what it holds */
    const struct branch_path *wrapping; /* the branches around the whole ConfigMap */
    bool is_blind;                      /* no value is known, so what is irregular is passed over */
    uint64_t freeing;                   /* a bit for each assumption that lets some line move */

    struct intern switch_names; /* of the chart that is being made */
    struct intern fixed_lines;  /* the numbers of those whose actions --assume has fixed */
    struct {
        struct str what; /* that not every setting would read alike; empty when there is nothing */
        uint32_t line;
    } irregular;
};

int reader_start(struct reader *reader, struct arena *arena, struct chart_context *context,
                 struct str bytes, const char *file, struct diags *diags);

/* Makes reader->outline from what the context knows; if the reader is blind, from nothing. Gives
 * 1 if it has only the branches that are on, because there are too many. */
int reader_expand(struct reader *reader);

/* Line n, from 1 to reader_line_count(). */
struct outline_line reader_line(const struct reader *reader, size_t n);
size_t reader_line_count(const struct reader *reader);

/* Notes what is irregular at line n, and gives -1. */
int reader_irregular(struct reader *reader, size_t n, const char *what);

/* From the outline to the file. */
struct location reader_locate(const struct reader *reader, struct location loc);
struct configmap reader_locate_configmap(const struct reader *reader,
                                         const struct configmap *configmap);

/* Picks the baseline from the lines that are printed for the values given. */
int reader_find_baseline(struct configmap *out, struct reader *reader);

/* Braces alone do not make a template of a file that lies in no chart. Gives true, and the
 * baseline, for a manifest or a dump; *status is then that of reading it. */
bool reader_try_manifest(int *status, struct configmap *out, struct reader *reader);
