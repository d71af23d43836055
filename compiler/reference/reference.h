/* The contract, interpreted rule by rule: slow, obvious, and the judge of every fast path. It
 * shares only parsed rules and the layer order with them. */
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

/* What one layer says, if it is asked. */
struct layer_answer {
    struct verdict verdict;   /* ignore, with no layer and no rule, when the layer is silent */
    const struct rule *first; /* the first ignore or candidate that matches, or NULL */
};

/* Takes event->value as it is, whatever value_unknown says. -1 if the pattern engine failed. */
int reference_ask_layer(struct layer_answer *answer, struct reference *reference,
                        const struct layer *layer, const struct event *event, unsigned reading);

/* With event->value_unknown, the action is ACTION_UNKNOWN, with no layer and no rule, exactly when
 * it depends on the value; otherwise the verdict is that for an empty value.
 * Returns -1 if the pattern engine failed. */
int reference_decide(struct verdict *verdict, struct reference *reference,
                     const struct ruleset *set, const struct event *event, unsigned reading);
