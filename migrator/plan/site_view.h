/* What a plan must hold on besides the chart as it is given: one baseline that a site has or may
 * get, among that site's layers. */
#pragma once

#include "plan/rollout_proof.h"

/* A variant of a chart. It has the same switches. */
struct site_chart {
    struct chart chart;
    index_vec originals; /* by entry: the chart's, or NO_INDEX for a line of the site's own */
};

/* One of our ConfigMaps that the site knows by another name, as after a namePrefix. */
struct renaming {
    struct str planned_id;
    struct str ns, name;
};

struct site_view {
    struct str site;                   /* its name; empty where no site was given */
    const struct site_chart *baseline; /* NULL: the chart itself */
    struct ruleset layers;
    unsettled_vec unsettled;
    VEC(struct renaming) renamings;
};

typedef VEC(struct site_view) site_view_vec;

/* The id that the plan has for one of the view's layers. */
struct str site_view_planned_id(const struct site_view *view, const struct layer *layer);

/* The same rollout, as it would run there. */
struct rollout site_view_rollout(struct arena *arena, const struct site_view *view,
                                 const struct rollout *rollout);

/* A copy under another name, which shares the rules. */
const struct layer *layer_renamed(struct arena *arena, const struct layer *layer, struct str ns,
                                  struct str name);
