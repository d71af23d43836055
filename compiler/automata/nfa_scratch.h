/* Private to nfa.c and nfa_build.c: the space in which an automaton's sets are worked out. */
#pragma once

#include "base/arena.h"

struct nfa_scratch *nfa_scratch_create(struct arena *arena, size_t state_count);
