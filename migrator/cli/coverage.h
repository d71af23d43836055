/* The rules that decided no key. */
#pragma once

#include "evaluate/decider.h"
#include "json/build.h"

#include <stdio.h>

void print_coverage(FILE *stream, struct arena *arena, const struct coverage *coverage);
json_t *json_coverage(const struct coverage *coverage, bool with_locations);
