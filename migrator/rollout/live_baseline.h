/* A site's baseline, held to the chart in git.
 *
 * The chart's switches are as the site's values set them; without those, as far as its lines show.
 */
#pragma once

#include "chart/setting.h"
#include "plan/site_view.h"
#include "rollout/site.h"

struct live_baseline {
    const struct site *site;
    const struct chart *chart;
    struct rule_table *live_rules;
    struct rule_table
        *rendered_rules; /* those of the chart's that should be there, with their entries */
    struct setting setting;
    const struct rule_table *moved;
    /* Lines that the site has once more than the chart, as when its values repeat one. A clean-up
     * takes only the chart's copy. */
    rule_vec repeats;
};

/* The site must have a baseline. moved, which may be NULL, holds the rules that a plan takes out:
 * one that the chart has lost, and the site has not yet, is no line of the site's own. */
struct live_baseline live_baseline_compare(struct arena *arena, const struct site *site,
                                           const struct chart *chart,
                                           const struct rule_table *moved);

bool live_baseline_is_own_line(const struct live_baseline *live, const struct rule *rule);
/* Is it a literal line that the site should have, and lacks? */
bool live_baseline_lacks(const struct live_baseline *live, const struct chart_entry *entry);

/* Records an error, and gives -1, if the site's values or lines show that an --assume is not true
 * there. With excuses_moved, a line that another layer has may have left for that reason. */
int live_baseline_check_assumptions(const struct live_baseline *live, struct arena *arena,
                                    bool excuses_moved, struct diags *diags);

bool live_baseline_reorders_pre_sync(const struct live_baseline *live);

/* Does the site differ from what the chart renders, other than by the plan's clean-ups? */
bool live_baseline_differs(const struct live_baseline *live);

/* The chart with the site's own lines added, as the site's values, or a hot-fix that is committed,
 * would make it. */
struct site_chart live_baseline_added_to_chart(struct arena *arena,
                                               const struct live_baseline *live);

/* The same without the lines that the site lacks, unless they are among `spared`, which may be
 * NULL. Under the site's setting, this renders the live baseline. */
struct site_chart live_baseline_fitted_chart(struct arena *arena, const struct live_baseline *live,
                                             const struct rule_table *spared);

/* The site's baseline as a chart without conditions. */
struct chart site_baseline_as_chart(struct arena *arena, const struct site *site);

/* Did that function make it? */
static inline bool chart_is_live_baseline(const struct chart *chart)
{
    return !chart->bytes.len;
}
