/* Thompson's construction: patterns as a nondeterministic automaton over the symbols of
 * pattern/pattern.h, searched for anywhere in a key.
 *
 * A position in a key is a set of states and the context of the symbol before it. Assertions wait
 * in the set until the next symbol is known. Sets are sorted and hold no splits, so equal positions
 * have equal bytes, and a pair of set and context can serve as a state of a DFA:
 *
 *     struct nfa_set set = nfa_start(nfa);
 *     enum nfa_context before = CONTEXT_EDGE;
 *     for each symbol:
 *         set = nfa_step(nfa, set, before, symbol);
 *         before = nfa_context_of(nfa, symbol);
 *     return nfa_matches_at_end(nfa, set, before);
 *
 * A set that a function returns lies in the automaton's scratch space. It may be passed straight
 * back in, but must be copied if it is to outlast the next call. */
#pragma once

#include "pattern/pattern.h"

enum nfa_op {
    NFA_MATCH,  /* the pattern with this state's number has been found; its states start at next */
    NFA_SYMBOL, /* to next, over one symbol of ranges */
    NFA_SPLIT,  /* to both next and other */
    NFA_ASSERT, /* to next, where the assertion holds */
};

struct nfa_state {
    enum nfa_op op;
    enum pattern_assertion assertion;
    uint32_t next, other;
    const struct symbol_range *ranges; /* borrowed from the pattern */
    size_t range_count;
};

/* What an assertion can see on one side of it. */
enum nfa_context { CONTEXT_OTHER, CONTEXT_WORD, CONTEXT_NEWLINE, CONTEXT_EDGE, CONTEXT_COUNT };

enum nfa_direction { NFA_FORWARD, NFA_BACKWARD };

struct nfa {
    /* The NFA_MATCH states, then each pattern's own, then the search loop if there is one. */
    VEC(struct nfa_state) states;
    uint32_t pattern_count;
    uint32_t start;
    bool anchored; /* every match starts at the first symbol, so a set can become empty */
    bool sees_words, sees_lines; /* the contexts that some assertion tells from CONTEXT_OTHER */
    struct nfa_scratch *scratch;
};

struct nfa_set {
    const uint32_t *states;
    size_t count;
};

/* The pattern must outlive the result. */
struct nfa *nfa_build(struct arena *arena, const struct pattern *pattern);

/* One automaton for one or more patterns. A backward one is fed a key from its last symbol. */
struct nfa *nfa_build_union(struct arena *arena, const struct pattern *const *patterns,
                            size_t count, enum nfa_direction direction);

/* The most states that nfa_build() makes, found without making them. */
uint64_t nfa_state_bound(const struct pattern *pattern);

/* Where the patterns begin, past the search loop. */
static inline uint32_t nfa_pattern_start(const struct nfa *nfa)
{
    return nfa->anchored ? nfa->start : nfa->states.items[nfa->start].next;
}

/* Contexts that no assertion tells apart are all CONTEXT_OTHER. */
enum nfa_context nfa_context_of(const struct nfa *nfa, uint32_t symbol);

bool nfa_assertion_holds(enum pattern_assertion assertion, enum nfa_context before,
                         enum nfa_context after);

struct nfa_set nfa_start(struct nfa *nfa);

/* The set and the context after the first bytes of a key. */
struct nfa_set nfa_start_after(enum nfa_context *before, struct nfa *nfa, struct str start);

/* The set after one more symbol. NFA_MATCH states stay, and once all of them are in the set it
 * holds nothing else. Two symbols act alike if the same states take them and nfa_context_of() is
 * the same. */
struct nfa_set nfa_step(struct nfa *nfa, struct nfa_set set, enum nfa_context before,
                        uint32_t symbol);

/* Does some pattern match if the key ends here? */
bool nfa_matches_at_end(struct nfa *nfa, struct nfa_set set, enum nfa_context before);

/* Has some pattern matched, whatever follows? */
static inline bool nfa_has_matched(const struct nfa *nfa, struct nfa_set set)
{
    return set.count && set.states[0] < nfa->pattern_count;
}

/* The two halves of a step, for callers that take many symbols at once. The first decides the
 * set's assertions, leaving NFA_SYMBOL and NFA_MATCH states in no order. The second makes a set of
 * any list of states. Neither overwrites the other's result. */
struct nfa_set nfa_resolve(struct nfa *nfa, struct nfa_set set, enum nfa_context before,
                           enum nfa_context after);
struct nfa_set nfa_close(struct nfa *nfa, const uint32_t *states, size_t count);
