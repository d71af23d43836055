/* From the command line to the baseline: the one way in for every command that reads a chart. */
#pragma once

#include "cli/command.h"
#include "stage/migration.h"

/* --repo, --rev, --path and --products. */
extern const struct option baseline_options[];

/* --namespace, --values, --set, --assume and --rendered. */
extern const struct option chart_options[];

/* Reads the first operand, or else the chart in git, and takes its inventory: entries, owners and
 * history. It also heeds --baseline and --kvs-separator. *migration borrows from *chart. Gives
 * CHART_REJECTED, which calls for STATUS_FINDING, if etcd-sync would reject the baseline. */
int baseline_take_inventory(struct migration *migration, struct chart *chart,
                            struct invocation *run);

/* The baseline that chart:REV:PATH stands for, given "REV:PATH", in the repository of --repo or of
 * the current folder. Options that the command does not have keep their defaults. */
int baseline_read_source(struct configmap *out, struct invocation *run, const char *rev_and_path);
