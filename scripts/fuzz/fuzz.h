/* What the fuzz targets share. A target ends the process when a property fails. */
#pragma once

#include "rules/kind.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define expect(property)                                                                         \
    ((property) ? (void)0                                                                        \
                : (fprintf(stderr, "%s:%d: does not hold: %s\n", __FILE__, __LINE__, #property), \
                   abort()))

static inline struct str fuzz_input(const uint8_t *data, size_t size)
{
    return (struct str){(const char *)data, size};
}

/* The first line is a pattern of this kind, and the others are keys. If the pattern is valid, the
 * reference interpreter, the snapshot and the prover's automaton must agree on every key. */
void check_pattern(enum rule_kind kind, struct str input);
