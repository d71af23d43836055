#pragma once

#include "chart/read/reader.h"

/* Adds the entries, lists, switches and layout to *chart, after the switches that it has. Sets in
 * *freeing, which may be NULL, the bit of each assumption that lets some line move. Gives
 * CHART_REJECTED, or -1 through reader_irregular(). */
int entries_collect(struct chart *chart, uint64_t *freeing, struct reader *reader,
                    const struct configmap *baseline);
