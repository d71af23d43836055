/* Sorts the patterns that start at one node of the trie into families, such that no key matches
 * patterns of two families. 500 patterns such as "^/pods/[a-z]+-app7-[0-9]+$" are 500 families,
 * which one search of their joint automaton shows; asking pair by pair would take 125,000. */
#pragma once

#include "prove/problem.h"

/* A pattern that meets too many others to join a family, or whose node was too hard to search. */
#define NO_FAMILY SIZE_MAX

/* A number for the family of a placed pattern. The first call for a node may spend the budget. */
size_t family_of(struct problem *problem, const struct placed_rule *placed);
