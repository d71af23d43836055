/* The symbols that an NFA cannot tell apart form a class, and a DFA needs one column a class. */
#pragma once

#include "automata/nfa.h"

#define ALPHABET_MAX_CLASSES 256

/* The symbols from first up to the next span's. */
struct span {
    uint32_t first, class_id;
};

typedef VEC(struct span) span_vec; /* sorted; the first starts at 0 */

/* Cuts the symbols into spans, and returns the number of their classes. */
uint32_t alphabet_find_classes(span_vec *spans, struct arena *arena, const struct nfa *nfa);

struct symbol_class {
    uint32_t example;
    bool is_single; /* the example is its only symbol */
};

struct class_list {
    const uint8_t *classes;
    size_t count;
};

struct alphabet {
    span_vec spans;
    VEC(struct symbol_class) classes;
    struct class_list *taken_by; /* by NFA state */
};

/* False if there would be more than ALPHABET_MAX_CLASSES. */
bool alphabet_build(struct alphabet *alphabet, struct arena *arena, const struct nfa *nfa);
