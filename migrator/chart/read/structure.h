/* Reads a template with its structure: every line that it can print, under its conditions. */
#pragma once

#include "chart/read/reader.h"

/* Makes reader->outline from what the context knows. input may name frozen blocks. */
int structure_expand(struct reader *reader, const struct chart_context *context,
                     struct outline_input *input);

/* Fills in *chart, and gives *baseline what the values given print. A block that not every setting
 * would read alike is frozen. *freeing is as in entries_collect(). May give CHART_REJECTED. */
int structure_read(struct chart *chart, struct configmap *baseline, uint64_t *freeing,
                   struct reader *reader, const struct chart_context *context);
