/* The names that \p{...} takes: Unicode's general categories and scripts, and Go's few extras. */
#pragma once

#include "pattern/quirk.h"
#include "pattern/symbol_set.h"

struct property {
    bool known;
    bool folds;            /* does (?i) widen it? */
    enum quirk_kind quirk; /* QUIRK_COUNT for a name that every Go reads alike */
};

/* Fills an empty set with the property's code points. */
struct property property_find(struct symbol_set *set, struct str name);
