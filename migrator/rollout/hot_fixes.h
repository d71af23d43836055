/* How a live baseline differs from git, and what the next upgrade would make of it. */
#pragma once

#include "rollout/live_baseline.h"
#include "rollout/planned.h"

/* A warning for each hot-fix; a note for a difference that the site's own values or an unreleased
 * commit can explain. True if there is a hot-fix. */
bool hot_fixes_report(struct arena *arena, const struct live_baseline *live,
                      const struct planned *planned, struct diags *diags);
