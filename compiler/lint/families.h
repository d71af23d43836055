/* Sorts the patterns that start at one node of the trie into families, such that no key matches
 * patterns of two families. 500 patterns such as "^/pods/[a-z]+-app7-[0-9]+$" are 500 families,
 * which one search of their joint automaton shows; asking pair by pair would take 125,000. */
#pragma once

#include "prove/region.h"

#define NO_FAMILY SIZE_MAX

/* Remembers the families of a problem, to which no pattern may be added. It lives as long. */
struct families *families_create(struct problem *problem);

/* A number for each match of the region, such that no key matches patterns of two numbers. A match
 * gets NO_FAMILY if it has no pattern, or one that meets too many others, or if most of the
 * region's patterns start at another node, or its node is too hard to search. */
const size_t *families_in_region(struct families *families, const struct region *region);
