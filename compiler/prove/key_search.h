/* Finds a key in a region on which the open patterns let a formula hold, or shows that none exists.
 *
 * Running all the patterns together would multiply their states. The search follows none at first,
 * tries the key that it finds on all of them, and follows one more each time that fails. Patterns
 * that it does not follow may do as the formula pleases, so "no key" is always true. */
#pragma once

#include "prove/region.h"

/* On success, values (an enum truth for each level, all open) gets the patterns' results. False
 * means that there is no such key, unless the budget is exhausted or holds_key() refused one. */
bool key_search(struct str *key, uint8_t *values, struct region *region, formula wanted);
