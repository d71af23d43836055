/* A chart in git, its plan, and sites that are made by hand: all in the test's folder. */
#pragma once

#include "support/shell.h"

/* Runs a script that must end with this status. The time is 2026-01-03, and the script has:
 *
 *     $CHART               the chart file in the work tree of ./repo
 *     commit               commits that work tree
 *     edit FILE SCRIPT     sed -i, which must change something
 *     upgrade SITE         renders the chart, with every switch on, to SITE/baseline.yaml
 *     apply SITE PRODUCT   puts SITE/PRODUCT.yaml there, accepted by etcd-sync two days ago
 *     cleanup PRODUCT ...  and
 *     rollback PRODUCT ... run the commands on ./out and ./repo
 *     clean PRODUCT ...    cleans up, applies the patch and commits */
struct outcome rollout(int status, const char *script);

/* Commits a small chart to ./repo, plans it into ./out, and makes the site ./east, which has the
 * chart and both products. alpha's layer is asked before the baseline, and zeta's after it. */
void rollout_start(void);

/* The same, with `prepare` run before the commit and these options given to migrate. */
void rollout_start_with(const char *prepare, const char *options);

/* The same for testdata/example, with every product applied. */
void rollout_start_example(void);
