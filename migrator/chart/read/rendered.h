/* Reads a template for which there is only one rendering, as with --rendered. The rules are the
 * rendering's, and the template says which of them are its plain lines, and so can leave it. */
#pragma once

#include "chart/read/reader.h"

/* rendering is the baseline as it was printed. If must_belong, it is an error that it lacks a plain
 * line; otherwise no line can move then. May give CHART_REJECTED. */
int rendered_read(struct chart *chart, struct reader *reader, const struct configmap *rendering,
                  bool must_belong);

/* Another version of the file, whose actions are taken to print the same. */
int rendered_reread(struct chart *chart, struct reader *reader, const struct chart *old);
