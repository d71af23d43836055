/* The chart of a product with `ship: helm`. Its templates test and print the same values as the
 * baseline's, so a site that gives both charts the same values gets the same lines from either. */
#pragma once

#include "migration/migration.h"
#include "publish/listing.h"

/* How values.yaml starts. */
#define CHART_VALUES_TITLE "# Give this chart the same values as etcd-sync's"

/* Chart.yaml, values.yaml, and then a template for each ConfigMap, by their paths in the chart.
 * None for a product without a chart. */
out_file_vec emit_product_chart(struct arena *arena, const struct migration *migration,
                                const struct product *product);

/* One ConfigMap. Every action but a printed value has a line to itself. */
struct file_content emit_chart_template(struct arena *arena, const struct migration *migration,
                                        const struct planned_configmap *configmap);

/* values.yaml for JSON objects, of which a later one lies over an earlier one. */
struct str emit_chart_values(struct arena *arena, const str_vec *layers);
