/* One pattern as a deterministic automaton whose states are built only when a proof reaches them,
 * so a pattern with millions of states costs nothing until a question depends on them. */
#pragma once

#include "automata/alphabet.h"
#include "prove/budget.h"

typedef uint32_t match_state;

/* In these two, the rest of the key cannot change the answer. */
enum { STATE_FAILED, STATE_MATCHED };

static inline bool state_is_settled(match_state state)
{
    return state <= STATE_MATCHED;
}

struct matcher;

/* The matcher keeps allocating in the arena, and charges new states to the budget. If that is NULL,
 * matcher_charge() must name one before it is used. */
struct matcher *matcher_create(struct arena *arena, const struct pattern *pattern,
                               struct budget *budget);
void matcher_charge(struct matcher *matcher, struct budget *budget);

/* The state after the first bytes of a key. It builds none for the way there. */
match_state matcher_start(struct matcher *matcher, struct str text);

match_state matcher_step(struct matcher *matcher, match_state state, uint32_t symbol);
match_state matcher_run(struct matcher *matcher, match_state state, struct str text);

/* Does the pattern match if the key ends here? */
bool matcher_accepts(const struct matcher *matcher, match_state state);

/* An estimate of the symbols still needed for a match, to steer a search. */
uint32_t matcher_distance(struct matcher *matcher, match_state state);

/* Symbols of one class lead to the same state from every state. */
uint32_t matcher_class(const struct matcher *matcher, uint32_t symbol);

/* The runs of symbols within which the class stays the same. */
const span_vec *matcher_spans(const struct matcher *matcher);
