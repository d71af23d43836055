/* The subset construction, within a budget. The DFA answers one question: which is the first of
 * the NFA's patterns to match? That is the least pattern named along the way. */
#pragma once

#include "automata/alphabet.h"

#define DFA_NO_PATTERN UINT32_MAX
#define DFA_DEAD 0

struct dfa_state {
    uint32_t matched; /* a pattern that has matched once this state is entered */
    uint32_t at_end;  /* a pattern that matches if the key ends here */
    uint32_t *next;   /* by class */
};

struct dfa {
    struct alphabet alphabet;
    VEC(struct dfa_state) states; /* all but DFA_DEAD can be reached */
    uint32_t start;
};

/* Builds the DFA for what follows known_start, valid UTF-8 that the key is known to start with.
 * False if it has more than max_states, or takes work out of proportion to that number. */
bool dfa_build(struct dfa *dfa, struct arena *arena, struct nfa *nfa, struct str known_start,
               size_t max_states);
