/* Do two versions of a chart act alike on every site, whatever it sets and whatever they generate?
 */
#pragma once

#include "chart/chart.h"
#include "prove/compare.h"

struct chart_comparison {
    enum proof_result result;
    /* Unless they are the same: the switches that show it, as "mesh.enabled=true"; or why it is
     * open. */
    struct str cause;
    struct ruleset sets[SIDE_COUNT]; /* for PROOF_DIFFERENT: every layer, under that setting */
};

/* others are each side's further layers; the chart's baseline takes the place of theirs. */
struct chart_comparison charts_compare(struct arena *arena, const struct chart charts[SIDE_COUNT],
                                       const struct ruleset others[SIDE_COUNT], unsigned reading,
                                       uint64_t budget, struct diags *diags);
