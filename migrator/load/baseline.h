/* From a request to the baseline: the one way in for every job that reads a chart. */
#pragma once

#include "chart/chart.h"
#include "load/request.h"

/* Reads the file or, if that is NULL, the chart in git. revision->repo stays NULL for a file. */
enum exit_status baseline_read(struct chart *chart, struct revision *revision, struct arena *arena,
                               const struct input_options *input, const char *file,
                               struct diags *diags);

/* The baseline that chart:REV:PATH stands for, given "REV:PATH". */
int baseline_read_source(struct configmap *out, struct arena *arena,
                         const struct input_options *input, const char *rev_and_path,
                         struct diags *diags);

/* For what the readers of chart/chart.h give: a rejected baseline is a finding. */
enum exit_status status_of_chart(int read);
