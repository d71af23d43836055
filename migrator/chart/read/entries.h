#pragma once

#include "chart/read/reader.h"

/* Adds the entries, lists, switches and layout to *chart, after the switches that it has, and sets
 * reader->freeing. Gives CHART_REJECTED, or -1 through reader_irregular(). */
int entries_collect(struct chart *chart, struct reader *reader, const struct configmap *baseline);
