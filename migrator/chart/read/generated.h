/* Finds all that a chart file may print besides its literal lines.
 *
 * This looks at the template alone, with a placeholder for what each action prints and one item in
 * each range, so it comes out the same for all values. It never asks what an action does: only
 * under which data key its text stands, and behind which literal start. Where that cannot be told,
 * the chart is in doubt. */
#pragma once

#include "chart/read/reader.h"

/* Fills in chart->generated and chart->doubt, once the chart has its entries. baseline_line is a
 * line of the file in the baseline's document, or 0 if none is known. */
void generated_find(struct chart *chart, struct reader *reader, uint32_t baseline_line);
