/* What can be said of a region without formulas. Most regions have a rule that matches all of
 * their events, and little that comes before it. The region need not be prepared. */
#pragma once

#include "prove/region.h"

/* A side's first ignore or candidate that matches every event of the region, or NULL. */
const struct placed_rule *region_first_certain(const struct region *region, enum side side);

/* Can the rule have a say, given the first certain one of its side, which may be NULL? */
bool placed_is_reached(const struct placed_rule *placed, const struct placed_rule *certain);

/* Drops the matches that can have no say, which changes no verdict. If keep_unless is not NULL,
 * only those are dropped that it marks, by serial. */
void region_drop_unreached(struct region *region, const bool *keep_unless);

/* Does the first certain rule decide the plainest event of the region, under every reading? False
 * says nothing of other events. */
bool region_plainly_decided_by(const struct region *region, const struct placed_rule *certain);

/* By rank: can a pattern lead this layer to "ignore" an event that another layer's pattern syncs?
 * That takes a filter which the other layer lacks, and no prefix that is asked before the pattern.
 */
const bool *region_filtered_layers(const struct region *region);
