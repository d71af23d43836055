/* How a live baseline differs from git, and what the next upgrade would make of it. */
#pragma once

#include "rollout/live_baseline.h"
#include "rollout/planned.h"

/* Reports each hot-fix, and gives whether there is one. Without the site's values, a line that the
 * chart may generate is none. A line that is newer than the plan gets a note. */
bool hot_fixes_report(struct arena *arena, const struct live_baseline *live,
                      const struct planned *planned, enum severity severity, struct diags *diags);
