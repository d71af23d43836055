/* diff --keys: how many keys of a real dump each change touches. */
#pragma once

#include "cli/diff_report.h"
#include "cli/load.h"

/* Tries each key as a PUT and as a DELETE, under the reading in which the change was found. */
int count_touched_keys(const struct touched_keys **out, struct invocation *run,
                       const struct diff *diff, const struct loaded sides[SIDE_COUNT],
                       const char *dump);
