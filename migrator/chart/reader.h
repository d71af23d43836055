/* The steps from a chart file's bytes to a struct chart. Private to this folder.
 *
 *     text -> template_parse -> outline_expand -> skeleton_read -> entries_collect
 *
 * The skeleton is the outline as one YAML text, so the ordinary manifest reader judges it. A plain
 * manifest is its own skeleton. Where a step meets an obstacle, rendered_read() takes over. */
#pragma once

#include "chart/layout.h"
#include "chart/outline.h"

struct chart_context {
    struct chart_options options;
    const json_t *values;
    VEC(struct chart_switch) assumed;
    str_vec helpers; /* the chart's *.tpl files, once Helm has run */
};

/* The chart that a file lies in: in git, or else on disk. */
struct chart_home {
    const struct revision *revision;
    const char *root;   /* NULL when the file lies in no chart */
    const char *inside; /* the file's path from root */
};

enum read_mode {
    READ_EVERY_SETTING,
    READ_ONE_SETTING,
    READ_CERTAIN_LINES, /* those that Helm prints as they are, whatever the rest does */
};

/* Why a template cannot be read directly. */
struct obstacle {
    uint32_t line;
    struct str what; /* empty when there is none */
};

struct reader {
    struct arena *arena;
    struct diags *diags;
    const struct chart_context *context;
    enum read_mode mode;
    struct text text;
    index_vec line_starts;
    bool is_template;
    outline_vec lines; /* of a template: line n of the skeleton is items[n - 1] */
    struct obstacle obstacle;
};

/* Each of these gives -1 after an error, which it records, or after setting reader->obstacle. */

int reader_start(struct reader *reader, struct arena *arena, const struct chart_context *context,
                 struct str bytes, const char *file, struct diags *diags);

/* Finds the baseline, in a template or not. Its locations are still the skeleton's. */
int reader_find_baseline(struct configmap *out, struct reader *reader, bool in_chart);

/* Picks the baseline from a manifest that holds no template. */
int reader_pick_baseline(struct configmap *out, struct reader *reader);

int skeleton_read(configmap_vec *out, struct reader *reader, const struct template_tree *tree);

/* Adds the entries, switches and layout to *chart. May also give CHART_REJECTED. */
int entries_collect(struct chart *chart, struct reader *reader, const struct configmap *baseline);

/* Meets an obstacle if a template's quoted value reaches past what was taken for its data. */
int block_check_quotes(struct reader *reader, const member_vec *data);

/* Finds a data key's lines. All of them are LINE_BLANK, LINE_HEADING or LINE_OTHER so far. */
int block_lay_out(struct layout_block *out, struct reader *reader, const struct member *member,
                  uint32_t next_key_line);

int reader_obstruct(struct reader *reader, uint32_t line, const char *format, ...) PRINTF_LIKE(3);

/* Line n of the skeleton, from 1 to reader_line_count(). */
struct outline_line reader_line(const struct reader *reader, size_t n);
size_t reader_line_count(const struct reader *reader);

/* From the skeleton to the file. */
struct location reader_locate(const struct reader *reader, struct location loc);
struct configmap reader_locate_configmap(const struct reader *reader,
                                         const struct configmap *configmap);

/* Reads the chart from --rendered, or has Helm render it. *chart has its file and bytes. */
int rendered_read(struct chart *chart, struct configmap *baseline, struct reader *reader,
                  struct chart_context *context, const struct chart_home *home);
int rendered_reread(struct chart *out, struct reader *reader, const struct chart *old);

/* Is there a helm on PATH? */
bool helm_is_installed(struct arena *arena);

/* Runs "helm template" for one file of the chart. */
int helm_render(struct str *out, struct arena *arena, const struct chart_home *home,
                struct chart_context *context, struct diags *diags);

/* A chart file's bytes, wherever they came from. */
struct chart_source {
    struct chart_home home;
    const char *file;
    struct str bytes;
    const char *path;        /* in the repository; NULL on disk */
    const char *values_file; /* the chart's values.yaml; NULL without one */
    struct str values;
};

int chart_open_file(struct chart_source *out, struct arena *arena, const char *path,
                    struct diags *diags);
int chart_open_revision(struct chart_source *out, struct arena *arena,
                        const struct revision *revision, const char *path, struct diags *diags);
