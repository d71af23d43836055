/* Reads a template with its structure: every line that it can print, under its conditions. */
#pragma once

#include "chart/read/reader.h"

/* Makes reader->outline from what the context knows. Of input, only the frozen blocks count. */
int structure_expand(struct reader *reader, struct outline_input input);

/* Fills in *chart, and gives *baseline what the values given print. A block that not every setting
 * would read alike is frozen. May give CHART_REJECTED. */
int structure_read(struct chart *chart, struct configmap *baseline, struct reader *reader);
