/* From a request to the baseline: the one way in for every job that reads a chart. */
#pragma once

#include "chart/chart.h"
#include "load/request.h"

#define CHART_PREFIX "chart:"

/* For a job that writes rules: kvs lines are opaque unless the guess is accepted, which naming a
 * separator does. */
void input_settle_kvs(struct input_options *input);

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

/* The sources that chart:REV:PATH renders, given "REV:PATH". The baseline is the first. */
int baseline_read_source(configmap_vec *out, struct arena *arena, const struct input_options *input,
                         const char *rev_and_path, struct diags *diags);

/* For what the readers of chart/chart.h give: a rejected baseline is a finding. */
enum exit_status status_of_chart(int read);
