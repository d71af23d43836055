/* The contract, interpreted rule by rule: slow, obvious, and the judge of every fast path. It
 * shares the pattern parser with them and nothing else. */
#pragma once

#include "rules/verdict.h"

/* Remembers the patterns that it has translated, by address: they must outlive it. */
struct reference;

/* Lives until the arena is released. */
struct reference *reference_create(struct arena *arena, struct diags *diags);

/* Does the rule fit the event's key and, for kvs, its value? 1 or 0; -1 if the pattern engine
 * failed, which is recorded and never means "no match". */
int reference_rule_matches(struct reference *reference, const struct rule *rule,
                           const struct event *event, unsigned reading);

/* With event->value_unknown, the action is ACTION_UNKNOWN exactly when it depends on the value.
 * Returns -1 if the pattern engine failed. */
int reference_decide(struct verdict *verdict, struct reference *reference,
                     const struct ruleset *set, const struct event *event, unsigned reading);
