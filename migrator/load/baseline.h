/* From a request to the baseline: the one way in for every job that reads a chart. */
#pragma once

#include "chart/chart.h"
#include "folders/tree.h"
#include "load/request.h"

#define CHART_PREFIX "chart:"

/* For a job that writes rules: kvs lines are opaque unless the guess is accepted, which naming a
 * separator does. */
void input_settle_kvs(struct input_options *input);

/* Reads one more values file, which lies over the others. */
int values_add_file(file_set *values, struct arena *arena, struct str path, struct diags *diags);

int chart_options_read(struct chart_options *out, struct arena *arena,
                       const struct input_options *input, struct diags *diags);

/* Reads the file or, if that is NULL, the chart in git. revision->repo stays NULL for a file. */
enum exit_status baseline_read(struct chart *chart, struct revision *revision, struct arena *arena,
                               const struct input_options *input, const char *file,
                               struct diags *diags);

/* The same for a file, or chart:REV:PATH. */
enum exit_status baseline_read_argument(struct chart *chart, struct arena *arena,
                                        const struct input_options *given, const char *argument,
                                        struct diags *diags);

/* The sources that etcd-sync's chart renders, of which the baseline is the first. */
int baseline_render(configmap_vec *out, const struct file_tree *tree, const char *path,
                    const struct input_options *input, struct diags *diags);

/* Sets input->rev and input->path from git:REV:PATH or chart:REV:PATH. An empty PATH is NULL. */
int source_split(struct input_options *input, struct arena *arena, const char *argument,
                 struct diags *diags);

/* For what the readers of chart/chart.h give: a rejected baseline is a finding. */
enum exit_status status_of_chart(int read);
