/* Do two versions of a chart generate the same text, on every site? They do if all that has a part
 * in it is the same. Nothing is traced, so a change that cannot matter may count too. */
#pragma once

#include "chart/chart.h"

/* Bytes that are equal for two charts only if this template text comes to the same in both. */
struct str fingerprint_of_text(struct arena *arena, const struct chart *chart, struct str text);

/* The same for all that they render. */
struct str fingerprint_of_chart(struct arena *arena, const struct chart *chart);
