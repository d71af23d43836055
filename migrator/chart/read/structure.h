/* Reads a template with its structure: every line that it can print, under its conditions. */
#pragma once

#include "chart/read/reader.h"

/* Fills in *chart, unless that is NULL, from reader->outline, and gives *baseline what the values
 * given print. May give CHART_REJECTED, or fail through reader_irregular(). */
int structure_read(struct chart *chart, struct configmap *baseline, struct reader *reader);
