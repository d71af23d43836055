/* A site's baseline, held to the chart in git.
 *
 * A dump does not say which values the site was installed with. So the comparison is with the
 * setting of the switches that explains the live lines best. */
#pragma once

#include "plan/site_view.h"
#include "rollout/site.h"
#include "rules/rule_table.h"

struct live_baseline {
    const struct site *site;
    const struct chart *chart;
    struct rule_table *live_rules;
    struct rule_table *rendered_rules; /* the chart's, under that setting, with their entries */
    bool *setting;                     /* by switch */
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
bool live_baseline_renders(const struct live_baseline *live, const struct chart_entry *entry);
bool live_baseline_reorders_pre_sync(const struct live_baseline *live);

/* Does the site differ from what the chart renders, other than by the plan's clean-ups? */
bool live_baseline_differs(const struct live_baseline *live);

/* An entry under an assumed switch that the site shows to be set otherwise, or NULL. *assumed then
 * gets that switch. */
const struct chart_entry *live_baseline_contradiction(size_t *assumed, struct arena *arena,
                                                      const struct live_baseline *live);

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

/* The setting that renders the most evidence: by entry, positive if its line should be there, and
 * negative if it should not. */
const bool *setting_that_explains(struct arena *arena, const struct chart *chart, int *evidence);
