/* How a live baseline differs from git, and what the next upgrade would make of it. */
#pragma once

#include "rollout/live_baseline.h"
#include "rollout/planned.h"

/* Each hot-fix is a risk. Without the site's values, a line that the chart may generate is none. A
 * line that is newer than the plan gets a note. A site may have had a clean-up that this chart
 * lacks, so as a rule moved lines may be missing. */
void hot_fixes_report(struct arena *arena, const struct live_baseline *live,
                      const struct planned *planned, bool wants_moved_lines, struct diags *diags);
