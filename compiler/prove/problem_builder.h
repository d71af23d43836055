/* States a problem: its variables, then its layers and their rules. */
#pragma once

#include "prove/problem.h"

/* Lives until the arena is released, and borrows every layer and rule that it is given. */
struct problem *problem_create(struct arena *arena, unsigned reading, uint64_t question_budget,
                               struct diags *diags);

/* Has a new problem use that store, which may be NULL, in place of its own. No other problem that
 * uses it may be asked again. */
void problem_share_patterns(struct problem *problem, struct pattern_store *shared);

/* Adds a variable, and after it `followers` more that are true whenever it is. Witnesses leave
 * variables false where they can. */
size_t problem_add_variable(struct problem *problem, size_t followers);

struct placed_layer *problem_add_layer(struct problem *problem, const struct layer *layer,
                                       enum side side);

/* A comparison looks only at keys that some changed rule can match. A rule may be placed as
 * unchanged if the other side has the same rule in the same layer under the same condition, or a
 * changed rule of the same text. */
struct placed_rule *problem_place(struct problem *problem, const struct placed_layer *home,
                                  const struct rule *rule, condition when, bool changed);

/* Places a layer with all of its own rules. */
void problem_place_layer(struct problem *problem, const struct layer *layer, enum side side,
                         condition when, bool changed);

/* Decides anew which rules count as changed. */
typedef bool rule_test(const struct placed_rule *placed, const void *context);
void problem_mark_changed(struct problem *problem, rule_test *is_changed, const void *context);

/* Forgets what the questions so far have spent. */
void problem_renew_budget(struct problem *problem);

/* How many rules have been placed at or under a prefix. */
size_t problem_rules_under(struct problem *problem, struct str prefix);
