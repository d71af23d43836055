/* What two patterns can do together, whatever follows the key that they have read so far.
 *
 * When one of two patterns covers the other, a search has to run out of places to learn it, and
 * would do so again in every region. This works it out once for each pair of states. */
#pragma once

#include "prove/region.h"

/* A formula over the two patterns' unknowns that holds for every key. It may say nothing. */
formula pattern_pair_fact(struct region *region, const struct open_pattern *a,
                          const struct open_pattern *b);
