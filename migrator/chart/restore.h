/* The inverse of chart_cut(): puts lines of an older version of the chart file back. */
#pragma once

#include "chart/chart.h"
#include "rules/rule_table.h"

/* The rules that the chart prints whatever its values and free switches are. */
struct rule_table *chart_constant_rules(struct arena *arena, const struct chart *chart);

/* Gives *out each portable line of old_bytes whose rule is wanted, and which the chart lacks, with
 * its conditions. To restore /b/:
 *
 *     old_bytes      chart      *out
 *     /a/            /a/        /a/
 *     # Team B       /c/        # Team B
 *     /b/            /new/      /b/
 *     /c/                       /c/
 *                               /new/
 *
 * A line whose old neighbours are gone goes to the top of its data key. The result is read again
 * and checked. */
int chart_restore(struct chart *out, struct arena *arena, const struct chart *chart,
                  struct str old_bytes, const struct rule_table *wanted, struct diags *diags);
