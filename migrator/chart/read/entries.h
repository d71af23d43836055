#pragma once

#include "chart/read/reader.h"

/* Adds the entries, switches and layout to *chart, after the switches that it has, and sets
 * reader->freeing. Gives CHART_REJECTED, or -1 through reader_irregular(). */
int entries_collect(struct chart *chart, struct reader *reader, const struct configmap *baseline);

/* The place among the chart's switches of one of the outline's, which it gains if need be. */
size_t entries_add_switch(struct chart *chart, struct reader *reader, struct chart_switch added);
