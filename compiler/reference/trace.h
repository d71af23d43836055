/* One event's way through the layers: every rule that matches, and what came of it. */
#pragma once

#include "reference/reference.h"

enum effect {
    EFFECT_DECIDES,
    EFFECT_FILTERED, /* a candidate that its layer's filter overruled */
    EFFECT_SHADOWED, /* an earlier layer, kind or line spoke first */
    EFFECT_IDLE,     /* a filter with no candidate that it applies to */
    EFFECT_DEPENDS,  /* a kvs rule that fits the key, while the value is not known */
};

struct trace_match {
    const struct rule *rule;
    enum effect effect;
};

struct trace_step {
    const struct layer *layer;
    bool asked; /* no earlier layer concluded */
    VEC(struct trace_match) matches;
};

typedef VEC(struct trace_step) trace_step_vec;

/* Gives a step for every layer. An unknown value is traced as one that holds no kvs substring.
 * Returns -1 if the pattern engine failed. */
int reference_trace(trace_step_vec *steps, struct arena *arena, struct reference *reference,
                    const struct ruleset *set, const struct event *event, unsigned reading);
