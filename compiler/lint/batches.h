/* Cuts a region with hundreds of kvs substrings into batches of a few. Each batch stands for the
 * values that hold no other substrings, so whatever is found in one is real.
 *
 * Nothing is missed either, of what happens to one rule. Call a layer's rules of one kind a list.
 * An action depends only on which lists have a match, so two substrings that occur in the same
 * lists are interchangeable: they form a class. Every batch holds the first few of each class,
 * since those are the likeliest to decide. For each list it also holds the class's last line there,
 * which is the least likely to come before the rule in question. The rules must have no conditions.
 */
#pragma once

#include "prove/region.h"

typedef VEC(match_vec) match_batches;

/* Sorts the region's matches. Gives no batches if they would not be much smaller than it. */
match_batches region_batches(struct region *region);
