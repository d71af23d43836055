/* Charts made on the spot, and their entries as text that a table can hold. */
#pragma once

#include "chart/chart.h"
#include "support/testing.h"

/* Six lines, so the first data key is on line 7. */
#define CHART_HEAD                                                                \
    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: etcd-sync-ignore-text\n" \
    "  namespace: cpaas-system\ndata:\n"
#define SYNC_KEY "  sync-prefix-file.txt: "
#define IGNORE_KEY "  ignore-prefix-file.txt: "

/* Reads a chart with no Helm on PATH. options may be NULL. */
int test_chart_open(struct chart *out, const char *file, const struct chart_options *options);

/* The same for one that it writes into this test's folder. */
int test_chart_read(struct chart *out, struct str template, const char *values,
                    const struct chart_options *options);

/* One line an entry: "LINE KIND TEXT", then "if a,!b", "off" and its pin, where they apply. KIND is
 * the first word of the data key. */
struct str test_chart_text(const struct chart *chart);
