/* A few of a region's many matches, on which the sides differ if they can differ at all.
 *
 * When each of 200 products has a rule such as "^/registry/[^/]+/NAME/", every region holds all
 * 200, though they are alike. Group the matches by the open pattern or the substring that they
 * test.
 *
 * A counterexample stays one if all groups are switched off but those of its deciding rules: a
 * candidate on the side that replicates, and at most a candidate and a filter on the other. Those
 * three can be swapped for groups of the same shape. Two groups have one shape if they hold the
 * same kinds in the same layers under the same conditions, but for two things that no verdict can
 * notice:
 *  - which of several neighbouring layers a match is in, if they all hold only candidates or only
 *    filters;
 *  - whose variables a condition tests, if no match outside the groups tests them.
 * So three groups of each shape, with different variables, stand for all. One will do for a shape
 * that has no variables to swap. */
#pragma once

#include "prove/region.h"

/* Region need not be prepared, and the sample is not. The sample takes its substrings as
 * independent: those that it keeps may contain each other where those that they stand for do not.
 */
struct region region_sample(const struct region *region);
