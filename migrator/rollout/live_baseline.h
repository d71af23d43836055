/* A site's baseline, held to the chart in git.
 *
 * A dump does not say which values the site was installed with. So the comparison is with the
 * setting of the switches that explains the live lines best. */
#pragma once

#include "rollout/site.h"

struct live_baseline {
    const struct site *site;
    const struct chart *chart;
    struct rule_table *live_rules;
    struct rule_table *rendered_rules; /* the chart's, under that setting */
    bool *setting;                     /* by switch */
};

/* The site must have a baseline. */
struct live_baseline live_baseline_compare(struct arena *arena, const struct site *site,
                                           const struct chart *chart);

/* A warning for each difference that the next upgrade would undo; a note for one that the site's
 * own values or an unreleased commit can explain. */
void live_baseline_report(struct arena *arena, const struct live_baseline *live,
                          const struct planned *planned, struct diags *diags);

/* The live baseline as a chart without conditions, for a proof. */
struct chart live_baseline_as_chart(struct arena *arena, const struct live_baseline *live);

/* The chart with the site's own lines added, as the site's values, or a hot-fix that is committed,
 * would make it. */
struct chart live_baseline_added_to_chart(struct arena *arena, const struct live_baseline *live,
                                          const struct planned *planned);
