/* Unicode's simple case folding, as (?i) uses it. */
#pragma once

#include "pattern/symbol_set.h"

/* Adds every other case of every member: 'k' brings 'K' and the Kelvin sign. */
void fold_set(struct symbol_set *set);
