/* What can be said of a region without formulas. Most regions have a rule that matches all of
 * their events, and little that comes before it. The region need not be prepared. */
#pragma once

#include "prove/region.h"

/* A side's first ignore or candidate that matches every event of the region, or NULL. */
const struct placed_rule *region_first_certain(const struct region *region, enum side side);

/* Can the rule affect a verdict? Not if it comes after `certain`, which is region_first_certain()
 * of its side, unless it is a filter of the same layer. */
bool placed_is_reached(const struct placed_rule *placed, const struct placed_rule *certain);

/* Drops the matches that are not reached, which changes no verdict. If droppable is not NULL, a
 * rule is dropped only if droppable[its serial] is set. */
void region_drop_unreached(struct region *region, const bool *droppable);

/* Tries one event: the region's key plus "x", with an empty value. True if `certain` decides it
 * under every reading. False says nothing of other events. */
bool region_plainly_decided_by(const struct region *region, const struct placed_rule *certain);

/* One flag for each layer, by rank. It is set if the layer has a pattern, no prefix that is asked
 * before it, and a filter that some other layer with a pattern lacks. The two patterns can then
 * give one event opposite verdicts. */
const bool *region_filtered_layers(const struct region *region);
