/* A few of a crowded region's matches, on which the sides differ if they can differ at all.
 *
 * When each of 200 products has a rule that reaches over all keys, every region holds them all,
 * though they are alike. Call the matches that hang on one open pattern or substring a strand.
 *
 * A counterexample stays one if all strands are switched off but those of its deciding rules: a
 * candidate on the side that replicates, and at most a candidate and a filter on the other. Those
 * three can be swapped for strands of the same shape, which means the same kinds in the same layers
 * under the same conditions, but for two things that no verdict can notice:
 *  - which of several neighbouring layers a match is in, if they all hold only candidates or only
 *    filters;
 *  - whose variables a condition tests, if nothing but strands tests them.
 * So three strands of each shape, with different variables, stand for all; one will do for a shape
 * that has no variables to swap. */
#pragma once

#include "prove/region.h"

/* Region need not be prepared, and the sample is not. It is loose, since the strands that it keeps
 * may contain each other where those that they stand for do not. */
struct region region_sample(const struct region *region);
