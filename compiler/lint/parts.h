/* Asks about a region with many rules a part at a time.
 *
 * To ask what becomes of each of a region's rules costs the square of their number, or the cube.
 * But a rule's fate hangs on few of the others. So a part holds a few of the substrings
 * (batches.h) and one of the patterns, and stands for the events that match none of the rest.
 *
 * One pattern is nearly always enough, because a pattern can only make a key a candidate: a verdict
 * stays the same when every pattern is taken away but that of its candidate. If a key that is found
 * in a part turns out to match a pattern that was left out, it is no witness; that pattern joins
 * the part, which is asked again. So whatever is found is real, and nothing is missed.
 *
 * A finding about two verdicts may need two patterns, if a filter overrules one of them. Where such
 * a finding is still possible, the region is cut again, into families of patterns (families.h).
 *
 * A part's formulas may hold for keys outside it, so only a witness counts as an answer. */
#pragma once

#include "lint/families.h"
#include "lint/question.h"

/* The region must not be prepared, nor its rules have conditions. It stops at a part whose budget
 * runs out, which leaves the budget exhausted. False if ask() was. */
bool region_ask_in_parts(struct region *region, const struct lint_question *question,
                         struct families *families);
