/* The inverse of chart_cut(): puts lines of an older version of the chart file back. */
#pragma once

#include "chart/chart.h"
#include "rules/rule_table.h"

/* The rules that the chart prints whatever its values and free switches are. */
struct rule_table *chart_constant_rules(struct arena *arena, const struct chart *chart);

/* Gives *out every rule of `wanted` that the chart lacks as a constant line. Each comes back as
 * old_bytes wrote it, beside its old neighbours and under its heading, or else at the top of its
 * data key. The result is read again and checked. One that came from a rendering serves for its
 * bytes and entries alone. */
int chart_restore(struct chart *out, struct arena *arena, const struct chart *chart,
                  struct str old_bytes, const struct rule_table *wanted, struct diags *diags);
